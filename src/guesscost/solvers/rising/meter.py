"""A cap on the work of a method whose speed is measured and not proven."""

from guesscost.core.progress import report


class TooMuchWorkError(Exception):
    pass


class Meter:
    """Counts the prices that are looked up."""

    def __init__(self, most: float) -> None:
        self.most, self.spent = most, 0

    def spend(self, lookups: int) -> None:
        self.spent += lookups
        if self.spent > self.most:
            raise TooMuchWorkError
        if lookups > 10_000:
            report("Solving", self.spent / self.most)
