"""The page in Chromium: whole games, and the figures on screen against the library's."""

import re
import shutil
from functools import cache
from pathlib import Path

import pytest

from guesscost import Game, Threshold, explain, replay, solve, tree
from guesscost.core.amounts import show

sync_api = pytest.importorskip("playwright.sync_api", reason="the extra `browser` is not installed")

MARKUP = [
    '<img src=x onerror="console.log(1)">',
    "</script><!--",
    "a & b",
    "/*data*/",
    "$&",
    "é" * 90,
]
PROBLEMS = {
    "plain": Game(10),
    "decimals": Game("0.1..0.9", step=0.1, cost="x^2", hit_cost=0.25),
    "thirds": Game(7, low_cost="x/3", high_cost="100000 * x/7"),
    "rounded": Game(7, cost="sqrt(x)"),
    "huge": Game(range(10**30, 10**30 + 6), cost="x^2"),
    "threshold": Threshold(8, pass_cost="x", fail_cost=5, passing="high"),
    "labels": Game(MARKUP, cost=[3, 1, 4, 1, 5, 9]),
}
each_problem = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Any message on the console, and any request but for a local file, fails the test."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(20_000)
    page.on("console", faults.append)
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request))
    yield page
    page.close()
    assert faults == []


def load(page, plan):
    tree(plan).save("plan.html")
    page.goto(Path("plan.html").absolute().as_uri())
    return page.locator("#line button").evaluate_all("all => all.map(b => b.firstChild.data)")


def text(page, name):
    return page.text_content(f"#{name}")


def choose(page, words):
    page.get_by_text(words, exact=True).click()


def guess(page, place):
    page.locator("#line button").nth(place).click()


def receipts(page):
    script = (
        "all => all.map(t => [...t.rows].slice(1).map(r => [...r.cells].map(c => c.textContent)))"
    )
    return page.locator(".receipt").evaluate_all(script)


@each_problem
def test_following_the_hints_against_the_opponent_pays_the_guarantee(page, problem):
    plan = solve(problem, objective="worst")
    names, search = load(page, plan), plan.start()
    choose(page, "Perfect opponent")
    page.click("#hint")
    while not search.done:
        assert f"★ {search.guess}:" in text(page, "prompt")
        guess(page, names.index(str(search.guess)))
        search.tell(re.search(r": (\w+), paid [^:]*$", text(page, "moves"))[1])
    assert search.spent == plan.worst_cost and text(page, "lost") == ""
    assert f"You paid {show(search.spent)} of {show(plan.worst_cost)}." in text(page, "prompt")


def test_the_moment_of_losing_the_guarantee_and_undo(page):
    load(page, plan := solve(Game(10)))
    choose(page, "Perfect opponent")
    for number in 7, 8, 9, 10:
        guess(page, number - 1)
    game = replay(plan, 10, [7, 8, 9, 10])
    assert (game.gave_up, game.risked, game.paid) == (1, 24, 24)
    assert text(page, "lost").startswith("✕ Guessing 8 lost") and "cost 24 in" in text(page, "lost")
    assert "You paid 24 of 16, which is 8 too much." in text(page, "prompt")
    assert text(page, "purse") == "\N{MINUS SIGN}8"
    for _ in range(3):
        page.click("#undo")
    assert (text(page, "lost"), text(page, "purse")) == ("", "9")


def test_a_random_secret_follows_the_prior_and_is_played_by_keyboard(page):
    load(page, solve(Game(10, prior=[0, 0, 0, 1, 0, 0, 0, 0, 0, 0])))
    page.focus("#size")
    for key in ["Tab", "Tab", "End", "Enter", "Home", "ArrowRight", "Enter", "ArrowRight", "Space"]:
        page.keyboard.press(key)
    assert text(page, "prompt") == "Found: the secret is 4. You paid 12 of 16. That was luck."


@pytest.mark.parametrize("aim", [{}, {"objective": "mean"}, {"budget": 52}])
def test_it_guesses_your_secret(page, aim):
    load(page, plan := solve(Game(20), **aim))
    choose(page, "Your secret")
    game = replay(plan, 6)
    for step in game.steps:
        assert text(page, "prompt").endswith(f"Is it {step.guess}?")
        choose(page, "Yes" if step.answer == "hit" else step.answer.capitalize())
    assert text(page, "prompt").endswith(f"is 6. I paid {game.paid} of {plan.worst_cost}.")


@each_problem
def test_every_cell_and_every_first_guess(page, problem):
    names = load(page, plan := solve(problem, objective="worst"))
    totals = page.locator(".guess b").all_text_contents()
    assert totals == [show(option.worst_cost) for option in explain(plan).options]
    script = """() => Array.from({length: document.getElementById("filled").max}, () => {
        document.getElementById("step").click();
        const best = [...document.querySelectorAll(".guess")].find(g => g.textContent[0] == "★");
        return [document.getElementById("cell").textContent, best.children[1].textContent];
    })"""
    ranges = [pair for gap in range(len(names)) for pair in zip(names, names[gap:], strict=False)]
    assert page.evaluate(script) == [
        [f"C({a}, {b}) = {show(plan.cost(a, b))}", str(plan.guess(a, b))] for a, b in ranges
    ]


def test_the_recursion_finishes_cells_in_the_order_of_its_listing(page):
    load(page, solve(Game(5)))
    choose(page, "Memoised recursion")
    finished = []

    def recording(function):
        @cache
        def cost(lo, hi):
            result = function(lo, hi)
            finished.extend([f"C({lo}, {hi}) = {result}"] if lo <= hi else [])
            return result

        return cost

    names = {"cache": recording}
    exec("\n".join(page.locator("#code span").all_text_contents()[1:]), names)
    names["C"](1, 5)
    assert len(finished) == 15
    for expected in finished:
        page.click("#step")
        assert text(page, "cell") == expected


def test_the_table_answers_the_pointer_and_the_keys_and_runs(page):
    load(page, plan := solve(Game(10)))
    box = page.locator("#grid").bounding_box()
    page.hover("#grid", position={"x": box["width"] * 0.77, "y": box["height"] * 0.2})
    assert text(page, "cell") == f"C(2, 8) = {plan.cost(2, 8)}"
    page.hover("#guess-2")  # Leaving the table goes back to the cell that was picked.
    assert page.text_content(".guess[aria-selected]") == "33 + max(1, 16) = 19"
    page.press("#grid", "ArrowLeft")
    page.press("#guesses", "ArrowDown")
    assert text(page, "cell") == "C(1, 9) = 14"
    assert page.text_content(".guess[aria-selected]") == "77 + max(8, 8) = 15"
    page.fill("#filled", "53")
    page.click("#run")
    sync_api.expect(page.locator("#filling")).to_contain_text("55 of 55")
    assert (text(page, "run"), text(page, "cell")) == ("Run", "C(1, 10) = 16")


@each_problem
def test_what_each_secret_costs(page, problem):
    names = load(page, plan := solve(problem))
    for place, secret in enumerate(names + [None] * isinstance(problem, Threshold)):
        page.fill("#secret", str(place))
        games = [replay(each, secret) for each in (plan, plan.bisect)]
        for rows, game in zip(receipts(page), games, strict=True):
            assert [row[:3] for row in rows] == [[str(x), a, show(c)] for x, a, c in game.steps]
            assert rows[-1][3] == show(game.paid)
        assert page.locator(".lit.plan .node").count() == len(games[0].steps) + 1


def test_the_slider_changes_n(page):
    load(page, solve(Game(100)))
    for n in 1, 3, 37, 100:
        page.fill("#size", str(n))
        plan = solve(Game(n))
        assert text(page, "headline").startswith(f"{plan.worst_cost} guarantees a win")
        assert text(page, "cell") == f"C(1, {n}) = {plan.worst_cost}"
        assert page.locator("#line button").count() == n
        assert f"at most {plan.bisect.worst_cost}," in page.text_content(".bisection caption")


def test_a_large_game_keeps_what_fits_and_every_digit(page):
    load(page, plan := solve(Game(10**18)))
    assert "300 values or fewer" in text(page, "notice") and not page.is_visible("#play")
    assert f"the plan pays {plan.worst_cost} and" in text(page, "outcome")
    page.click("#figure", position={"x": 300, "y": 100})
    secret = int(re.search(r"is (\d+)", text(page, "outcome"))[1])
    paid = [str(replay(each, secret).paid) for each in (plan, plan.bisect)]
    assert [rows[-1][3] for rows in receipts(page)] == paid


@pytest.mark.parametrize("problem", [Game(100), Game(10**18), PROBLEMS["labels"], PROBLEMS["huge"]])
def test_nothing_sticks_out_on_a_phone(page, problem):
    load(page, solve(problem))
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_tree_shows_itself_in_a_notebook(page):
    page.set_content(tree(solve(PROBLEMS["labels"]))._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#hint").click()
    assert f"★ {solve(PROBLEMS['labels']).first_guess}:" in frame.locator("#prompt").text_content()
