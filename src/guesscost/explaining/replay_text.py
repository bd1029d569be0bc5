"""A game and its judgement, as lines of text."""

from guesscost.core.amounts import show
from guesscost.display.columns import Emphasis
from guesscost.explaining.path_text import path_lines
from guesscost.explaining.replayed import Review
from guesscost.explaining.summary_text import caveats

MOST_TERMS = 8


def review_lines(review: Review, strong: Emphasis) -> list[str]:
    notes, gave_up = dict(review.replay.wasted), review.replay.gave_up
    if gave_up is not None:
        wasted = f"{notes[gave_up]}, " if gave_up in notes else ""
        notes[gave_up] = f"{wasted}gave up the guarantee"
    return [*path_lines(review.path, notes), "", *verdict_lines(review, strong)]


def verdict_lines(review: Review, strong: Emphasis) -> list[str]:
    """What a game cost, beside the guarantee."""
    game, path = review.replay, review.path
    paid, guarantee = show(game.paid), show(game.guarantee)
    terms = [show(step.cost) for step in game.steps if step.cost]
    if 1 < len(terms) <= MOST_TERMS:
        paid = f"{' + '.join(terms)} = {paid}"
    if game.won:
        lines = [strong(f"Paid {paid}: {path.outcome}.")]
    else:
        lines = [strong(f"Paid {paid}. Unfinished: {path.left} is left.")]
    if review.own_guesses:
        least = "the least sum" if review.standing.exact else "the best sum found"
        lines.append(f"{guarantee} is {least} that covers every outcome.")
    else:
        lines.append(f"The plan never pays more than {guarantee}.")
    if review.planned is not None:
        lines.append(f"On this outcome the plan pays {show(review.planned)}.")
    if game.gave_up is not None and game.risked is not None:
        lines.append(
            f"Turn {game.gave_up + 1} gave up the guarantee: after guessing "
            f"{path.turns[game.gave_up].guess}, best play could cost {show(game.risked)}."
        )
    return lines + caveats(review.standing)
