"""What the private Postgres and the private Kafka have in common."""

from abc import ABC, abstractmethod
from contextlib import ExitStack
from pathlib import Path
from typing import ClassVar, Self

from seasoned.local import folder
from seasoned.local.process import Process, wait_for_last_writer


class Server(ABC):
    """A server whose state lies in `dir`. It keeps its port for as long as that is free."""

    _READY: ClassVar[str]
    port: int
    process: Process

    def __init__(self, dir: Path) -> None:
        self.dir = Path(dir).expanduser().absolute()
        self.log = self.dir / "server.log"
        self._held = ExitStack()

    @abstractmethod
    def _spawn(self) -> Process:
        """Fetch the programs and create the data if need be, then start the server."""

    def launch(self) -> None:
        """Start without waiting, so that another server can start meanwhile."""
        with ExitStack() as stack:
            stack.enter_context(folder.claim(self.dir))
            wait_for_last_writer(self.log)
            self.port = folder.kept_port(self.dir / "port")
            self.process = self._spawn()
            stack.callback(self.process.stop)
            self._held = stack.pop_all()

    def wait(self) -> None:
        """Wait until the server takes connections."""
        try:
            self.process.wait_until(lambda: self._READY in self.process.output())
        except BaseException:
            self.stop()
            raise

    def start(self) -> None:
        self.launch()
        self.wait()

    def stop(self) -> None:
        self._held.close()

    def restart(self) -> None:
        self.stop()
        self.start()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
