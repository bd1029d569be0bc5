"""Run programs on a POSIX system. Each slot has a supervisor, which runs and ends them."""

import sys

assert sys.platform != "win32"

import json
import os
import selectors
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from guesscost.errors import GuesscostError

_SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))


class Slots:
    """`supervisor.py` gives the orders and answers. `held` are locks that last as long as it."""

    def __init__(self, count: int, grace: float, held: Sequence[int]) -> None:
        args = [sys.executable, "-I", "-S", _SUPERVISOR, *map(str, (os.getpid(), grace, *held))]
        pipe, self._unread = subprocess.PIPE, [b""] * count
        # Its own process group keeps Ctrl-C and Ctrl-Z from it.
        self._supervisors = [
            subprocess.Popen(args, stdin=pipe, stdout=pipe, pass_fds=held, process_group=0)
            for _ in range(count)
        ]
        self._selector = selectors.DefaultSelector()
        for slot, supervisor in enumerate(self._supervisors):
            assert supervisor.stdout
            self._selector.register(supervisor.stdout, selectors.EVENT_READ, slot)

    def root(self, slot: int) -> int:
        """The process that those of a probe descend from."""
        return self._supervisors[slot].pid

    def tell(self, slot: int, order: object) -> None:
        orders = self._supervisors[slot].stdin
        assert orders
        with suppress(BrokenPipeError):
            orders.write(json.dumps(order).encode() + b"\n")
            orders.flush()

    def hear(self, seconds: float) -> list[tuple[int, dict[str, Any]]]:
        answers = []
        for key, _ in self._selector.select(seconds):
            slot, data = key.data, os.read(key.fd, 2**16)
            if not data:
                from guesscost.probes.supervisor import end_orphans

                end_orphans(self.root(slot))
                raise GuesscostError("the process that runs the probes was killed; run it again")
            *lines, self._unread[slot] = (self._unread[slot] + data).split(b"\n")
            answers += [(slot, json.loads(line)) for line in lines]
        return answers

    def close(self) -> None:
        """An interrupt cuts the grace short."""
        with ExitStack() as stack:
            stack.enter_context(self._selector)
            for slot, supervisor in enumerate(self._supervisors):
                stack.enter_context(suppress(BrokenPipeError))
                stack.enter_context(supervisor)
                stack.callback(supervisor.wait)
                stack.callback(self.tell, slot, "hurry")
                self.tell(slot, "quit")
            for supervisor in self._supervisors:
                supervisor.wait()
