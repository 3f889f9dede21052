"""The local model, a model folder, and an endpoint."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

from seasoned.recall import models
from seasoned.recall.embedder import EmbedderUnavailable, load_embedder
from seasoned.settings import Settings

DEFAULT = Settings.model_fields["embedder"].default
LOAD = """
import asyncio, sys
from seasoned.recall.embedder import load_embedder
from seasoned.settings import Settings
print(asyncio.run(load_embedder(Settings(embedder=sys.argv[1]))).name)
"""


@pytest.fixture
def folder(embedder):
    return Path(try_to_load_from_cache(DEFAULT, "tokenizer.json")).parent


@pytest.fixture
def closed_url():
    """A port of ours that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Handler(BaseHTTPRequestHandler):
    """An embeddings route that takes 10 texts and answers in reverse, and a model's mirror."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.server.azure_key = self.headers["api-key"]
        if body.get("encoding_format") == "float":  # as Voyage does
            return self.answer(400, b"accepted values are base64")
        # As in many real models, all vectors have much in common.
        rows = [
            5 + np.random.default_rng(zlib.crc32(text.encode())).normal(size=self.server.width)
            for text in body["input"]
        ]
        data = [{"index": at, "embedding": row.tolist()} for at, row in enumerate(rows)]
        if len(rows) > 10:
            return self.answer(400, b"at most 10 texts")
        status, answer = self.server.fault or (200, {"data": data[::-1]})
        return self.answer(status, json.dumps(answer).encode()) if status else self.rfile.read(1)

    def do_GET(self):
        path = self.server.folder / self.path.partition("/resolve/")[2].partition("/")[2]
        if path.is_file():
            headers = {"ETag": path.name, "X-Repo-Commit": "a" * 40}
            self.answer(200, path.read_bytes(), headers)
        else:
            self.answer(404, b"")

    do_HEAD = do_GET

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.fault, server.width = [], None, 256
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


async def remote(url, **more):
    return await load_embedder(
        Settings(embedder="small", embedder_url=f"{url}/v1", embedder_key="sk-test", **more)
    )


async def test_the_embedder_can_be_turned_off():
    assert await load_embedder(Settings(embedder="None")) is None


async def test_like_texts_are_near_and_unrelated_ones_are_not(embedder):
    rows = await embedder.embed(["refund my order", "I want my money back", "owls hunt at night"])
    assert rows.dtype == np.float32
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert rows[0] @ rows[1] > 0.4
    assert abs(rows[0] @ rows[2]) < 0.15


async def test_a_vector_hardly_depends_on_its_batch(embedder):
    texts = ["a much longer text " * 500, "late parcel", "odd \ud800", "where is my refund, please"]
    alone = np.concatenate([await embedder.embed([text]) for text in texts])
    assert (alone * await embedder.embed(texts)).sum(axis=1).min() > 0.97


async def test_a_text_that_the_model_cannot_read_gets_zeros(embedder):
    rows = await embedder.embed(["退款需要批准", "[email] 123", "", "refund"])
    assert rows.any(axis=1).tolist() == [False, False, False, True]
    assert (await embedder.embed([])).shape == (0, rows.shape[1])


async def test_a_query_overtakes_batches_that_began_before_it(embedder):
    batches = [asyncio.create_task(embedder.embed(["a past case"] * 50)) for _ in range(3)]
    await asyncio.sleep(0)
    await embedder.embed_query("a query")
    assert not any(batch.done() for batch in batches)
    await asyncio.gather(*batches)


async def test_a_model_is_named_for_its_files_wherever_they_are(embedder, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    assert (await load_embedder(Settings(embedder=str(copy)))).name == embedder.name

    (copy / "1_Pooling").mkdir()
    (copy / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    other = await load_embedder(Settings(embedder=str(copy)))
    assert other.name != embedder.name
    assert not np.allclose(await other.embed(["refund"]), await embedder.embed(["refund"]))


async def test_the_newer_form_of_the_pooling_mode_is_followed_or_refused(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    (copy / "1_Pooling").mkdir()

    async def row(**pooling):
        (copy / "1_Pooling/config.json").write_text(json.dumps(pooling))
        return await models.OnnxModel(str(copy)).encode(["refund"])

    assert np.array_equal(await row(pooling_mode="cls"), await row(pooling_mode_cls_token=True))
    with pytest.raises(EmbedderUnavailable, match="pools by lasttoken"):
        await row(pooling_mode="lasttoken")


async def test_a_folder_that_holds_no_usable_model_is_named_in_the_error(folder, tmp_path):
    with pytest.raises(EmbedderUnavailable, match="neither a folder nor"):
        await load_embedder(Settings(embedder=str(tmp_path / "absent")))
    with pytest.raises(EmbedderUnavailable, match=r"needs tokenizer\.json"):
        await load_embedder(Settings(embedder=str(tmp_path)))
    shutil.copy(folder / "tokenizer.json", tmp_path)
    (tmp_path / "model.onnx").write_text("cut short")
    with pytest.raises(EmbedderUnavailable, match=tmp_path.name):
        await load_embedder(Settings(embedder=str(tmp_path)))


def test_a_model_is_downloaded_once_and_then_loads_with_the_hub_out_of_reach(
    embedder, folder, server, closed_url, tmp_path
):
    server.folder = folder
    for hub in (server.url, closed_url):
        env = {**os.environ, "HF_ENDPOINT": hub, "HF_HOME": tmp_path, "HF_HUB_CACHE": tmp_path}
        run = subprocess.run(
            [sys.executable, "-c", LOAD, "acme/model"], env=env, capture_output=True, text=True
        )
        assert run.stdout.strip() == embedder.name, run.stderr


async def test_an_endpoint_gets_the_model_and_the_key_and_its_rows_keep_their_order(server):
    embedder = await remote(server.url)
    texts = [f"text {n}" for n in range(70)]
    rows = await embedder.embed(texts)
    assert np.allclose(rows[40], (await embedder.embed([texts[40]]))[0], atol=1e-6)
    assert {(path, key, body["model"]) for path, key, body in server.requests} == {
        ("/v1/embeddings", "Bearer sk-test", "small")
    }


@pytest.mark.parametrize("route", ["", "/", "/embeddings"])
async def test_an_azure_url_keeps_its_api_version(server, route):
    url = f"{server.url}/openai/deployments/small{route}?api-version=2024-10-21"
    await load_embedder(Settings(embedder="small", embedder_url=url, embedder_key="sk-test"))
    assert server.requests[0][0] == "/openai/deployments/small/embeddings?api-version=2024-10-21"
    assert server.azure_key == "sk-test"


async def test_queries_and_other_texts_get_their_own_prefixes(server):
    plain = await remote(server.url)
    embedder = await remote(
        server.url, embedder_query_prefix="query:", embedder_document_prefix="passage: "
    )
    await embedder.embed(["refund"])
    await embedder.embed_query("refund")
    sent = [body["input"] for *_, body in server.requests[-2:]]
    assert sent == [["passage: refund"], ["query: refund"]]
    assert embedder.name != plain.name


@pytest.mark.parametrize(("width", "length"), [(256, 1), (64, 0.75)])
async def test_a_query_counts_less_where_unrelated_texts_come_closer(server, width, length):
    server.width = width
    search = await (await remote(server.url)).embed_query("refund")
    assert np.linalg.norm(search.vector) == pytest.approx(length, abs=1e-4)


async def test_what_all_of_a_models_vectors_share_is_taken_out(server):
    first, second = await (await remote(server.url)).embed(["one thing", "another"])
    assert abs(first @ second) < 0.2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((401, {"error": "bad key sk-test"}), "answered 401$"),
        ((200, {"hello": "world"}), "did not answer with embeddings"),
        ((200, {"data": []}), "0 vectors for 1 texts"),
        ((200, {"data": [{"embedding": [1, 2]}]}), "wrong length"),
        ((200, {"data": [{"embedding": [float("nan")] * 256}]}), "did not answer with embeddings"),
        ((None, None), "did not answer in"),
    ],
)
async def test_an_endpoints_fault_is_named_and_passes(server, monkeypatch, fault, cause):
    embedder = await remote(server.url)
    server.fault = fault
    with monkeypatch.context() as patch:
        if fault[0] is None:
            patch.setattr(models, "_QUERY_TIMEOUT", 0.2)
        with pytest.raises(EmbedderUnavailable, match=cause):
            await embedder.embed(["refund"])
    server.fault = None
    assert (await embedder.embed(["refund"])).any()


async def test_an_endpoint_out_of_reach_is_unavailable(closed_url):
    with pytest.raises(EmbedderUnavailable, match="out of reach"):
        await remote(closed_url)
