"""Await a probe from ordinary code, even where the caller's own event loop is running."""

import asyncio
import threading
from collections.abc import Awaitable
from concurrent.futures import Future
from typing import Any

from guesscost.probes.executor import Cancelled


class Loop:
    """One event loop for a whole search, in a thread of its own."""

    def __init__(self) -> None:
        self._tasks: dict[int, asyncio.Task[Any] | None] = {}
        ready: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()

        async def serve() -> None:
            ready.set_result((asyncio.get_running_loop(), closing := asyncio.Event()))
            await closing.wait()

        self._thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
        self._thread.start()
        self._loop, self._closing = ready.result()

    def result_of(self, awaitable: Awaitable[Any], number: int) -> Any:
        """Raises `Cancelled` once the task has tidied up after `cancel`."""
        outcome: Future[Any] = Future()

        async def watch() -> None:
            self._tasks[number] = asyncio.current_task()
            try:
                outcome.set_result(await awaitable)
            except asyncio.CancelledError as error:
                outcome.set_exception(error if number in self._tasks else Cancelled())
            except BaseException as error:  # SystemExit too, which would otherwise stop the loop.
                outcome.set_exception(error)
            self._tasks.pop(number, None)

        asyncio.run_coroutine_threadsafe(watch(), self._loop)
        return outcome.result()

    def cancel(self, number: int) -> None:
        def in_the_loop() -> None:
            if task := self._tasks.pop(number, None):
                task.cancel()

        self._loop.call_soon_threadsafe(in_the_loop)

    def close(self) -> None:
        """Cancels what is still running, and waits for it to tidy up."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
