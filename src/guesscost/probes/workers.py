"""An executor on which a function's probes overlap: in threads, or in the caller's executor."""

import time
from concurrent import futures
from concurrent.futures.process import BrokenProcessPool
from contextvars import copy_context

from guesscost.errors import GuesscostError
from guesscost.notes import note
from guesscost.probes.executor import TICK, Finished, Prepare, Trial
from guesscost.probes.functions import Function
from guesscost.verdicts.events import Verdict

KILLED = Verdict("fail", "its worker was killed")
_KILLED_IN_DASK = "KilledWorker"


class Workers:
    """A worker that is killed, as for want of memory, breaks its whole pool, and nothing says whose
    it was. So each slot then gets a process of its own, and the probes that were lost run again.
    """

    def __init__(
        self, function: Function, slots: int, executor: futures.Executor | None, prepare: Prepare
    ) -> None:
        self._prepare = prepare
        self._function, self.slots, self._own = function, slots, executor is None
        self._executor = executor or futures.ThreadPoolExecutor(slots, "guesscost")
        self._busy: dict[int, tuple[Trial, futures.Future[Finished], float]] = {}
        self._is_broken = False
        self._pools: dict[int, futures.Executor] = {}  # By slot, once the caller's is broken.

    def idle(self) -> list[int]:
        return [slot for slot in range(self.slots) if slot not in self._busy]

    def start(self, trial: Trial) -> None:
        trial = self._prepare(trial)
        if self._own:
            future = self._executor.submit(copy_context().run, carry_out, self._function, trial)
        else:
            try:
                future = self._executor_for(trial.slot).submit(carry_out, self._function, trial)
            except BrokenProcessPool as error:
                future = futures.Future()
                future.set_exception(error)
        self._busy[trial.slot] = (trial, future, time.perf_counter())

    def wait(self) -> list[Finished]:
        """Verdicts come before an exception, which is raised by the next call."""
        pending = [future for _, future, _ in self._busy.values()]
        if not any(future.done() for future in pending):
            futures.wait(pending, TICK, futures.FIRST_COMPLETED)
        finished, faults = [], []
        for slot, (trial, future, began) in list(self._busy.items()):
            if not future.done():
                continue
            if future.cancelled():
                finished.append(Finished(slot, Verdict("cancelled"), time.perf_counter() - began))
            elif not (fault := future.exception()):
                finished.append(future.result())
            elif isinstance(fault, BrokenProcessPool) and slot not in self._pools:
                self._note_breakage()
                self.start(trial)
            elif isinstance(fault, BrokenProcessPool) or type(fault).__name__ == _KILLED_IN_DASK:
                finished.append(Finished(slot, KILLED, time.perf_counter() - began))
                if slot in self._pools:
                    self._pools.pop(slot).shutdown()
            else:
                faults.append(fault)
        for each in finished:
            del self._busy[each.slot]
        if faults and not finished:
            raise faults[0]
        return finished

    def _note_breakage(self) -> None:
        if not self._is_broken:
            self._is_broken = True
            note(
                "a worker died and broke the executor; going on in new processes, without its "
                "initializer, where a probe that is killed fails"
            )

    def _executor_for(self, slot: int) -> futures.Executor:
        if self._is_broken and slot not in self._pools:
            self._pools[slot] = futures.ProcessPoolExecutor(1)
            # A worker that cannot even load the function must not make every value fail.
            if fault := self._pools[slot].submit(bool, self._function).exception():
                raise GuesscostError(
                    f"the function cannot run in a new process ({type(fault).__name__}); "
                    "define it in a module, or use a Command"
                )
        return self._pools.get(slot, self._executor)

    def cancel(self, slot: int) -> None:
        """Some executors call a future cancelled while it still runs, so none is asked to."""
        self._function.cancel(self._busy[slot][0])

    def close(self) -> None:
        while running := [slot for slot, (_, future, _) in self._busy.items() if not future.done()]:
            for slot in running:
                self.cancel(slot)
            futures.wait([self._busy[slot][1] for slot in running], TICK)
        for pool in (self._executor,) if self._own else self._pools.values():
            pool.shutdown()


def carry_out(function: Function, trial: Trial) -> Finished:
    """Timed where it runs, so that waiting in a queue does not count."""
    began = time.perf_counter()
    return Finished(trial.slot, function(trial), time.perf_counter() - began)
