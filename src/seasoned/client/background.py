"""The event loop on which all of a process's clients do their I/O, in a thread of its own.

Connections belong to the loop that opened them. With a loop of their own they outlive any
`asyncio.run`, and serve callers in any thread, whether or not those have a loop.
"""

import asyncio
import os
import selectors
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Executor, Future
from functools import wraps
from typing import Any, ParamSpec, TypeVar, TypeVarTuple

P = ParamSpec("P")
T = TypeVar("T")
Ts = TypeVarTuple("Ts")

# A forked child shares an epoll set with its parent, and closing a copied socket would take the
# parent's out of it. `poll` and `select` keep no state in the kernel.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)

# By process id, because a fork copies the loop but not its thread.
_loops: dict[int, asyncio.AbstractEventLoop] = {}


class _Loop(asyncio.SelectorEventLoop):
    def run_in_executor(
        self, executor: Executor | None, func: Callable[[*Ts], T], *args: *Ts
    ) -> asyncio.Future[T]:
        """Thread pools stop with the main thread, but a client may still need to look up a host."""
        try:
            return super().run_in_executor(executor, func, *args)
        except RuntimeError:
            return self.create_task(_called(func, *args))


async def _called(function: Callable[[*Ts], T], *args: *Ts) -> T:
    return function(*args)


def submit(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Start the coroutine. Coroutines start in the order in which they were submitted."""
    return asyncio.run_coroutine_threadsafe(coroutine, _loop())


async def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Await the coroutine from any event loop. It starts after all that were submitted."""
    return await asyncio.wrap_future(submit(coroutine))


def blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    """The async function as a plain one, which waits for the result."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        future = submit(function(*args, **kwargs))
        try:
            return future.result()
        finally:
            future.cancel()  # It is still running only after an interrupt.

    return call


def _loop() -> asyncio.AbstractEventLoop:
    if (pid := os.getpid()) not in _loops:
        new = _Loop(_Selector())
        if _loops.setdefault(pid, new) is new:
            threading.Thread(target=new.run_forever, name="seasoned", daemon=True).start()
        else:  # Another thread was first.
            new.close()
    return _loops[pid]
