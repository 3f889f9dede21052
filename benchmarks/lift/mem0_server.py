"""mem0 in its own environment, called over loopback."""

import asyncio
import json
import sys
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from xmlrpc.client import ServerProxy
from xmlrpc.server import SimpleXMLRPCServer

from benchmarks.speed.baselines.mem0_setup import mem0_process, open_memory


class Mem0:
    """Each `scope` has memories of its own."""

    def __init__(self, server):
        self._server = server

    def add(self, scope, messages):
        self._call("add", messages=messages, agent_id=scope)

    def recall(self, scope, query, top):
        """The text to append to a user's turn."""
        found = self._call("search", query=query, top_k=top, filters={"agent_id": scope})
        lines = "".join(f"\n- {one['memory']}" for one in found["results"])
        return lines and f"\n\nMemories from your earlier work:{lines}"

    def _call(self, method, **arguments):
        return json.loads(self._server.call(method, json.dumps(arguments)))  # XML bars some text.


@contextmanager
def open_mem0(folder, extractor):
    """An empty mem0, which asks the loopback model `extractor` what to keep."""
    held = AsyncExitStack()
    with asyncio.Runner() as runner:
        try:
            child = runner.run(held.enter_async_context(mem0_process(__name__, folder, extractor)))
            with ServerProxy(f"http://127.0.0.1:{runner.run(child.said())}") as server:
                yield Mem0(server)
        finally:
            runner.run(held.aclose())


def _serve(folder):
    memory = open_memory(Path(folder))

    def call(method, arguments):
        function = {"add": memory.add, "search": memory.search}[method]
        return json.dumps(function(**json.loads(arguments)))

    with SimpleXMLRPCServer(("127.0.0.1", 0), logRequests=False) as server:
        server.register_function(call)
        print(server.server_address[1], flush=True)
        server.serve_forever()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
