import random
from typing import Any

import click

from guesscost.api.plan import Plan
from guesscost.cli.options import RangeCommand, make_plan, problem_options
from guesscost.cli.replay import replay_document, verdict_lines
from guesscost.cli.terminal import ask, require_input, say, strong, working
from guesscost.core.amounts import show
from guesscost.errors import InputError, quoted
from guesscost.render.documents import to_json
from guesscost.reports.replay import review

_SPELLINGS = {
    "higher": ("h", "+", ">", "too low"),
    "lower": ("l", "-", "<", "too high"),
    "hit": ("y", "yes", "=", "c", "correct", "right"),
    "pass": ("p",),
    "fail": ("f",),
    "hint": ("?",),
    "undo": ("u",),
    "quit": ("q", "exit"),
}
_WORDS = {short: word for word, shorts in _SPELLINGS.items() for short in shorts}


@click.command(cls=RangeCommand)
@click.option("--seed", type=int, help="Fix the random secret.")
@click.option("--opponent", is_flag=True, help="Play against the dearest consistent answers.")
@click.option("--think", is_flag=True, help="You think of a value, and the program guesses.")
@problem_options
def play(seed: int | None, opponent: bool, think: bool, as_json: bool, **options: Any) -> None:
    """Play in the terminal, on either side.

    \b
    Examples:
      guesscost play 100
      guesscost play 100 --opponent
      guesscost play 100 --think
    """
    if (seed is not None) + opponent + think > 1:
        raise InputError("--seed, --opponent and --think are different games; choose one")
    require_input(options)
    with working():
        plan = make_plan(options)
        match = YouAnswer(plan, as_json) if think else YouGuess(plan, as_json, opponent, seed)
        opening = match.opening()
    say(*opening, err=as_json)
    match.play()
    with working():
        game = review(plan, match.search, own_guesses=not think)
        lines = verdict_lines(plan, match.search, game, own_guesses=not think)
    say("", *lines, err=as_json)
    if as_json:
        say(to_json(replay_document(plan, game)))


class Match:
    """The loop of both sides: ask, and take a move, an undo or the end."""

    def __init__(self, plan: Plan, err: bool) -> None:
        self.plan, self.search, self.err = plan, plan.start(), err
        self.problem, self.values = plan._problem, plan._values

    def play(self) -> None:
        while self.search.remaining:
            with working():
                question = self.question()
            line = ask(question, self.err)
            if line is None or (word := self.word(line)) == "quit":
                return
            try:
                if word == "undo":
                    self.search.undo()
                    reply = "Taken back."
                else:
                    with working():
                        reply = self.move(word)
            except InputError as error:
                reply = f"{str(error)[0].upper()}{str(error)[1:]}."
            if reply:
                say(f"  {reply}", err=self.err)

    def word(self, line: str) -> str:
        return _WORDS.get(line.lower(), line.lower())

    def question(self) -> str:
        raise NotImplementedError

    def move(self, word: str) -> str:
        """Make the move and give the reply. A refusal costs nothing."""
        raise NotImplementedError


class YouGuess(Match):
    def __init__(self, plan: Plan, err: bool, opponent: bool, seed: int | None) -> None:
        super().__init__(plan, err)
        self.outcome = None if opponent else self._draw(random.Random(seed))

    def _draw(self, chance: random.Random) -> int:
        weights = self.problem._statement.problem.weights
        ticket = chance.randrange(self.problem._statement.problem.weight(0, self.values.count))
        for outcome, weight in enumerate(weights.items if weights else ()):
            if (ticket := ticket - weight) < 0:
                return outcome
        return ticket

    def opening(self) -> list[str]:
        what = "a boundary" if self.problem._statement.problem.threshold else "a secret"
        lines = [f"I have picked {what} in {self.values}."]
        if self.outcome is None:
            lines = [
                f"Find {what} in {self.values}.",
                "I give the dearest answer that can be true.",
            ]
        return [
            *lines,
            f"Your purse holds {show(self.plan.worst_cost)}, which is enough if you play well.",
            "Type a guess, hint, undo or quit.",
        ]

    def word(self, line: str) -> str:
        """A label that spells a command is the label; the command has other spellings."""
        return line if self.values.find(line) is not None else super().word(line)

    def question(self) -> str:
        purse = self.plan._money(self.plan._worst(0, self.values.count) - self.search._now.paid)
        return f"{self.values.span(*self.search._range)}, purse {show(purse)}. Your guess?"

    def move(self, word: str) -> str:
        plan, search, (lo, hi) = self.plan, self.search, self.search._range
        index = self.values.find(word)
        if index is None and word == "hint":
            best = self.values.text(plan._strategy.guess(lo, hi, search._now.paid))
            most = plan._money(plan._worst(lo, hi, search._now.paid))
            return f"Guess {best}: the rest then costs at most {show(most)}."
        if index is None or not lo <= index < hi:
            fault = "is not among the values" if index is None else "is ruled out"
            return f"{quoted(word)} {fault}; guess in {self.values.span(lo, hi)}. No charge."
        if self.outcome is None:
            side = plan._safest._dearest_side(index, lo, hi)
        else:
            side = self.problem._statement.problem.side_of(self.outcome, index)
        answer = self.problem._statement.word(side)
        cost = plan._money(search._price(index, answer))
        search._tell(index, answer)
        colour = "green" if answer in ("hit", "pass") else "yellow"
        return f"{strong(answer.capitalize() + '.', colour)} That costs {show(cost)}."


class YouAnswer(Match):
    def opening(self) -> list[str]:
        promise = f"I will pay at most {show(self.plan.worst_cost)}."
        if self.problem._statement.problem.threshold:
            answers = "Answer pass (p) or fail (f); or undo, or quit."
            return [f"Think of a boundary in {self.values}. {promise}", answers]
        answers = "Say if yours is higher (h) or lower (l), or yes (y); or undo, or quit."
        return [f"Think of a value in {self.values}. {promise}", answers]

    def question(self) -> str:
        assert self.search._next is not None
        guess, paid = self.values.text(self.search._next), show(self.search.spent)
        question = (
            f"Does {guess} pass?"
            if self.problem._statement.problem.threshold
            else f"Is it {guess}?"
        )
        return f"Paid {paid}. {question}"

    def move(self, word: str) -> str:
        if self.problem._statement.problem.threshold:
            word = {"hit": "pass", "n": "fail", "no": "fail"}.get(word, word)
        if word not in self.problem._statement.answers:
            answers = (
                "pass or fail"
                if self.problem._statement.problem.threshold
                else "higher, lower or yes"
            )
            return f"{quoted(word)} is no answer; say {answers}."
        self.search.tell(word)
        return ""
