"""The owner of one search. The loop that runs probes is a client, and so is `guesscost.Finder`.

An event goes to the history, which may keep it in a journal, and then to the observations. The
policy reads those. A journal's events take the same way, so a resumed search goes on as it would
have.
"""

import time
from collections import Counter
from collections.abc import Callable

from guesscost.core.amounts import counted
from guesscost.inputs.notes import note
from guesscost.running.conclusions import Conclusion, Ending
from guesscost.running.journals.history import History
from guesscost.running.observations import Observations
from guesscost.running.policies.choice import policy_for
from guesscost.running.policies.ends import EndChecks
from guesscost.running.policies.policy import Policy
from guesscost.running.setup import Setup
from guesscost.verdicts.events import OUTCOMES, Elsewhere, Ended, Event, Running, Verdict
from guesscost.verdicts.suggestions import choices


class IndexFinder:
    """It names values by their index. Call `resume` first if there is a journal or `known`."""

    def __init__(self, setup: Setup, clock: Callable[[], float] = time.perf_counter) -> None:
        self.setup, self._clock = setup, clock
        self.unfinished: dict[int, str] = {}  # Probes that never ended, and what becomes of each.
        self._stop: Ending | None = None
        self._stale: dict[int, str] = {}
        self._began, self._asked = self._clock(), 0
        self.replay(History(setup.statement.values, setup.settings.judge))

    def resume(self, history: History) -> None:
        """Go on from this history, after the changes to it that the options ask for."""
        options, self.history = self.setup.options, history
        self.unfinished = dict.fromkeys(history.unfinished(), "retry")
        if self.unfinished and options.unfinished != "retry":
            # Of several, only the one furthest to the failing side is sure to be at fault.
            suspect = (max if self.setup.settings.low_passes else min)(self.unfinished)
            self.unfinished[suspect] = options.unfinished
            history.ended(Ended(suspect, options.unfinished, 0.0, "never ended"))
        if options.undo:
            history.undo()
        for value in options.forget:
            history.forget(value)
        for value, outcome in options.known:
            history.know(value, outcome)
        self.replay(history)
        if not self.policy.ending and (unanswered := history.unanswered()):
            self.stop(self.ending_for(*unanswered))
        self._began = self._clock()

    def replay(self, history: History) -> None:
        """Make everything anew from this history. No probe counts as running afterwards."""
        self.history, self.observations = history, Observations(self.setup)
        self._policy, self._is_updated = policy_for(self.setup, self.observations), False
        self._checks = EndChecks(self.setup, self.observations)
        self._running: list[tuple[int, float]] = []  # Each with the time of its start.
        self._proposals: list[int] | None = None  # None until the policy is asked again.
        for event in history.events():
            if isinstance(event, Elsewhere) or event.at not in self.setup.settings.skipped:
                self._observe(event)
        told, self._stale = self._stale, history.stale()
        for why, count in Counter(why for at, why in self._stale.items() if at not in told).items():
            note(f"{why}, so the result will not rest on {counted(count, 'earlier verdict')}")

    def ask(self) -> int | None:
        """The next probe, which then counts as running. None if there is none to start now."""
        if not (self._running or self._may_start()) and self.history.stale() != self._stale:
            self.replay(self.history)  # A script was edited during the search.
        if not self._may_start():
            return None
        index, *others = self._wanted()
        self.history.started(index, beside=len(self._running))
        self._running.append((index, self._clock()))
        self._proposals, self._asked = others or None, self._asked + 1
        return index

    def tell(self, index: int, verdict: Verdict, seconds: float | None = None) -> Ended:
        """Without `seconds`, it took the time since it was asked for; or 0, which is unknown."""
        start = next((each for each in self._running if each[0] == index), None)
        if start:
            self._running.remove(start)
        if seconds is None:
            seconds = self._clock() - start[1] if start else 0.0
        verdict = self._in_context(index, verdict)
        facts = {name: getattr(verdict, name) for name in Ended._fields if name in Verdict._fields}
        ended = Ended(index, seconds=round(seconds, 6), **facts)
        if ended.outcome == "abort" and not self._stop:
            self.stop(self.ending_for(index, verdict))
        try:
            self.history.ended(ended)
        finally:  # If the disk is full, the verdict is at least reported.
            self._observe(ended)
        return ended

    def ending_for(self, index: int, abort: Verdict) -> Ending:
        """Return how the search ends on an abort: with a question, if a metric is to be chosen."""
        if abort.unclear is not None and abort.printed:
            limit = self.setup.settings.judge.limits[abort.unclear]
            value = self.setup.statement.values.text(index)
            if offered := choices(abort.printed, limit.words, limit.kind, value):
                return Ending("aborted", "question", (index,), (abort.detail, limit, offered))
        return Ending("aborted", "no verdict", (index,), (abort.detail, abort.remedy, abort.go_on))

    def undo(self) -> None:
        self.history.undo()
        self.replay(self.history)

    def stop(self, ending: Ending) -> None:
        self._stop = ending

    def is_unneeded(self, index: int) -> bool:
        """Whether a running probe may as well be cancelled."""
        return bool(self._stop) or self._is_late() or not self._needs(index)

    @property
    def running(self) -> list[Running]:
        return [Running(index, self._clock() - began) for index, began in self._running]

    @property
    def policy(self) -> Policy:
        """Up to date with the observations."""
        self._update()
        return self._policy

    @property
    def ending(self) -> Ending | None:
        """None while the search goes on."""
        if self._stop:
            return self._stop
        if any(self._needs(index) for index, _ in self._running):
            return None
        ending = self._checks.ending() or self.policy.ending
        if ending or self._running or self._may_start():
            return ending
        if self._wanted():
            return Ending("budget", "time limit" if self._is_late() else "max probes")
        if self.setup.settings.budget is not None:
            return Ending("budget", "budget", facts=(self.setup.settings.budget,))
        return Ending("ambiguous", "all skipped")

    def conclusion(self) -> Conclusion:
        """A search that was stopped blames nobody."""
        conclusion = self.policy.conclusion()
        return conclusion._replace(culprit=None, candidates=None) if self._stop else conclusion

    def _in_context(self, index: int, verdict: Verdict) -> Verdict:
        """Return the verdict as it counts after the probes so far."""
        judge, observations = self.setup.settings.judge, self.observations
        verdict = judge.checked(verdict, (each for each, _ in reversed(observations.probes)))
        if verdict.may_retry and observations.skips[index] < self.setup.settings.retries:
            return verdict._replace(outcome="skip")
        return verdict._replace(outcome=judge.counted(verdict.outcome))

    def _observe(self, event: Event) -> None:
        """The policy sees the state before each probe's end, whether or not anyone asked then."""
        if isinstance(event, Ended):
            self._update()
        self.observations.add(event)
        self._is_updated &= event.outcome not in OUTCOMES
        self._proposals = None

    def _update(self) -> None:
        if not self._is_updated:
            self._policy.update()
            self._is_updated = True

    def _wanted(self) -> list[int]:
        if self._proposals is None:
            running, ended = self.running, self.policy.ending or self._checks.ending()
            wanted = [] if ended else self._checks.next_probes(running)
            wanted = self.policy.next_probes(running) if wanted is None else wanted
            wanted = [at for at in wanted if at not in self.setup.settings.skipped]
            self._proposals = self.observations.affordable(wanted, running)
        return self._proposals

    def _needs(self, index: int) -> bool:
        is_a_check = not self.policy.ending and index in (self._checks.next_probes([]) or ())
        return is_a_check or not self.policy.is_unneeded(index)

    def _is_late(self) -> bool:
        return self._clock() - self._began >= self.setup.settings.time_limit

    def _may_start(self) -> bool:
        at_a_limit = self._is_late() or self._asked >= self.setup.settings.max_probes
        return not (self._stop or at_a_limit) and bool(self._wanted())
