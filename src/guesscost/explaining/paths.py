"""One search, step by step, in values and money."""

from typing import Any, NamedTuple

from guesscost.core.amounts import Amount
from guesscost.core.ledger import Ledger, Move
from guesscost.inputs.statement import Statement


class Step(NamedTuple):
    """A guess, its answer and what it cost."""

    guess: Any
    answer: str
    cost: Amount


class Turn(NamedTuple):
    """A step for showing, with the sum paid after it."""

    guess: str
    answer: str
    cost: Amount
    paid: Amount


class Path(NamedTuple):
    threshold: bool
    turns: list[Turn]
    paid: Amount
    outcome: str | None  # In words, if the search is finished.
    left: str | None  # The values still in question, if it is not.


def steps_of(statement: Statement, ledger: Ledger) -> list[Step]:
    values, word, money = statement.values, statement.word, statement.money
    return [Step(values[move.at], word(move.answer), money(move.price)) for move in ledger.moves]


def turn_of(statement: Statement, move: Move) -> Turn:
    price, paid = statement.money(move.price), statement.money(move.paid)
    return Turn(statement.values.text(move.at), statement.word(move.answer), price, paid)


def path_of(statement: Statement, ledger: Ledger) -> Path:
    values, money = statement.values, statement.money
    turns = [turn_of(statement, move) for move in ledger.moves]
    finished = ledger.lo == ledger.hi
    return Path(
        statement.problem.threshold,
        turns,
        money(ledger.paid),
        outcome=statement.describe(ledger.lo) if finished else None,
        left=None if finished else values.span(ledger.lo, ledger.hi),
    )
