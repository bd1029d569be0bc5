"""What `bisect` shows beyond what `run` does."""

from typing import Any

from guesscost.cli.run_report import Report
from guesscost.cli.terminal import strong
from guesscost.core.amounts import counted
from guesscost.inputs.notes import note
from guesscost.running.events import NOT_RUN, Undone, Verdict
from guesscost.running.executors.executor import Trial, UntestableError
from guesscost.running.git.checkouts import Checkouts
from guesscost.running.git.repository import Repository
from guesscost.running.graph import Graph
from guesscost.running.policies.dag import Dag
from guesscost.running.policies.results import Result
from guesscost.running.runner import Runner


class BisectReport(Report):
    def __init__(
        self,
        runner: Runner,
        options: dict[str, Any],
        repository: Repository,
        graph: Graph,
        checkouts: Checkouts | None,
    ) -> None:
        super().__init__(runner, options)
        self._runner, self._options = runner, options
        self._repository, self._graph, self._checkouts = repository, graph, checkouts

    def name(self, index: int) -> str:
        return self._graph.names[index]

    def opening(self) -> list[str]:
        graph = self._graph
        commits = counted(sum(map(bool, graph.parents)), "commit")
        return [strong(f"Searching {commits} after {graph.names[0]}, up to {graph.names[-1]}.")]

    def ask(self, trial: Trial) -> Verdict | Undone:
        try:
            place = self._checkouts and self._checkouts.check_out(trial)
        except UntestableError as error:
            note(f"skipped {self.name(trial.at)}: {error}")
            return Verdict("skip", f"{NOT_RUN}{error}")
        if place and self._options["worktree"]:
            note(f"the commit is checked out in {place.folder}; changes made there are not kept")
        return super().ask(trial)

    def document(self, result: Result[Any]) -> dict[str, Any]:
        culprit = self._culprit(result)
        return super().document(result) | {
            "culprit": None if culprit is None else self._graph.hashes[culprit]
        }

    def closing(self, result: Result[Any]) -> list[str]:
        lines, culprit = super().closing(result), self._culprit(result)
        if self._options["paths"] and result.status == "ambiguous":
            lines.insert(-1, "Commits that touch none of the paths may not have been considered.")
        if culprit is None:
            return lines
        if not self._graph.includes(culprit):
            lines.insert(1, "It is not among the commits for --path, so the others were searched.")
        subject, origin = self._repository.describe(self._graph.hashes[culprit])
        kind = "passing" if self._options["fix"] else "bad"
        title = strong(f"The first {kind} commit is {self.name(culprit)}: {subject}")
        return [title, origin, f"Tested: {result.reason}.", *lines[1:]]

    def mistakes(self, result: Result[Any]) -> list[str]:
        lines = []
        if result.status == "none_pass":
            lines.append("The command may be broken, or the old end may not be old enough.")
        elif result.status == "all_pass":
            lines.append(
                "Check that the command shows the fault, and tests the checkout it runs in."
            )
        in_worktrees = self._options["worktree"] or self._runner.setup.settings.jobs > 1
        if self._checkouts and in_worktrees and result.status in ("none_pass", "ambiguous"):
            lines.append(
                "A worktree has only the untracked files that the command or its script names."
            )
        return lines

    def _culprit(self, result: Result[Any]) -> int | None:
        policy = self._runner.policy
        assert isinstance(policy, Dag)
        return policy.culprit() if result.status == "found" else None
