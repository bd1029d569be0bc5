"""A search through commits: the same loop, with a checkout before each probe."""

import signal
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from guesscost.errors import GuesscostError, InputError, option, quoted
from guesscost.inputs.notes import held, note
from guesscost.inputs.run_options import Options
from guesscost.inputs.tables.cost_table import read_cost_table
from guesscost.inputs.tables.roles import Picks
from guesscost.running.costs.builds import KEPT_BUILDS
from guesscost.running.executors.executor import Place, Trial
from guesscost.running.executors.functions import Function
from guesscost.running.executors.program import Program
from guesscost.running.git.checkouts import Checkouts, recover
from guesscost.running.git.commits import commits_between, touching
from guesscost.running.git.patches import Patches
from guesscost.running.git.prices import commit_prices
from guesscost.running.git.repository import Repository
from guesscost.running.git.revisions import NO_GOOD, commits_in, ends_of, range_of, shortened
from guesscost.running.git.scripts import Scripts, anchored
from guesscost.running.graph import Graph
from guesscost.running.journals.fingerprints import Fingerprints
from guesscost.running.runner import Runner
from guesscost.running.setup import set_up
from guesscost.system import system


class CommitRunner(Runner):
    """It locks the repository around `folder` from now until `run` ends."""

    def __init__(
        self,
        probe: Program | Function | None,
        good: str | None,
        bad: str,
        folder: Path,
        options: Options,
    ) -> None:
        if options.worktree and options.no_checkout:
            raise InputError(f"{option('no_checkout')} needs no worktree; give one of the two")
        if options.apply and options.no_checkout:
            raise InputError(f"{option('apply')} needs a checkout; drop {option('no_checkout')}")
        if hasattr(signal, "SIGCHLD") and signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
            raise GuesscostError(
                "SIGCHLD is ignored, which hides git's failures; set it to SIG_DFL"
            )
        self._repository = repository = Repository.around(folder)
        # A file that an editor holds could be neither set aside nor put back.
        is_forced = not (system.MOVES_OPEN_FILES or options.in_worktrees or options.no_checkout)
        options = options._replace(worktree=options.worktree or is_forced)
        in_place = not options.in_worktrees
        with ExitStack() as stack:
            self._checkouts = None  # Either way, a killed search is undone before HEAD is read.
            if options.no_checkout:
                recover(repository, folder)
            else:
                self._checkouts = stack.enter_context(closing(Checkouts(repository, folder)))
            with held():
                if is_forced:
                    note("on Windows, commits are tested in a temporary worktree, not in place")
                old, new = ends_of(repository, good, bad)
                skips = [range_of(repository, str(each), new.commit) for each in options.skip]
                self.by_hashes = (
                    shortened([old.commit if old else NO_GOOD, new.commit]),
                    shortened(skips),
                )
                graph = commits_between(repository, old, new, options)
                likely = None
                if options.path:
                    likely = touching(repository, graph, options.path, options.first_parent, folder)
                skipped = commits_in(repository, skips).intersection(graph.hashes)
                options = _for_commits(options._replace(skip=skipped), repository, likely or graph)
                super().__init__(set_up(options, graph, likely), probe)
                self.folder, self._patches = folder, Patches(repository, options.apply)
                self.conditions["apply"] = self._patches.digest
                if self._checkouts:
                    files = self.named_files(self.builder, self.program)
                    self._scripts = Scripts(repository, files, folder, in_place)
                    spare = KEPT_BUILDS - 1 if self.builder else 0
                    self._checkouts.prepare(self._scripts, in_place, options.jobs, spare)
                    self.locks = self._checkouts.held
            self.enter_context(stack.pop_all())
        if self.program:
            self.program.path = anchored(self.program.args[0], folder)

    def prepare(self, trial: Trial) -> Trial:
        place = Place(self.folder)
        if self._checkouts:
            place = self._checkouts.check_out(trial.slot, self._patches.onto(trial.text))
        return trial._replace(place=place)

    def fingerprints(self) -> Fingerprints:
        return self._scripts.fingerprints() if self._checkouts else super().fingerprints()

    def describe(self, index: int) -> list[str]:
        return self._repository.describe(self.setup.statement.values[index])


def _for_commits(options: Options, repository: Repository, graph: Graph) -> Options:
    """The options of the same search over a list of hashes."""

    def full(revision: object) -> str:
        if (commit := repository.commit(str(revision))) not in graph.hashes:
            raise InputError(f"{quoted(revision)} is not among the commits searched; leave it out")
        return commit

    prices: dict[str, Any] = {name: at for name, at in options.prices.items() if at is not None}
    if options.costs is None:
        prices = {"cost": 1 if prices else "auto"} | prices
    else:
        picks = Picks(options.value_column, options.cost_column)
        prices = commit_prices(read_cost_table(options.costs, picks, labels=True), graph, prices)
    return options._replace(cost=None, costs=None, value_column=None, cost_column=None)._replace(
        values=graph.hashes,
        labels=True,
        passing="high" if options.fix else "low",
        forget=list(map(full, options.forget)),
        known=[(full(revision), outcome) for revision, outcome in options.known],
        **prices,
    )
