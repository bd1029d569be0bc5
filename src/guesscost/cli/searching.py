"""One sitting of a real search, from the journal's opening to the exit code."""

import signal
from collections.abc import Callable
from types import FrameType

from guesscost.cli.run_report import Report
from guesscost.cli.terminal import INTERRUPTED
from guesscost.errors import GuesscostError, InputError
from guesscost.running.executors.functions import InTurn
from guesscost.running.executors.processes import Processes
from guesscost.running.policies.results import Ending
from guesscost.running.runner import Runner

EXIT_CODES = {"found": 0, "aborted": 1, "all_pass": 3, "none_pass": 3, "no_change": 3}
UNRESOLVED = 4


def carry_out(runner: Runner, report: Report, prepare: Callable[[], Processes | None]) -> int:
    """`prepare` opens the runner, and gives the executor; or None if a person is asked."""
    for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _interrupt)
    try:
        with runner:
            processes = prepare()
            report.begin(processes)
            result = runner.run(processes or InTurn(report.ask), report)
        code = EXIT_CODES.get(result.status, UNRESOLVED)
    except KeyboardInterrupt:
        result, code = runner.policy.result(Ending("aborted", "interrupted")), INTERRUPTED
    except InputError:
        raise
    except GuesscostError as error:
        result, code = runner.policy.result(Ending("aborted", str(error))), EXIT_CODES["aborted"]
    report.end(result)
    return code


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt
