"""The one protocol of the methods: each says what it suits, and is built the same way."""

from abc import abstractmethod

from guesscost.core.problem import Objective, Problem
from guesscost.core.strategy import Strategy


class Solver(Strategy):
    """A strategy that is worked out for one problem and one objective."""

    @abstractmethod
    def __init__(self, problem: Problem, objective: Objective) -> None:
        """Do the work, for a problem that this method suits."""

    @staticmethod
    @abstractmethod
    def suits(problem: Problem, objective: Objective) -> bool:
        """Whether the method applies, within its limits of size and memory. Asked at any size."""

    @classmethod
    def build(cls, problem: Problem, objective: Objective) -> Strategy | None:
        """The strategy, or None from a method that finds out only by trying that it cannot."""
        return cls(problem, objective)
