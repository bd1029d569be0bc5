"""The policy that finds the best reading. docs/internals/curves.md has the method."""

import math
from collections.abc import Sequence
from dataclasses import replace

from guesscost.search import endings
from guesscost.search.answers.curves import Best
from guesscost.search.endings import Ending
from guesscost.search.excesses import is_too_close
from guesscost.search.policies.gains import Gains, Scale
from guesscost.search.policies.on_a_curve import OnACurve
from guesscost.search.policies.peak import towards_the_peak
from guesscost.search.policies.safe import SafeValue
from guesscost.search.policies.standings import Standings
from guesscost.search.policies.survey import Survey
from guesscost.search.progress import Progress
from guesscost.search.stats.curve import one_thread
from guesscost.verdicts.events import Running

MOST_HOLES = 24
LEAST_STRETCH = 3  # Fewer passes may be one patch of many.
LAST_RUNS = 2  # Of the winner, once it is known. So its figure does not rest on its luck.
LAST_RUNS_IF_ROUND = 4  # Readings of two digits may agree by chance, and then seem exact.


class Optimizing(OnACurve[Best]):
    def progress(self) -> Progress:
        at, confidence = self._best.at, self._best.confidence or 0
        return Progress(best=None if at is None else (at, confidence))

    def answer(self) -> Best:
        return self._best

    def next_probes(self, running: Sequence[Running]) -> list[int]:
        if self.due or not self._gains.contenders:
            return super().next_probes(running)
        judged = [x.at for x in self.observations.verdicts if x.at in self.observations.counts]
        free = max(self.settings.jobs - len(running), 1)
        with one_thread():
            return self._doubt.most_telling(judged[-1], running, free)

    def decide(self) -> Ending | None:
        self._gains = gains = Gains(self.spec, self.observations)
        self._best, tested = Best(rests_on=[]), len(self.observations.counts)
        self.testable.lacking = gains.holes
        survey = Survey(self.spec, self.observations, gains, self.testable)
        if not gains.contenders:
            self.due = survey.first_values() or survey.for_a_pass()
            return None if self.due or not tested else endings.AllAlike(tested, status="none_pass")
        standings = self._rank(range(self.values.count))
        self.due = survey.first_values()
        if standings.may_rise_beyond and not self.due:
            self.due = survey.along_an_open_range(self._best)
        self.due = self.due or self._exact_step()
        if not self.due and (safe := self._safe_search(standings)):
            self.due, may_win = safe.due, safe.shown_safe()
            if not isinstance(safe.ending, endings.Found):
                return safe.ending
            if not any(at in may_win for at in gains.contenders):
                return endings.NoneIsSafe(len(gains.limits))
            standings = self._rank(may_win)
            self._best = replace(self._best, last_safe=safe.answer().passed)
        if not self.due and self._is_jagged():
            self.due = self._favourite_again(standings.favourite)  # Noise would show by then.
            return None if self.due else endings.Jagged()
        if self.due or not standings.is_sure:
            has_too_many = len(gains.holes) >= MOST_HOLES and not survey.first_values()
            return endings.Patchy() if has_too_many else None
        # Exact readings have a best, however little it gains.
        is_tied = len({gain for _, gain in gains.runs}) == 1
        is_all_alike = self._best.is_all_alike and (is_tied or not gains.are_exact) and tested > 1
        self.due = survey.all_over() if is_all_alike else survey.past_the_walls(self._best)
        ends = [] if self._best.end is None else [self._best.end]  # It would be named.
        self.due = self.due or self.observations.untried(ends)
        self.due = self.due or standings.before_the_falls()
        self.due = self.due or self._favourite_again(standings.favourite)
        if self.due:
            return None
        if is_all_alike:
            return endings.AllAlike(tested, status="no_change")
        return endings.Patchy() if self._stands_alone() else endings.Found()

    def _rank(self, may_win: range) -> Standings:
        with one_thread():
            standings = Standings(
                self.spec, self.observations, self._gains, self.testable, self._last(), may_win
            )
        self._best, self._doubt = standings.best(), standings.doubt
        return standings

    def _last(self) -> int:
        """Return the highest value in question. In an open range, that is the highest tested."""
        return max(self.observations.counts if self.settings.is_open else self.settings.outermost)

    def _safe_search(self, standings: Standings) -> SafeValue | None:
        """Return the search for a safe value, if a noisy limit may rule out the favourite."""
        gains, favourite = self._gains, standings.favourite
        read = [each for each in gains.limits if each.was_read]
        if not gains.has_noisy_limits:
            return None
        broken = [each.at for each in read if each.worst > 0]
        if not broken and not is_too_close(read, standings.winner):
            return None
        nearest = min(broken or [standings.winner], key=lambda at: abs(at - favourite))
        safest = min(read, key=lambda each: each.worst).at
        safe = SafeValue(self.spec, self.observations, -1 if nearest < safest else 1)
        safe.update()
        enough = (self.settings.confidence or 0) if standings.is_sure else 0.5
        return safe if safe.safety.confidence(favourite) < enough else None

    def _exact_step(self) -> list[int]:
        """Return the leader, to see if readings are exact; and if so, the next step to the peak."""
        gains = self._gains
        if not gains.repeats:
            return [gains.leader()] if gains.leader() in self.testable else []
        if not gains.are_exact:
            return []
        levels = {at: gains.by_value[at][0] for at in gains.contenders}
        levels = {
            at: levels.get(at, -math.inf)
            for at in self.observations.counts
            if at not in gains.holes
        }
        # Where readings jump about, a finer search would only chase luck.
        share = (self.settings.min_shift or 0) / 2
        enough = math.inf if gains.dips(share) else share * Scale(gains).unit
        step = towards_the_peak(self.spec, levels, self._last(), self.testable, enough)
        return [] if step is None else [step]

    def _is_jagged(self) -> bool:
        """Tell whether exact readings have many peaks, and not all values were tried."""
        has_untried = len(self.observations.counts) < self.values.count
        dips = self._gains.dips(self.settings.min_shift or 0) if self._gains.are_exact else 0
        return has_untried and dips > 1

    def _stands_alone(self) -> bool:
        """Tell whether very few values pass, above one that fails, and not all were tried."""
        passes, counts = self._gains.by_value, self.observations.counts
        are_few = len(passes) < LEAST_STRETCH and len(counts) < self.values.count
        return are_few and min(counts) < min(passes)

    def _favourite_again(self, favourite: int) -> list[int]:
        """Return it until the last few runs are its own."""
        gains = self._gains
        if not (own := gains.by_value.get(favourite)):
            return [favourite]
        wanted = LAST_RUNS
        if gains.are_exact:
            wanted = LAST_RUNS_IF_ROUND if float(f"{own[0]:.2g}") == own[0] else 1
        is_fresh = all(at == favourite for at, _ in gains.runs[-wanted:])
        if (is_fresh and len(own) > wanted) or self.spec.options.confirm == 0:
            return []
        return [at for at in self.observations.may_run_again([favourite]) if at in self.testable]
