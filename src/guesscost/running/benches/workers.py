"""A bench on which a function's probes overlap: in threads, or in the caller's executor."""

import time
from concurrent import futures
from contextvars import copy_context

from guesscost.running.benches.bench import TICK, Finished, Trial
from guesscost.running.benches.functions import Function
from guesscost.running.events import Verdict


class Workers:
    def __init__(self, function: Function, slots: int, executor: futures.Executor | None) -> None:
        self._function, self.slots, self._own = function, slots, executor is None
        self._executor = executor or futures.ThreadPoolExecutor(slots, "guesscost")
        self._busy: dict[int, tuple[Trial, futures.Future[Finished], float]] = {}

    def idle(self) -> list[int]:
        return [slot for slot in range(self.slots) if slot not in self._busy]

    def start(self, trial: Trial) -> None:
        if self._own:
            future = self._executor.submit(copy_context().run, carry_out, self._function, trial)
        else:
            future = self._executor.submit(carry_out, self._function, trial)
        self._busy[trial.slot] = (trial, future, time.monotonic())

    def wait(self) -> list[Finished]:
        """Verdicts come before an exception, which is raised by the next call."""
        pending = [future for _, future, _ in self._busy.values()]
        if not any(future.done() for future in pending):
            futures.wait(pending, TICK, futures.FIRST_COMPLETED)
        finished, faults = [], []
        for slot, (_, future, began) in list(self._busy.items()):
            if future.cancelled():
                finished.append(Finished(slot, Verdict("cancelled"), time.monotonic() - began))
            elif future.done() and (fault := future.exception()):
                faults.append(fault)
            elif future.done():
                finished.append(future.result())
        for each in finished:
            del self._busy[each.slot]
        if faults and not finished:
            raise faults[0]
        return finished

    def cancel(self, slot: int) -> None:
        """Some executors call a future cancelled while it still runs, so none is asked to."""
        self._function.cancel(self._busy[slot][0])

    def close(self) -> None:
        while running := [slot for slot, (_, future, _) in self._busy.items() if not future.done()]:
            for slot in running:
                self.cancel(slot)
            futures.wait([self._busy[slot][1] for slot in running], TICK)
        if self._own:
            self._executor.shutdown()


def carry_out(function: Function, trial: Trial) -> Finished:
    """Timed where it runs, so that waiting in a queue does not count."""
    began = time.monotonic()
    return Finished(trial.slot, function(trial), time.monotonic() - began)
