"""Several limits at once, and hunting one error among others."""

from pathlib import Path

import pytest
from conftest import cli, document

from guesscost import Command, Finder, InputError, find_threshold
from guesscost.probes import output

LOAD = """echo 'warm-up p(95)=9s'; echo 'avg=1ms p(95)={}ms'
    echo "lost...: $(({} / 70)).00% of 9" >&2"""


def rules(*texts):
    return [word for text in texts for word in ("--require", text)]


@pytest.mark.sh
@pytest.mark.parametrize(
    ("first", "passed", "broken"),
    [
        ("p(95) < 0.05s", 49, "'p(95) < 0.05s' was not met"),
        ("p(95)=<=50ms", 50, "'p(95)=<=50ms' was not met"),
        ("p(95) < 1s", 69, "'lost <= 0%' was not met"),
        ("p(95) < 70ms", 69, "'p(95) < 70ms' and 'lost <= 0%' were not met"),
    ],
)
def test_all_must_hold_and_the_result_names_the_one_that_did_not(first, passed, broken):
    result = document("run", 99, *rules(first, "lost <= 0%"), "--", "sh", "-c", LOAD)
    assert result["passed"] == passed and broken in result["reason"]
    for probe in result["probes"]:
        assert 1000 * next(iter(probe["readings"].values())) == probe["value"]
        assert probe["readings"]["lost"] == probe["value"] // 70


@pytest.mark.sh
def test_a_journal_is_judged_again_by_new_limits_and_by_new_words():
    def search(*texts):
        Path("calls").write_text("")
        command = Command(["sh", "-c", f"{LOAD}; echo >> calls"])
        result = find_threshold(command, 99, cost=1, require=texts, journal="j")
        return result.passed, len(Path("calls").read_text())

    assert search("p(95) < 50ms", "lost < 1%")[0] == 49
    assert search("p(95) <= 49ms") == (49, 0)
    assert search("p(95) < 50ms", "avg < 1s") == (49, 0)


@pytest.mark.sh
def test_a_text_that_is_never_printed_is_no_verdict():
    done = cli("run", 9, "--json", *rules("p99 < 1s"), "--", "sh", "-c", LOAD, code=1)
    assert "none of its metrics fit 'p99'" in done.stderr and '"probes": []' in done.stdout


@pytest.mark.sh
def test_the_text_stays_text_in_json_and_a_function_may_return_text_or_numbers():
    result = document(
        "run", 9, *rules('"a\\b" > 4'), "--passing", "high", "--", "echo", '"a\\b" {}'
    )
    assert result["passed"] == 5 and list(result["probes"][0]["readings"]) == ['"a\\b"']
    for probe in lambda x: f"a={x} b={-x}", lambda x: {"a": x, "b": -x}:
        assert find_threshold(probe, 9, require=["a < 7", "b >= -4"]).passed == 4
    with pytest.raises(InputError, match="is no reading"):
        Finder(9, require="a < 7").tell(1, {"b": 1})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": "p95"}, "is no rule"),
        ({"require": "< 5"}, "is no rule"),
        ({"require": "p95 == 5"}, "is no rule"),
        ({"require": "p95 < soon"}, "require: 'soon' is no limit"),
        ({"fail_if": "(oops"}, "no regular expression"),
        ({"fail_if": "oops|"}, "fits any output"),
    ],
)
def test_bad_rules_are_refused_at_once(options, message):
    with pytest.raises(InputError, match=message):
        find_threshold(Command(["false"]), 9, **options)


@pytest.mark.sh
def test_one_error_is_hunted_among_others():
    script = """case {} in 3|5|8) echo Timeout; exit 1;;
        [7-9]) echo KeyError: {} >&2; exit $(({} % 2));; esac"""
    args = ["run", 9, "--cost", 1, "--journal", "j", "--", "sh", "-c", script]
    assert document(*args)["failed"] == 3
    result = document("run", "--fail-if", r"^KeyError: \d", *args[1:])
    assert (result["passed"], result["failed"]) == (6, 7) and 3 in result["skipped"]
    assert "check the pattern" in cli("run", "--fail-if", "KeyEror", *args[1:], code=4).stderr


@pytest.mark.parametrize(
    "options",
    [
        {"fail_if": r"^size [5-9]$"},
        {"fail_if": r"size [5-9]\r\n"},
        {"match": r"size (\d)$", "below": 5},
        {"match": r"(\d)\r$", "below": 5},
    ],
)
def test_a_line_may_end_as_on_windows(options):
    assert find_threshold(lambda x: f"size {x}\r\ndone\r\n", 9, **options).failed == 5


@pytest.mark.parametrize("filler", ["x" * 7 + "\n", "x"])
def test_an_error_is_found_wherever_it_lies_in_a_long_output(filler, monkeypatch):
    monkeypatch.setattr(output, "PART", 256)
    monkeypatch.setattr(output, "OVERLAP", 32)
    log = output.Output(Path("log"))
    for place in range(800 // len(filler)):
        Path("log").write_text(filler * place + "one\ntwo\n" + filler * 99, newline="")
        assert any("one\ntwo" in part for part in log.parts())
    log.close()
