"""The policy for a history with merges. It searches one line of commits after another.

A line that ends at a merge leaves what the merge brought in, and the next line runs through that.
"""

import math
from collections.abc import Mapping
from typing import Any

from guesscost.core.amounts import counted
from guesscost.running.events import Ended, Event, Known
from guesscost.running.graph import Graph, Suspects
from guesscost.running.observations import Account
from guesscost.running.policies.chain import Chain
from guesscost.running.policies.deterministic import MOST_CANDIDATES
from guesscost.running.policies.results import Ending, Result, percent
from guesscost.running.settings import Wishes
from guesscost.running.setup import Setup

_OTHER_WAY = "the failures lie on the other side; add or drop --fix"
_VERBS = {"pass": "passes", "fail": "fails"}


class Dag:
    """A `Policy`. With flaky verdicts, only a finished line says which commits are old or new."""

    def __init__(
        self, setup: Setup, graph: Graph, wishes: Wishes, likely: Graph | None = None
    ) -> None:
        """The commits of `likely` are searched first. The answer must hold in the whole graph."""
        self._graph, self._whole = likely or graph, graph
        self._wishes, self._confidence = wishes, setup.settings.confidence
        self._just_widened = False
        self._has_several_lines = bool(likely) or any(len(each) > 1 for each in graph.parents)
        self.account = Account(setup.new_cost_model(), setup.settings)
        self._old_word, self._new_word = (
            ("pass", "fail") if setup.settings.low_passes else ("fail", "pass")
        )
        self._events: list[Event] = []
        self._old: set[int] = set()
        self._new: set[int] = set()
        self._skipped: set[int] = set()
        self._lost: set[int] = set()  # Skipped, with no retry left.
        self._lines: list[Result[Any]] = []  # The results of the finished lines.
        self._chain: Chain | None = None
        self._is_last = self._checked = False  # The last line has just the culprit and a witness.
        self._ending: Ending | None = None

    def tell(self, event: Event) -> None:
        self.account.tell(event)
        self._events.append(event)
        if self._chain:
            self._chain.tell(event)
        if isinstance(event, Ended | Known) and event.outcome == "skip":
            self._skipped.add(event.at)
        elif isinstance(event, Ended | Known) and event.outcome in _VERBS and not self._confidence:
            (self._old if event.outcome == self._old_word else self._new).add(event.at)

    def next_probes(self, ages: Mapping[int, float]) -> list[int]:
        return self.account.affordable(self._wanted(ages))

    def is_unneeded(self, index: int) -> bool:
        return self._ending is not None or self._chain is None or self._chain.is_unneeded(index)

    def position(self) -> str:
        if self._confidence and self._chain:
            return self._chain.policy.position()
        return f"{counted(self._left(), 'suspect')} left"

    def bracket(self) -> str:
        old, new = self._sides()
        sides = [(old, self._old_word), (new, self._new_word)]
        words = [f"{self._graph.names[at]} {_VERBS[word]}" for at, word in sides if at is not None]
        return " and ".join(words) or "nothing is settled"

    def forecast(self) -> float | None:
        if self._confidence:
            return None
        (quote,) = self.account.cost_model.quotes([len(self._graph.hashes) - 1])
        jobs = self._wishes.jobs
        return max(math.log(max(self._left(), 1), jobs + 1), 1) * jobs * sum(quote) / 2

    def remarks(self) -> list[str]:
        lines = []
        if (culprit := self.culprit()) is not None:
            witnesses, parents = self._suspects().witnesses(culprit), self._graph.parents[culprit]
            names = " and ".join(self._graph.names[at] for at in witnesses)
            if len(parents) > 1 and sorted(witnesses) == sorted(parents):
                lines.append(f"The merge itself did it: its parents {names} {self._old_word}.")
            elif len(parents) > 1:
                lines.append(
                    f"The merge itself did it: its parents {self._old_word}, going by {names}."
                )
            elif witnesses != parents:
                lines.append(f"Its parent was not tested, but lies behind {names}.")
            given = {event.at for event in self._events if isinstance(event, Known)}
            for at in sorted(given & {culprit, *witnesses}):
                lines.append(f"The verdict on {self._graph.names[at]} was given, not tested.")
        if self._confidence and self._chain:
            lines += self._chain.policy.remarks()
        return lines

    def rests_on(self) -> list[int]:
        if self._confidence:
            return sorted({each.at for each in self.account.ended})
        culprit = self.culprit()
        witnesses = [] if culprit is None else self._suspects().witnesses(culprit)
        return sorted({at for at in (*self._sides(), *witnesses) if at is not None})

    def disputed(self) -> list[int]:
        cleared = self._suspects().cleared
        return sorted({each for at in self._new if at in cleared for each in (at, cleared[at])})

    def culprit(self) -> int | None:
        found = (
            self._ending and self._ending.status == "found" and len(self._suspects().commits) == 1
        )
        return min(self._new) if found else None

    def result(self, stop: Ending | None = None) -> Result[Any]:
        ending = stop or self._ending or self.account.out_of_budget("another probe")
        (old, new), suspects = self._sides(), sorted(self._suspects().commits)
        several = ending.status == "ambiguous" or (ending.status == "found" and len(suspects) > 1)
        candidates = suspects if several and len(suspects) <= MOST_CANDIDATES else None
        passed, failed = (old, new) if self._old_word == "pass" else (new, old)
        result = self.account.result(ending, passed, failed, candidates)
        if self._confidence and self._lines:
            result.confidence = self._joint_confidence()
            result.passing_side, result.failing_side = (
                self._lines[-1].passing_side,
                self._lines[-1].failing_side,
            )
        return result

    def _suspects(self) -> Suspects:
        return Suspects(self._graph, self._old, self._new)

    def _left(self) -> int:
        if not self._chain:
            return len(self._suspects().commits)
        old, new = self._chain.sides()
        return sum(self._chain.line.suspects[(old or 0) + 1 : None if new is None else new + 1])

    def _sides(self) -> tuple[int | None, int | None]:
        new, old = min(self._new, default=None), max(self._old, default=None)
        if new is not None and self._graph.parents[new]:
            old = next((at for at in self._suspects().witnesses(new) if at in self._old), old)
        return old, new

    def _joint_confidence(self) -> float:
        return math.floor(10**6 * math.prod(each.confidence or 0 for each in self._lines)) / 10**6

    def _wanted(self, ages: Mapping[int, float]) -> list[int]:
        while not self._ending:
            if self._chain and (wanted := self._chain.next_probes(ages)):
                return wanted
            if self._chain and not all(map(self._chain.is_unneeded, self.account.running)):
                return []
            self._ending = (self._chain and self._conclude(self._chain)) or self._begin_line()
            unproven = ("found", "all_pass" if self._old_word == "pass" else "none_pass")
            if self._ending and self._ending.status in unproven and self._graph is not self._whole:
                self._graph, self._ending, self._chain = self._whole, None, None
                self._just_widened = True
        return []

    def _begin_line(self) -> Ending | None:
        """Or else say why none is needed."""
        names, suspects = self._graph.names, self._suspects()
        if disputed := self.disputed():
            behind, ahead = (
                names[disputed[0]],
                names[suspects.cleared.get(disputed[0], disputed[0])],
            )
            claims = f"'{self._new_word}' for {behind} contradicts '{self._old_word}' for {ahead}"
            return Ending("conflict", f"{claims}, so no one commit did it")
        if suspects.newest < self._graph.ends:
            words = f"{names[suspects.newest]}, the old end, {_VERBS[self._new_word]} already"
            return Ending("none_pass" if self._new_word == "fail" else "all_pass", words)
        if not suspects.commits:
            words = f"{names[-1]}, the new end, still {_VERBS[self._old_word]}"
            return Ending("all_pass" if self._old_word == "pass" else "none_pass", words)
        untried = suspects.commits - self._lost - {suspects.newest}
        parents = [at for at in self._graph.parents[suspects.newest] if at in untried]
        top = parents[0] if parents else max(untried, default=None)
        self._is_last = top is None
        if self._is_last:
            needed = {suspects.newest, *suspects.witnesses(suspects.newest)} - self._old - self._new
            if len(suspects.commits) > 1 or needed & self._lost:
                return Ending(
                    "ambiguous", f"skips leave {counted(len(suspects.commits), 'suspect')} unproven"
                )
            if not needed and (self._checked or self._confidence):
                sure = (
                    f", with {percent(self._joint_confidence())} confidence"
                    if self._confidence
                    else ""
                )
                return Ending("found", self.bracket() + sure)
        line, wishes = suspects.line(top), self._line_wishes()
        if self._just_widened:  # The likeliest answer needs only the parent, or the new end.
            first = line.commits[-2 if suspects.newest in self._new else -1]
            wishes, self._just_widened = wishes._replace(start=names[first]), False
        self._chain = Chain(self._graph, line, self.account.cost_model, wishes)
        for event in self._events:
            self._chain.tell(event)
        return None

    def _line_wishes(self) -> Wishes:
        """Each line may use half of the doubt that is left. Readings jump, so nothing is aimed."""
        confidence = self._confidence
        if confidence and self._has_several_lines:
            confidence = min(1 - (1 - confidence) / 2 ** (len(self._lines) + 1), 0.999999)
        return Wishes(
            confirm=self._wishes.confirm if self._is_last else 0,
            retries=self._wishes.retries,
            max_skips=self._wishes.max_skips,
            check_ends=self._wishes.check_ends and not self._lines,
            jobs=self._wishes.jobs,
            flaky=self._wishes.flaky,
            confidence=confidence,
        )

    def _conclude(self, chain: Chain) -> Ending | None:
        """Take in a finished line. Gives its ending if the search cannot go on from it."""
        result, commits = chain.policy.result(), chain.line.commits
        self._lines.append(result)
        self._checked = self._is_last
        if self._confidence and result.status not in ("found", "ambiguous"):
            return Ending(
                result.status, _OTHER_WAY if result.status == "conflict" else result.reason
            )
        old, new = chain.sides()
        between = commits[0 if old is None else old + 1 : new]
        self._old.update([] if old is None else [commits[old]])
        self._new.update([] if new is None else [commits[new]])
        self._lost.update(self._skipped.intersection(between))
        if between:  # Unless all those were skipped, the line gave up or ended in a gradual onset.
            stuck = result.status in ("found", "ambiguous") and not self._lost.issuperset(between)
        else:
            stuck = result.status == "ambiguous"
        if stuck:
            return Ending(result.status, result.reason)
        return None
