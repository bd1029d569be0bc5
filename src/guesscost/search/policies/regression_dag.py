"""A regression search through a history with merges.

Readings are only ever compared along a line on which each commit is a parent of the next, since
two commits on different branches may differ for many reasons. If a line's step is a merge, the next
line is the branch that it brought in. If that shows no shift, the merge itself did it.
"""

import math
from collections.abc import Sequence

from guesscost.git.graph import Line
from guesscost.search import endings
from guesscost.search.conclusions import Conclusion, Progress, ProvenShift
from guesscost.search.observations import Observations
from guesscost.search.policies.chain import Chain, options_for_line
from guesscost.search.policies.policy import Policy
from guesscost.search.spec import Spec
from guesscost.search.stats.confidence import rounded_down
from guesscost.verdicts.events import Known, Running


class RegressionDag(Policy):
    def __init__(self, spec: Spec, observations: Observations) -> None:
        super().__init__(spec, observations)
        assert spec.graph
        self._graph, self._likely = spec.graph, spec.likely or spec.graph
        self._chains: list[Chain] = []  # The last is the present one.
        self._branches: list[list[int]] = []  # Those of the latest step that are still to search.
        self._verdicts_seen = 0

    def update(self) -> None:
        verdicts = self.observations.verdicts
        fresh, self._verdicts_seen = verdicts[self._verdicts_seen :], len(verdicts)
        if not self._chains or any(isinstance(each, Known) for each in fresh):
            self._chains, self.ending = [], None
            self._begin(self._graph.main_line())
        elif not self.ending:
            self._chains[-1].update(fresh)
        while not self.ending and (ending := self._chains[-1].ending()):
            if ending.status == "found":
                self._branches = self._graph.branches(*_sides(self._chains[-1]))
            elif ending.status != "no_change" or len(self._chains) == 1:
                self.ending = ending
                return
            if self._branches:
                self._begin(self._branches.pop(0))
            else:
                self.ending = endings.Found()

    def next_probes(self, running: Sequence[Running]) -> list[int]:
        return self._chains[-1].next_probes(running)

    def is_unneeded(self, index: int) -> bool:
        return self.ending is not None or self._chains[-1].is_unneeded(index)

    def progress(self) -> Progress:
        chain = self._chains[-1]
        progress, commits = chain.policy.progress(), chain.line.commits
        if progress.span:
            first, last = progress.span
            return Progress(suspects=max(sum(chain.line.suspects[first : last + 1]), 1))
        assert progress.comparing
        return Progress(comparing=(commits[progress.comparing[0]], commits[progress.comparing[1]]))

    def conclusion(self) -> Conclusion:
        stepped = [each for each in self._chains if each.conclusion.step]
        chain = (stepped or self._chains)[-1]
        found, commits = chain.conclusion, chain.line.commits
        rests_on = [commits[at] for at in found.rests_on]
        if not stepped:
            return Conclusion(None, None, rests_on, confidence=found.confidence)
        parent, commit = _sides(chain)
        is_found = self.ending is not None and self.ending.status == "found"
        finished = [each for each in self._chains if each.policy.ending]
        sure = math.prod(x.conclusion.confidence or 0 for x in (finished if is_found else stepped))
        return Conclusion(
            parent,
            commit,
            rests_on,
            candidates=found.candidates and [commits[at] for at in found.candidates],
            confidence=rounded_down(sure),
            step=_joined(stepped),
            culprit=commit if is_found else None,
            witnesses=[parent] if is_found else [],
        )

    def _begin(self, commits: list[int]) -> None:
        """Start to search a line. Each commit weighs as much as the suspects that it brought in."""
        seen, suspects = self._graph.behind(commits[0], ()), [0]
        for commit in commits[1:]:
            seen |= (brought := self._graph.behind(commit, seen))
            suspects.append(sum(bool(self._likely.parents[at]) for at in brought))
        options = options_for_line(self.spec, len(self._chains))
        chain = Chain(Line(commits, suspects), self.spec, self.observations.cost_model, options)
        chain.update(self.observations.verdicts)
        self._chains.append(chain)


def _sides(chain: Chain) -> tuple[int, int]:
    (parent, _), (commit, _) = chain.nearest()
    return parent, commit


def _joined(chains: list[Chain]) -> ProvenShift:
    """Return the last line's step, as a share of the change along the first line."""
    steps = [step for each in chains if (step := each.step())]
    first, last = steps[0], steps[-1]
    # Each is measured at another time, so where they can, sizes are taken as ratios.
    sizes = [x.after / (x.before or 1) - 1 for x in (first, last)]
    if not (first.before and last.before):
        sizes = [x.after - x.before for x in (first, last)]
    share = first.share and first.share * sizes[1] / sizes[0]
    if math.inf in (last.before, last.after):
        share = None
    rest = [stretch for step in steps for stretch in step.rest]
    return last._replace(share=share, ends=first.ends, rest=rest)
