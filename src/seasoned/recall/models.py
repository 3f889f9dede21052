"""The two sources of raw vectors: an ONNX model in this process, or an HTTP endpoint."""

import asyncio
import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

import httpx
import numpy as np
from pydantic import BaseModel, FiniteFloat, ValidationError

from seasoned.domain.errors import SeasonedError
from seasoned.recall.document import Vectors

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_MAX_TOKENS = 128
_TOKENS_A_BATCH = 256
_POOLING_MODES = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
TEXTS_A_REQUEST = 10  # The most that some endpoints take.
_QUERY_TIMEOUT = 2.0
_BATCH_TIMEOUT = 15.0


class EmbedderUnavailable(SeasonedError):
    """No vectors can be had now. Recall goes on lexically."""


class TextRefused(EmbedderUnavailable):
    """The endpoint objects to what it was sent, such as a text that is too long for it."""


class Model(Protocol):
    """Gives each text a row, on whatever scale the model has."""

    name: str

    async def encode(self, texts: Sequence[str]) -> Vectors: ...


class OnnxModel:
    """A sentence model from a folder or from Hugging Face. Making one blocks."""

    def __init__(self, source: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        local = Path(source).expanduser()
        folder = local if local.is_dir() else _fetch(source)
        weights = _weights(folder)
        if weights is None:
            raise EmbedderUnavailable(
                f"embedder {source}: needs {_TOKENIZER} and one of {', '.join(_WEIGHTS)}"
            )
        files = [
            path for path in (weights, folder / _TOKENIZER, folder / _POOLING) if path.exists()
        ]
        self.name = f"onnx:{_digest(files)}"

        tokenizer = Tokenizer.from_file(folder / _TOKENIZER)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        pooling = json.loads((folder / _POOLING).read_bytes()) if len(files) == 3 else {}
        self._first_token = _pooling_mode(pooling, source) == "cls"

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._for_queries = ThreadPoolExecutor(1, "embed-query")
        self._for_batches = ThreadPoolExecutor(1, "embed-batch")

    async def encode(self, texts: Sequence[str]) -> Vectors:
        """A lone text, which somebody waits for, never queues behind a batch."""
        thread = self._for_queries if len(texts) == 1 else self._for_batches
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, self._run_all, texts)
        except Exception as error:  # Neither library has a base error; messages may quote text.
            raise EmbedderUnavailable(f"the ONNX model failed: {type(error).__name__}") from None

    def _run_all(self, texts: Sequence[str]) -> Vectors:
        """Texts of like length run together, so that little time goes into padding."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        batches: list[list[int]] = [[]]
        for at in sorted(range(len(texts)), key=lambda at: len(tokens[at])):
            if (len(batches[-1]) + 1) * len(tokens[at]) > _TOKENS_A_BATCH:
                batches.append([])
            batches[-1].append(at)
        rows = np.concatenate([self._run([tokens[at] for at in batch]) for batch in batches])
        return np.asarray(rows[np.argsort(np.concatenate(batches))])

    def _run(self, tokens: Sequence[list[int]]) -> Vectors:
        lengths = np.array([[len(row)] for row in tokens])
        mask = np.arange(lengths.max()) < lengths
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(tokens)
        feed = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
        }
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        if output.ndim == 3:
            output = output[:, 0] if self._first_token else output.mean(1, where=mask[..., None])
        return np.asarray(output, dtype=np.float32)


def _pooling_mode(config: dict[str, Any], source: str) -> str:
    """Read from either of the forms in which Sentence Transformers has saved it."""
    flags = [key for key, on in config.items() if key.startswith("pooling_mode_") and on]
    mode = config.get("pooling_mode") or [_POOLING_MODES.get(key, key) for key in flags] or "mean"
    mode = mode if isinstance(mode, str) else " and ".join(mode)
    if mode not in _POOLING_MODES.values():
        raise EmbedderUnavailable(f"embedder {source}: pools by {mode}; mean and cls are supported")
    return mode


def _weights(folder: Path) -> Path | None:
    if not (folder / _TOKENIZER).is_file():
        return None
    return next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)


def _digest(files: Sequence[Path]) -> str:
    whole = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]


def _fetch(repo: str) -> Path:
    """The model's folder in the Hugging Face cache, downloaded only if it is not there."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, HFValidationError

    try:
        cached = try_to_load_from_cache(repo, _TOKENIZER)
    except HFValidationError:
        raise EmbedderUnavailable(
            f"embedder {repo}: neither a folder nor the name of a Hugging Face model"
        ) from None
    if isinstance(cached, str) and _weights(Path(cached).parent):
        return Path(cached).parent

    def download(name: str) -> bool:
        try:
            hf_hub_download(repo, name)
        except EntryNotFoundError as error:
            # A mirror's plain 404 comes wrapped in the same error as a lost connection.
            answer = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
            if answer is None or answer.status_code != 404:
                raise
            return False
        return True

    folder = Path(hf_hub_download(repo, _TOKENIZER)).parent
    # The weights come last, so a folder that has them is complete.
    download(_POOLING)
    any(download(name) for name in _WEIGHTS)
    return folder


class _Item(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat]


class _Answer(BaseModel):
    data: list[_Item]


class EndpointModel:
    """A model behind an OpenAI-compatible `/embeddings` route. Making one blocks."""

    def __init__(self, url: str, model: str, key: str | None) -> None:
        self.name = f"endpoint:{model}"
        self._model = model
        base = httpx.URL(url)
        path = base.path.rstrip("/").removesuffix("/embeddings")
        self._url = base.copy_with(path=f"{path}/embeddings")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        if key and "api-version" in base.params:  # Azure takes its keys in a header of its own.
            headers["api-key"] = key
        self._client = httpx.AsyncClient(headers=headers, timeout=None)
        self._width: int | None = None

    async def encode(self, texts: Sequence[str]) -> Vectors:
        timeout = _QUERY_TIMEOUT if len(texts) == 1 else _BATCH_TIMEOUT
        rows: list[list[float]] = []
        for start in range(0, len(texts), TEXTS_A_REQUEST):
            rows += await self._request(texts[start : start + TEXTS_A_REQUEST], timeout)
        width = self._width or len(rows[0])
        if not width or any(len(row) != width for row in rows):
            raise EmbedderUnavailable("the embedding endpoint gave vectors of the wrong length")
        self._width = width
        return np.array(rows, dtype=np.float32)

    async def _request(self, texts: Sequence[str], timeout: float) -> list[list[float]]:
        # Floats are every provider's default, and Voyage refuses to be asked for them.
        body = {"model": self._model, "input": list(texts)}
        try:
            async with asyncio.timeout(timeout):
                response = await self._client.post(self._url, json=body)
            items = _Answer.model_validate_json(response.raise_for_status().content).data
        except TimeoutError:
            cause = f"did not answer in {timeout:g} s"
        except httpx.HTTPStatusError as error:
            cause = f"answered {error.response.status_code}"
            if error.response.status_code in (400, 413, 422):
                raise TextRefused(f"the embedding endpoint {cause}") from None
        except httpx.HTTPError as error:
            cause = f"is out of reach ({type(error).__name__})"
        except ValidationError:
            cause = "did not answer with embeddings"
        else:
            if len(items) == len(texts):
                return [item.embedding for item in sorted(items, key=lambda item: item.index)]
            cause = f"gave {len(items)} vectors for {len(texts)} texts"
        raise EmbedderUnavailable(f"the embedding endpoint {cause}")
