"""The page in Firefox, at a phone's width: a game by touch, Back, and a typed secret."""

import shutil
from pathlib import Path

import pytest
from conftest import wait_until

from guesscost import Game, replay, solve, tree

webdriver = pytest.importorskip("selenium.webdriver", reason="the extra `browser` is not installed")
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def firefox():
    program, driver = shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("Firefox or geckodriver is not installed")
    options = webdriver.FirefoxOptions()
    bundled = Path(program).with_name("FirefoxApp") / "firefox"  # conda-forge's is behind a script.
    options.binary_location = str(bundled) if bundled.exists() else program
    options.add_argument("--headless")
    options.set_preference("dom.w3c_touch_events.enabled", 1)
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


def load(firefox, plan):
    """A window cannot be as narrow as a phone, but a frame can."""
    tree(plan).save("plan.html")
    Path("phone.html").write_text('<iframe src="plan.html" width="360" height="640"></iframe>')
    firefox.get(Path("phone.html").absolute().as_uri())
    firefox.switch_to.frame(0)


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def tap(firefox, selector):
    element = find(firefox, selector)
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    moves = [{"type": "pointerMove", "origin": element, "x": 0, "y": 0}]
    moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
    finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}}
    firefox.execute("actions", {"actions": [finger | {"actions": moves}]})


def test_a_game_by_touch(firefox):
    load(firefox, solve(Game(10)))
    tap(firefox, "#mode label:nth-child(2)")
    for turn, number in enumerate((7, 9, 10), 1):
        tap(firefox, f"#line button:nth-child({number})")
        wait_until(lambda t=turn: len(firefox.find_elements("css selector", "#moves li")) == t)
    assert find(firefox, "#prompt").text == "Found: the secret is 10. You paid 16 of 16."
    assert firefox.execute_script("return document.documentElement.scrollWidth") <= 360


def test_answers_at_a_persons_speed(firefox):
    load(firefox, solve(Game(10)))
    tap(firefox, "#mode label:nth-child(3)")
    lower, yes, higher = firefox.find_elements("css selector", "#answers button")
    firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", yes)
    moves = []
    for button in lower, higher, yes:
        moves.append({"type": "pointerMove", "origin": button, "x": 0, "y": 0})
        moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        moves.append({"type": "pause", "duration": 350})
    finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}}
    firefox.execute("actions", {"actions": [finger | {"actions": moves}]})
    wait_until(lambda: "the secret is 5." in find(firefox, "#prompt").text)


@pytest.mark.parametrize("way", ["back", "refresh"])
def test_a_game_with_its_mode_and_n_is_kept(firefox, way):
    tree(solve(Game(12))).save("plan.html")
    firefox.get(Path("plan.html").absolute().as_uri())
    find(firefox, "#size").send_keys(webdriver.Keys.LEFT * 2)
    find(firefox, "#mode label:nth-child(2)").click()
    for number in 7, 9:
        find(firefox, f"#line button:nth-child({number})").click()
    if way == "back":
        firefox.get("about:blank")
    getattr(firefox, way)()
    assert find(firefox, "#size").get_property("value") == "10"
    assert find(firefox, "[value=opponent]").is_selected()
    find(firefox, "#line button:nth-child(10)").click()
    assert find(firefox, "#prompt").text == "Found: the secret is 10. You paid 16 of 16."


def test_a_typed_secret(firefox):
    load(firefox, plan := solve(Game(10**18)))
    find(firefox, "#typed").send_keys("7e17", webdriver.Keys.ENTER)
    wait_until(lambda: f"is {7 * 10**17}," in find(firefox, "#outcome").text)
    assert f"the plan pays {replay(plan, 7 * 10**17).paid} " in find(firefox, "#outcome").text
