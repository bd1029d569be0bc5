"""`--regression` drops no number: one that moves is found, or listed."""

import itertools
import math
import random
import re
from decimal import ROUND_UP, Decimal
from pathlib import Path

import pytest

from guesscost import Finder
from guesscost.search.options import Options
from guesscost.verdicts.judge import Judge

OUTPUTS = Path(__file__).parents[1] / "verdicts" / "outputs"
# A number that stands by itself, or before its unit: none of a name, a version, a date or a range.
NUMBER = re.compile(r"(?<![\w.,:/#+-])\d{1,3}(?:,\d{3})+(?:\.\d+)?|(?<![\w.,:/#+-])\d+(?:\.\d+)?")
NOT_ALONE = re.compile(r"[.,:/-]\d|[eE][-+]?\d|[a-z]+\d|(?:st|nd|rd|th)\b")


def search(text, values=32, seconds=lambda x: 0, **options):
    finder = Finder(values, regression=True, cost=1, **options)
    while not finder.done:
        finder.tell(value := finder.ask(), text(value), seconds=seconds(value))
    return finder.result


def stepped(form, before, after):
    return lambda x: form.replace("@", str(before if x < 20 else after))


def numbers_of(text):
    """Return the numbers of an output that may be measured, which is most of them."""
    found = []
    for each in NUMBER.finditer(text):
        line = text[text.rfind("\n", 0, each.start()) + 1 : each.start()]
        is_in_a_name = re.search(r"\w[(\[]$|^\[ *$", line) or line.count('"') % 2
        if float(each[0].replace(",", "")) and not (
            NOT_ALONE.match(text, each.end()) or is_in_a_name
        ):
            found.append(each)
    return found


def is_noticed(text, number, caplog):
    given = Decimal(number[0].replace(",", ""))
    larger = format((given * 3 / 2).quantize(given, ROUND_UP), ",f" if "," in number[0] else "f")
    changed = text[: number.start()] + larger + text[number.end() :]
    caplog.clear()
    result = search(lambda x: text if x < 3 else changed, 4)
    return result.failed == 3 or "Also moved" in caplog.text or "renamed" in caplog.text


@pytest.mark.parametrize("path", sorted(OUTPUTS.iterdir()), ids=lambda path: path.name)
@pytest.mark.parametrize("most", [4, pytest.param(None, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_any_number_of_a_real_output_is_noticed(path, most, caplog):
    text = path.read_text("utf-8")
    numbers = numbers_of(text)
    random.Random(path.name).shuffle(numbers)
    missed = [x for x in numbers[:most] if not is_noticed(text, x, caplog)]
    assert numbers and not [text[max(x.start() - 30, 0) : x.end() + 10] for x in missed]


@pytest.mark.slow
def test_the_same_for_outputs_that_others_recorded(published, caplog):
    missed = []
    for path in sorted((published / "outputs").glob("*/*.*")):
        text = path.read_text("utf-8")
        numbers = numbers_of(text)
        for each in random.Random(path.name).sample(numbers, min(len(numbers), 25)):
            if not is_noticed(text, each, caplog):
                missed.append((path.name, text[max(each.start() - 30, 0) : each.end() + 10]))
    assert not missed


GO = "pkg: a/{0}\ncpu: any\nBenchmarkEncode-2 \t 1000\t {1} ns/op\nPASS\nok  \ta/{0}\t1.2s\n"
CTEST = "1/2 Test #1: a .......   Passed    @ sec\n2/2 Test #2: b .......   Passed    0.10 sec\n"
ROWS = """
| model | threads |  test |        t/s |
| ----- | ------: | ----: | ---------: |
| small |       4 | pp512 |    @ ± 1.2 |
| small |       4 | tg128 | 10.5 ± 0.2 |
| small |       8 | tg128 | 14.5 ± 0.2 |
"""
CIPHERS = """The 'numbers' are in 1000s of bytes per second processed.
type             16 bytes     64 bytes
sha256          @k   153012.34k
"""


@pytest.mark.parametrize(
    ("form", "before", "after", "metric"),
    [
        (GO.format("x", "@") + GO.format("y", 400), 300, 600, "pkg a/x: BenchmarkEncode-2 time/op"),
        ('{"bench":"parse","ms":@}\n{"bench":"load","ms":9.0}', 12.0, 24.0, "parse ms"),
        ('{"n":10,"ms":@}\n{"n":20,"ms":9.5}', 12.5, 24.5, "#1 of 2: ms"),
        (CTEST, "0.30", "0.60", "a Passed"),
        ("  @ seconds (2 allocations: 7 MiB)\n  0.5 seconds\n", 0.1, 0.2, "# [earlier 1]"),
        (ROWS, 100.5, 50.5, "small threads 4 pp512 t/s"),
        ("parse: 10 ms\nload: 5 ms\nmemory: @ MB", 100, 500, "memory"),
        ("fib\n  Instructions: @|N/A\nfinished in 0.00s", 40000, 80000, "fib: Instructions"),
        ("files: 12\nlines: @", 900, 1800, "lines"),
        (CIPHERS, 80000.12, 40000.12, None),
        ("a: 5 ms ± @ ms\nb: 7 ms", 1, 3, "a [unnamed 1]"),
        ('{"a_ms": 5, "b_ms": 7, "heap": [@, 4.5]}', 1.5, 3.5, "heap [item 1]"),
        ("  sort:\n    @ ops/s, ±4%", "14 926 912", "926 912", "sort: ops/s"),
        ("  out/a.js  @\n\nDone in 2ms", "127b", "1.2kb", "out/a.js"),
        ("| name | avg (ns) |\n| 'a' | '@ ± 1%' |\n| 'b' | '9.5 ± 1%' |", 4.5, 7.5, "a avg"),
        ("text   data   filename\n@      4   a.o\n9000      8   b.o", 2000, 6000, "a.o text"),
        ("a-@ kB\nb-aI2KMijL.js  1 kB", "BOJF21EP.js  3", "CGO-RE0i.js  9", "a-BOJF21EP.js"),
        ("epoch 1: loss=0.9\nepoch 2: loss=@", 0.25, 0.5, "epoch loss"),
    ],
    ids=lambda each: str(each).strip()[:16],
)
def test_a_number_that_steps_is_found(form, before, after, metric):
    result = search(stepped(form, before, after))
    assert result.failed == 20 and metric in (None, result.shift.metric)


@pytest.mark.parametrize(
    ("fast", "slow"),
    [
        ("9/9 [00:04<00:00, 2.00it/s]", "9/9 [00:04<00:00, 2.00s/it]"),
        ("2.00it/s", "2.00s/it"),
        ("a: 2 it/s\nb: 3 it/s", "a: 2 s/it\nb: 3 it/s"),
        ("Name   OPS (Kops/s)\na      1.2\n", "Name   OPS\na      300\n"),
    ],
)
def test_a_unit_that_changes_with_the_reading_is_one_metric(fast, slow):
    result = search(lambda x: fast if x < 20 else slow)
    assert (result.failed, result.shift.ratio) == (20, pytest.approx(0.25))


def test_all_goes_on_to_a_number_that_is_not_watched(caplog):
    def text(x):
        return f"parse: {10 + 5 * (x >= 40)} ms\nload: 5 ms\nheap: {10 + 10 * (x >= 20)} MB"

    assert [(x.metric, x.failed) for x in search(text, 64, all=True).shifts] == [
        ("heap", 20),
        ("parse", 40),
    ]
    assert search(text, 64).failed == 40 and "Also moved: 'heap' (2.0 times more" in caplog.text


def test_a_rate_is_no_total():
    def text(x):
        return f"parse: {10 + 5 * (x >= 40)} ms\nthroughput: {10000 // (1 + (x >= 20))} ops/s"

    assert [each.failed for each in search(text, 64, all=True).shifts] == [20, 40]


def test_with_a_metric_the_others_are_only_listed(caplog):
    result = search(stepped("parse: 10 ms\nload: @ ms", 5, 9), metric="parse")
    assert result.status == "no_change" and result.reason.endswith(", but 'load' moved")
    assert "Also moved: 'load' (80% slower over 1..32)." in caplog.text


def test_what_moved_at_the_same_step_is_listed_but_for_its_own_row(caplog):
    text = stepped("a: mean=@ms max=@ms\nb: mean=1ms\nheap: @ MB", 5, 9)
    assert search(text).failed == 20
    assert "Also moved: 'heap' (80% more over 19..20)." in caplog.text


def test_the_time_of_the_probe_counts_if_nothing_else_has_moved():
    def seconds(x):
        return 1 + (x >= 20)

    result = search(lambda _: "a: 5 ms\nb: 7 ms", seconds=seconds)
    assert (result.failed, result.shift.metric) == (20, "the probe's own time")
    assert search(lambda _: "5 ms", seconds=lambda x: seconds(x) / 1000).status == "no_change"
    assert len(search(stepped("@ ms", 5, 9), seconds=lambda x: x, all=True).shifts) == 1


@pytest.mark.parametrize("form", ["build 1{:02}", "job {}0", "job 1{:03}", "passed: {}0"])
def test_a_number_that_counts_along_is_only_listed(form):
    result = search(lambda x: f"a: 5 ms\nb: 7 ms\n{form.format(x)}", 99)
    assert result.status == "no_change" and "moved" in result.reason


@pytest.mark.parametrize("step", [1, 1.3])
@pytest.mark.parametrize("seed", range(4))
def test_ids_and_time_stamps_cost_no_runs(step, seed):
    def probe(more):
        rng, ids, clock = random.Random(seed), random.Random(1), itertools.count(1_700_000_000, 7)

        def text(x):
            a, b = (f"{10 * math.exp(rng.gauss(0, 0.02)):.2f}" for _ in "ab")
            lines = f"a: {float(a) * (step if x >= 20 else 1):.2f} ms\nb: {b} ms\n"
            return lines + more.format(ids.randrange(300, 60000), next(clock), 100 + x, x)

        return text

    plain, result = search(probe("")), search(probe("pid {}\nstarted: {}\nbuild {}\nsize {}"))
    assert result.status == plain.status and result.failed == plain.failed
    assert [x.value for x in result.probes] == [x.value for x in plain.probes]


@pytest.mark.parametrize("seed", range(5))
def test_a_noisy_number_beside_exact_ones_is_found(seed):
    rng = random.Random(seed)

    def text(x):
        noisy = (f"{name}: {size * math.exp(rng.gauss(0, 0.05)):.1f} MB" for name, size in sizes(x))
        return "\n".join(["limit: 5 s", *noisy])

    def sizes(x):
        return [("heap", 100 if x < 20 else 130), *((f"pool{at}", 50) for at in range(9))]

    assert search(text).failed == 20


@pytest.mark.parametrize("step", [1, 2])
def test_a_name_may_hold_an_id(step, caplog):
    ids = itertools.count(4711, 13)

    def text(x):
        times = {"sort 100": 5 * (step if x >= 20 else 1), "sort 200": 9}
        prefix = f"tool [{next(ids)}]"
        return "".join(f"{prefix} {name}: {took} ms\n" for name, took in times.items())

    result = search(text)
    assert (result.status, result.failed) == (("found", 20) if step > 1 else ("no_change", None))
    assert "Added" not in caplog.text and "renamed" not in caplog.text


def test_a_number_that_changes_with_the_value_is_no_id(caplog):
    assert search(stepped("sort @: @ ms\nload: 9 ms", 100, 200)).shifts == []
    assert "renamed: 'sort 100' to 'sort 200'" in caplog.text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a.py:4: size=7 KiB\na.py:2: size=4 KiB", "a.py:4: size=4 KiB\na.py:6: size=7 KiB"),
        ("parse: 5 ms in a.py:4(main)", "parse: 5 ms in a.py:14(main)"),
        ("parse: 5 ms\nRunning on port 3000", "parse: 5 ms\nRunning on port 8080"),
    ],
)
def test_a_line_of_the_source_or_a_port_is_no_measurement(before, after):
    assert search(stepped("@", before, after)).status == "no_change"


def test_no_change_says_that_metrics_come_or_go():
    result = search(stepped("a: 5 ms\n@ ms", "b: 1", "c: 9"))
    assert result.reason.endswith("from 1 to 32, but some come or go")


def test_a_rate_of_allocation_is_no_speed():
    reason = search(stepped("gc.alloc.rate: @ MB/sec", 100, 310)).reason
    assert reason.startswith("20 reads 3.1 times higher than 19")


def test_one_odd_run_of_an_end_moves_no_number(caplog):
    runs = itertools.count()
    text = stepped("parse: @ ms\ncache: {} MB", 5, 9)
    assert search(lambda x: text(x).format(7 if next(runs) else 70)).failed == 20
    assert "moved" not in caplog.text


def test_one_number_of_a_row_is_listed_and_none_of_a_row_that_is_reported(caplog):
    def text(x):
        a, b, c = 5 + 5 * (x >= 20), 10 + (x >= 9), 7 + 7 * (x >= 9)
        return f"a: mean={a}ms\nb: mean={b}ms max={b}ms\nc: mean=1ms min={c}ms max={c}ms"

    assert search(text).failed == 20
    assert "Also moved: 'c min' (2.0 times slower over 1..32)." in caplog.text


def test_a_number_that_stays_in_doubt_costs_only_so_many_runs(monkeypatch):
    monkeypatch.setattr("guesscost.search.policies.unwatched.SURE", 0)
    assert len(search(stepped("parse: 5 ms\nheap: @ MB", 5, 9), max_probes=99).probes) == 30


def test_a_name_that_an_end_prints_now_and_then_has_not_come_or_gone():
    runs = itertools.count()
    text = stepped("a: 5 ms\nb: 7 ms\nheap: @ MB\n", 5, 9)
    assert search(lambda x: text(x) + "warming: 3 s" * (next(runs) == 0)).failed == 20


def test_a_step_among_small_changes_is_no_counter():
    result = search(lambda x: f"parse: 5 ms\ninstructions: {1000 + x + 500 * (x >= 20)}")
    assert result.failed == 20


@pytest.mark.parametrize("number", ["nan", "inf", "1e300"])
def test_a_number_that_cannot_be_compared_is_passed_over(number):
    assert search(stepped("a: 5 ms\nb: 7 ms\nratio: @", 1, number)).status == "no_change"


@pytest.mark.slow
def test_too_many_numbers_are_not_passed_over_in_silence(caplog):
    search(lambda _: "x=1 " * 6000 + "\n5", 2)
    assert "too many numbers for all of them to be compared" in caplog.text


def test_each_stream_has_names_of_its_own():
    verdict = Judge(Options(9, regression=True)).of_output("a: 5 ms\nheap: 1 MB", "heap: 2 MB")
    assert [each.name for each in verdict.others] == ["heap", "standard error: heap"]
