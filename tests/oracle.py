"""Slow and plain answers to check against. Nothing here comes from the package's solvers."""

import random
from collections import deque
from fractions import Fraction
from functools import cache

import numpy as np

from guesscost import Game, Threshold


class Case:
    """A problem on 1..n, spelled out. Secret s of a threshold search fails from s on."""

    def __init__(self, threshold, too_low, too_high, hit=None, weights=None):
        self.threshold, self.n = threshold, len(too_low)
        self.too_low, self.too_high = too_low, too_high
        self.hit = hit if hit and not threshold else [0] * self.n
        self.weights = weights or [1] * (self.n + threshold)
        self.secrets = tuple(range(1, self.n + 1 + threshold))

    def __repr__(self):
        return f"Case{self.threshold, self.too_low, self.too_high, self.hit, self.weights}"

    def problem(self):
        common = {"values": range(1, self.n + 1), "prior": self.weights}
        if self.threshold:
            return Threshold(pass_cost=self.too_low, fail_cost=self.too_high, **common)
        return Game(low_cost=self.too_low, high_cost=self.too_high, hit_cost=self.hit, **common)

    def answer(self, guess, secret):
        if guess < secret:
            return ("pass" if self.threshold else "higher"), self.too_low[guess - 1]
        if guess > secret or self.threshold:
            return ("fail" if self.threshold else "lower"), self.too_high[guess - 1]
        return "hit", self.hit[guess - 1]

    def solver(self, objective):
        """options(secrets): each sensible guess with the least that it leads to."""

        @cache
        def options(secrets):
            result = {}
            for guess in secrets[:-1] if self.threshold else secrets:
                groups = {}
                for secret in secrets:
                    groups.setdefault(self.answer(guess, secret), []).append(secret)
                costs = []
                for (answer, price), group in groups.items():
                    rest = 0 if answer == "hit" else min(options(tuple(group)).values(), default=0)
                    share = sum(self.weights[s - 1] for s in group) if objective == "mean" else 1
                    costs.append(price * share + rest)
                result[guess] = sum(costs) if objective == "mean" else max(costs)
            return result

        return options

    def optimum(self, objective):
        best = min(self.solver(objective)(self.secrets).values())
        return Fraction(best, sum(self.weights)) if objective == "mean" else best

    def play(self, plan):
        """The worst case and the mean of a plan, by playing every secret through ask and tell."""
        paid = []
        for secret in self.secrets:
            search, total = plan.start(), 0
            while not search.done:
                answer, price = self.answer(search.guess, secret)
                search.tell(answer)
                total += price
            found = (search.failed or self.n + 1) if self.threshold else search.steps[-1].guess
            assert (found, search.spent) == (secret, total)
            paid.append(total)
        weighted = sum(cost * weight for cost, weight in zip(paid, self.weights, strict=True))
        return max(paid), Fraction(weighted, sum(self.weights))


def by_tie_rule(options):
    guesses, best = sorted(options), min(options.values())
    middle = guesses[(len(guesses) - 1) // 2]
    tied = [guess for guess in guesses if options[guess] == best]
    return next((guess for guess in tied if guess >= middle), tied[-1])


def random_case(seed, most=9, same=False, least=1, tops=(1, 2, 5, 40, 10**17, 10**45)):
    """Tiny costs force ties and zeros; huge ones pass 53, 64 and 128 bits."""
    rng = random.Random(seed)
    n, threshold, top = rng.randint(least, most), rng.random() < 0.5, rng.choice(tops)

    def column(count, top=top):
        return [rng.randint(0, top) for _ in range(count)]

    too_low = column(n)
    weights = rng.choice([None, [1, *column(n + threshold - 1, 4)]])
    hit = rng.choice([None, column(n), column(n, 4 * top)])
    return Case(threshold, too_low, too_low if same else column(n), hit, weights)


def cubic_table(prices, last_is_free):
    """table[lo][hi] for half-open ranges, straight from the recurrence."""
    prices, n = np.array(prices), len(prices)
    table = np.zeros((n + 1, n + 1), dtype=np.int64)
    for length in range(1 + last_is_free, n + 1):
        for lo in range(n - length + 1):
            hi = lo + length
            sides = np.maximum(table[lo, lo:hi], table[lo + 1 : hi + 1, hi])
            table[lo, hi] = (prices[lo:hi] + sides).min()
    return table


def mean_table(too_low, too_high, weights):
    """The game's least weighted total for each range lo <= i < hi."""
    n, before = len(weights), np.cumsum([0, *weights])
    table, too_low, too_high = np.zeros((n + 1, n + 1), int), np.array(too_low), np.array(too_high)
    for length in range(2, n + 1):
        lo = np.arange(n - length + 1)[:, None]
        x, hi = lo + np.arange(length), lo + length
        paid = too_high[x] * (before[x] - before[lo]) + too_low[x] * (before[hi] - before[x + 1])
        table[lo, hi] = (paid + table[lo, x] + table[x + 1, hi]).min(axis=1, keepdims=True)
    return table


def quadratic_row(prices, last_is_free):
    """The cost of every prefix for rising prices, by the known O(n^2) table."""
    n = len(prices)
    table = [[0] * (n + 1) for _ in range(n + 1)]  # table[hi][lo]
    for hi in range(1, n + 1):
        column, window, x = table[hi], deque(), hi - 1
        for lo in range(hi - 1, -1, -1):
            while x > lo and table[x - 1][lo] >= column[x]:
                x -= 1
            cost = prices[lo] + column[lo + 1]
            while window and window[-1][0] >= cost:
                window.pop()
            window.append((cost, lo))
            while window and window[0][1] >= x:
                window.popleft()
            if hi - lo > last_is_free:
                best = prices[x] + table[x][lo]
                column[lo] = min(best, window[0][0]) if window else best
    return [column[0] for column in table]
