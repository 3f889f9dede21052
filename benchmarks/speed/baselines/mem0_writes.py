"""mem0's `Memory.add` with the same stub model and the same embedder.

It runs as `pip install mem0ai` leaves it: an embedded Qdrant and SQLite, and no spaCy. That store
takes one write at a time and slows as it grows, so it starts empty and gets few writes. mem0 needs
an older protobuf than the product has, and so gets an environment of its own inside this one.
"""

import json
import logging
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.speed.children import ROOT, child
from benchmarks.speed.embedder import bare_embedder
from benchmarks.speed.figures import require

_WARM_UP = 5


async def mem0_writes(bench, model, runs):
    """The `writes` that were timed, with their seconds of `clock` and of `cpu`."""
    bare_embedder()  # Downloads the model, which the other process may not.
    folder = bench.new_folder()
    (folder / "runs.jsonl").write_bytes(b"\n".join(run.value for run in runs))
    kept = ("HOME", "PATH", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME")
    env = {name: os.environ[name] for name in kept if name in os.environ} | {
        "MEM0_TELEMETRY": "False",
        "MEM0_DIR": str(folder),
        "HF_HUB_OFFLINE": "1",
        "OPENAI_BASE_URL": model.url,
        "OPENAI_API_KEY": "stub",
        "OPENBLAS_NUM_THREADS": "1",
    }
    await model.seen()
    async with child(__name__, folder, python=_install(), env=env) as process:
        report = await process.said()
    require(report["stored"] == len(runs), f"mem0 stored {report['stored']} of {len(runs)}")
    require((await model.seen())["calls"] == len(runs), "mem0 did not make one call a write")
    return report


def _install():
    home = Path(sys.prefix) / "mem0"
    python, uv = home / "bin/python", [sys.executable, "-m", "uv", "--quiet"]
    if not python.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, home], check=True)
    install = ["pip", "install", "--python", python, "--editable", ".", "--group", "mem0"]
    subprocess.run([*uv, *install], cwd=ROOT, check=True)
    return python


def _only_loopback(event, arguments):
    """Ends the process, since mem0 would swallow an exception."""
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host != "127.0.0.1":
        print(f"mem0 tried to reach {host}", file=sys.stderr, flush=True)
        os._exit(1)


def _write(folder):
    sys.addaudithook(_only_loopback)
    logging.getLogger("mem0").setLevel(logging.ERROR)  # It would warn of each extra that it lacks.
    from mem0 import Memory
    from mem0.embeddings.base import EmbeddingBase

    vector = bare_embedder()

    class SameEmbedder(EmbeddingBase):
        def embed(self, text, memory_action=None):
            return vector(text).tolist()

    store = {"path": str(folder / "qdrant"), "embedding_model_dims": len(vector("width"))}
    memory = Memory.from_config(
        {
            "llm": {"provider": "openai", "config": {"model": "stub"}},
            "vector_store": {"provider": "qdrant", "config": store},
        }
    )
    memory.embedding_model = SameEmbedder()

    def add(run):
        said = [("user", run["input"]), ("assistant", run["output"])]
        memory.add([{"role": role, "content": text} for role, text in said], agent_id=run["agent"])

    runs = [json.loads(line) for line in (folder / "runs.jsonl").read_bytes().splitlines()]
    for run in runs[:_WARM_UP]:
        add(run)
    clock, cpu = time.perf_counter(), time.process_time()
    for run in runs[_WARM_UP:]:
        add(run)
    clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
    stored = memory.vector_store.client.count(memory.collection_name).count
    report = {"writes": len(runs) - _WARM_UP, "clock": clock, "cpu": cpu, "stored": stored}
    print(json.dumps(report), flush=True)


if __name__ == "__main__":
    _write(Path(sys.argv[1]))
