"""The page's first screen: what the game is, its answer, and why."""

from guesscost.core.amounts import show
from guesscost.explaining.page.contents import EXAMPLE, Page
from guesscost.explaining.page.opening import FirstAnswer, Opening
from guesscost.explaining.summary import Headline
from guesscost.explaining.summary_text import headline_line, show_mean, standing_lines


def texts(page: Page, headline: Headline, opening: Opening | None) -> dict[str, str]:
    """By the id of the element that shows each."""
    standing = " ".join(standing_lines(headline.standing))
    why = f"The plan starts at {page.summary.first_guess_text}."
    if opening:
        why = _why(
            opening, headline.threshold, headline.mean_cost is not None, headline.standing.exact
        )
    return {
        "title": f"guesscost: {headline.values}",
        "rules": _rules(page, headline),
        "headline": headline_line(headline),
        "why": why,
        "standing": f"The plan for {headline.values}: {standing} Made by guesscost.",
    }


def example_text(page: Page) -> str:
    if page.example is None or page.summary.headline.mean_cost is not None:
        return ""
    why = _why(page.example, threshold=False, by_mean=False, is_best=True)
    return f"A small case: 1..{EXAMPLE} takes {show(page.example.total)}. {why}"


def _rules(page: Page, headline: Headline) -> str:
    question = "How much money is sure to be enough?"
    if headline.standing.objective == "mean":
        odds = "by the odds given" if page.has_a_prior else "if every secret is equally likely"
        question = f"How little can you pay on average, {odds}?"
    if headline.threshold:
        low, high = page.words["higher"], page.words["lower"]
        return (
            f"Of {headline.values}, the values up to a secret boundary {low}, and the rest {high}. "
            f"You must find the boundary, and every probe has a price. {question}"
        )
    price = "you pay the number that you guessed" if page.plain else "you pay that value's price"
    hit = "has a price too" if page.pays_for_hits else "is free"
    return (
        f"I pick a secret from {headline.values}, and you guess. After a wrong guess I say higher "
        f"or lower, and {price}. The right guess {hit}. {question}"
    )


def _why(opening: Opening, threshold: bool, by_mean: bool, is_best: bool) -> str:
    verb = "probe" if threshold else "guess"
    replies = [each for each in opening.replies if each.word != "hit" or each.price]
    parts = [f"{verb.capitalize()} {opening.guess} first.", *(_reply(x, by_mean) for x in replies)]
    worst = max(opening.replies, key=lambda reply: reply.price + reply.rest)
    total = f"That makes {show_mean(opening.total)} on average"
    if not by_mean:
        terms = f"{show(worst.price)} + {show(worst.rest)} = " if worst.rest else ""
        total = f"So you pay at most {terms}{show(opening.total)}"
    parts.append(f"{total}, and no other first {verb} does better." if is_best else f"{total}.")
    if opening.middle and is_best:
        other = opening.total_from_middle
        cost = f"costs {show_mean(other)} on average" if by_mean else f"can cost {show(other)}"
        parts.append(f"Starting in the middle, at {opening.middle}, {cost}.")
    return " ".join(parts)


def _reply(reply: FirstAnswer, by_mean: bool) -> str:
    event = {"hit": "it is right", "pass": "it passes", "fail": "it fails"}.get(
        reply.word, reply.word
    )
    chance = f" ({float(reply.chance):.0%} of the time)" if by_mean else ""
    start = f"If {event}{chance}, you pay {show(reply.price)}"
    if reply.left is None:
        return f"{start}."
    rest = (
        f"{show_mean(reply.rest)} more on average"
        if by_mean
        else f"at most {show(reply.rest)} more"
    )
    return f"{start}, and {reply.left} takes {rest if reply.rest else 'nothing more'}."
