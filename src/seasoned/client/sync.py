"""The client for code with no `await`. Each method runs the async client's, and waits for it."""

from collections.abc import Callable, Coroutine, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, AbstractContextManager, contextmanager
from functools import wraps
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar, Unpack

from seasoned.client.agent import Client
from seasoned.client.background import blocking
from seasoned.client.run import ChatOptions, Run
from seasoned.client.tools import call_tool
from seasoned.domain.fields import DEFAULT_TENANT

P = ParamSpec("P")
T = TypeVar("T")


class SyncRun:
    """What `SyncClient.work` and `chat` give: a `Run` that needs no `await`."""

    def __init__(self, run: Run) -> None:
        self._async = run
        self.prompt, self.lessons, self.episodes = run.prompt, run.lessons, run.episodes
        self.step, self.finish, self.close = run.step, run.finish, run.close
        self.succeed, self.fail = run.succeed, run.fail
        self.prepare, self.recall = blocking(run.prepare), blocking(run.recall)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        self._async._close(error)

    @property
    def id(self) -> str:
        return self._async.id

    @property
    def output(self) -> Any:
        return self._async.output

    @output.setter
    def output(self, value: Any) -> None:
        self._async.output = value


def _method(
    method: Callable[Concatenate[Client, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["SyncClient", P], T]:
    @wraps(method)
    def call(self: "SyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return blocking(method)(self._async, *args, **kwargs)

    return call


def _block(
    method: Callable[Concatenate[Client, P], AbstractAsyncContextManager[Run]],
) -> Callable[Concatenate["SyncClient", P], AbstractContextManager[SyncRun]]:
    @contextmanager
    @wraps(method)
    def call(self: "SyncClient", /, *args: P.args, **kwargs: P.kwargs) -> Iterator[SyncRun]:
        block = method(self._async, *args, **kwargs)
        run = blocking(block.__aenter__)()
        try:
            yield SyncRun(run)
        except BaseException as error:
            blocking(block.__aexit__)(type(error), error, error.__traceback__)
            raise
        blocking(block.__aexit__)(None, None, None)

    return call


class SyncClient:
    """`Client`, with the same arguments and methods, for code with no `await`."""

    def __init__(
        self,
        agent: str,
        *,
        tenant: str = DEFAULT_TENANT,
        transport: Literal["auto", "kafka", "http"] = "auto",
        timeout: float = 2.0,
        **settings: Any,
    ) -> None:
        self._async = Client(agent, tenant=tenant, transport=transport, timeout=timeout, **settings)
        self.agent, self.tenant = self._async.agent, self._async.tenant

    recall = _method(Client.recall)
    publish = _method(Client.publish)
    remember = _method(Client.remember)
    feedback = _method(Client.feedback)
    work = _block(Client.work)
    close = _method(Client.aclose)

    def chat(
        self, id: object = None, *, kind: str | None = None, **options: Unpack[ChatOptions]
    ) -> SyncRun:
        """The open chat with this id, or a new one, as `Client.chat` gives it."""
        return SyncRun(self._async.chat(id, kind=kind, **options))

    def __enter__(self) -> Self:
        blocking(self._async.__aenter__)()
        return self

    def __exit__(self, *_: object) -> None:
        blocking(self._async.__aexit__)()


def call_tool_sync(
    caller: SyncClient | SyncRun, name: str, arguments: str | Mapping[str, Any]
) -> str:
    """`call_tool`, for a `SyncClient` or one of its runs."""
    return blocking(call_tool)(caller._async, name, arguments)
