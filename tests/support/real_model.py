"""A small real model on loopback: SmolLM2 from Hugging Face, served by conda-forge's ollama.

What the machine lacks is fetched once, into the user's cache. To serve one by hand:
`python -m tests.support.real_model HuggingFaceTB/SmolLM2-1.7B-Instruct`.
"""

import argparse
import os
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from huggingface_hub import snapshot_download

from seasoned.local.fetching import fetched, from_conda_forge
from seasoned.local.folder import free_port
from seasoned.local.process import Process

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"

_MODELFILE = '''FROM {weights}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER num_thread 1
PARAMETER num_ctx 4096
'''


@contextmanager
def real_model(repository=SMALLEST):
    """Yields the server's `url` and the `model` to ask it for."""
    name = repository.partition("/")[2].lower()

    def fetch(folder, log):
        with TemporaryDirectory(dir=folder) as downloads, _ollama(folder) as server:
            weights = snapshot_download(
                repository, local_dir=downloads, allow_patterns=["*.json", "model.safetensors"]
            )
            modelfile = Path(downloads, "Modelfile")
            modelfile.write_text(_MODELFILE.format(weights=weights))
            command = [server.program, "create", name, "--file", modelfile]
            Process("ollama create", command, log, env=server.env).finish()

    with _ollama(fetched(name, fetch)) as server:
        yield SimpleNamespace(url=f"http://{server.env['OLLAMA_HOST']}/v1", model=name)


@contextmanager
def _ollama(models):
    program = from_conda_forge("ollama", "ollama 0.24.* cpu*") / "bin" / "ollama"
    with TemporaryDirectory() as home:
        env = {
            "PATH": os.defpath,
            "HOME": home,
            "OLLAMA_HOST": f"127.0.0.1:{free_port()}",
            "OLLAMA_MODELS": str(models),
            "OLLAMA_NO_CLOUD": "1",
        }
        process = Process("ollama", [program, "serve"], Path(home, "ollama.log"), env=env)
        try:
            process.wait_until(lambda: "Listening on" in process.output())
            yield SimpleNamespace(program=program, env=env)
        finally:
            process.stop()


def main():
    parser = argparse.ArgumentParser(description="Serve a SmolLM2 model until interrupted.")
    parser.add_argument("repository", nargs="?", default=SMALLEST)
    with real_model(parser.parse_args().repository) as served, suppress(KeyboardInterrupt):
        print(f"OPENAI_BASE_URL={served.url} serves {served.model}", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
