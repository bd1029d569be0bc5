"""From output to named metrics, and from words to one of them."""

import json
import random

import pytest

from guesscost.verdicts.metrics import Metric, Printed
from guesscost.verdicts.picking import fitting, words_of
from guesscost.verdicts.reader import read
from guesscost.verdicts.suggestions import MOST_KEPT, choices, thinned

LINED_UP = """
------------------ suite 'io': 2 tests ------------------
Name (time in us)        Min            Median     Spread  Rounds
-----------------------------------------------------------------
parse              10.50 (1.0)     11.25 (1.0)      3;4      700
parse[large]    1,020.00 (97.1) 1,100.00 (97.8)     0;1       12
"""
PARAMETERS = """
Case    (size)  Mode  Cnt    Score   Error  Units
sort        10  avgt    5    31.12 ±  0.21  ns/op
sort      1000  avgt    5  9120.40 ± 81.90  ns/op
"""
TALL = """
case name       samples   rounds
                mean      high mean
-----------------------------------
Tree 10             100          8
                  34 ns      41 ns

Tree 20             100          2
                 4.5 us     5.5 us
"""
BARS = """
| Method | Mean [ms] | Ratio | Heap |
|:--|--:|--:|--:|
| `old` | 107.5 ± 3.2 | 1.00 | 4 KiB |
| broken | NA | ? | - |
| `new` | **53.1** ± 0.2 | 0.49 | 2 KiB |
"""
INDENTED = """
Reads (ms):
  avg: 1.5
  count: 9
Writes (ms):
  avg: 4.5
  Percentiles
     50%    4.00ms
     99%   12.00ms
"""
NESTED = """
  wait_time.........: avg=2ms p(95)=3ms
    { status:200 }..: avg=1ms p(95)=2ms
  wait_failed.......: 2.00% 1 out of 50
  loop_time.........: avg=9ms p(95)=1.5s
"""
DOCUMENT = {
    "host": {"cores": 4},
    "runs": [
        {"name": "a", "cpu_time": 5.5, "time_unit": "ns", "stats": {"mean": 1, "raw": [7, 8]}},
        {"name": "b", "params": {"n": "10"}, "wall_ms": 3, "heap": "2 MiB"},
        {"name": "b", "params": {"n": "20"}, "wall_ms": 6},
    ],
}
PRETTY = f"warming up 3 times\n{json.dumps(DOCUMENT, indent=2)}\ndone\n"


def picked(text, words, kind="any"):
    fits = fitting(read(text, "", [words_of(words or "")]), words, kind)
    return [(each.number, each.unit) for each in fits]


@pytest.mark.parametrize(
    ("text", "words", "number", "unit"),
    [
        (LINED_UP, "parse median", 11.25, "us"),
        (LINED_UP, "LARGE min", 1020, "us"),
        (LINED_UP, "io parse rounds", 700, ""),
        (PARAMETERS, "sort 1000 score", 9120.4, "ns/op"),
        (TALL, "Tree 20 mean", 4.5, "us"),
        (TALL, "Tree 10 high mean", 41, "ns"),
        (
            "| Case [ms] | | |\n| kind | min | max |\n| parse | 1.5 | 2 |",
            "parse min",
            1.5,
            "ms",
        ),
        ("A 20: 5 ms\nA 30: 7 ms", "a 20", 5, "ms"),
        (BARS, "old mean", 107.5, "ms"),
        (BARS, "new heap", 2, "KiB"),
        ('"op","rps","p99_ms"\n"GET","60606.5","0.9"\n', "GET p99_ms", 0.9, "ms"),
        ("n time error\n10 0.5 0.01\n20 0.75 0.02\n", "20 time", 0.75, ""),
        ("epoch  loss\n    1  0.50\n    2  0.25\n", "loss", 0.25, ""),
        ("Stat   50%   99%\nwait   3ms   8ms\n", "wait 99%", 8, "ms"),
        ("       user      real\nup:    0.95 (  0.97)\n", "up real", 0.97, ""),
        ("   text\t   data\tfile\n   1200\t     16\tapp.o\n", "app.o text", 1200, ""),
        (INDENTED, "writes avg", 4.5, "ms"),
        (INDENTED, "count", 9, ""),
        (INDENTED, "99%", 12, "ms"),
        (NESTED, "wait_time p(95)", 3, "ms"),
        (NESTED, "status p95", 2, "ms"),
        (NESTED, "wait_failed", 2, "%"),
        (PRETTY, "a cpu_time", 5.5, "ns"),
        (PRETTY, "mean", 1, ""),
        (PRETTY, "b 20 wall_ms", 6, "ms"),
        (PRETTY, "heap", 2, "MiB"),
        ('{"step": 1, "loss": 0.5}\n{"step": 2, "loss": 0.25}\n', "loss", 0.25, ""),
        ("{'loss': 0.5, 'epoch': 1}", "loss", 0.5, ""),
        ("epoch 1: loss=0.5 acc=0.7\nepoch 2: loss=0.25 acc=0.9", "loss", 0.25, ""),
        ("Epoch 1/2: loss: 0.5\nEpoch 2/2: loss: 0.25", "loss", 0.25, ""),
        ("12:00:01 INFO loss 0.5\n12:00:02 INFO loss 0.25", "loss", 0.25, ""),
        ("[ 40%] suite.keys    11.2±0.1us\n[ 80%] suite.keys3   9±1us", "keys", 11.2, "us"),
        ("== parse ==\ntime: 3 ms\n== load ==\ntime: 5 ms", "parse time", 3, "ms"),
        ("step 1: loss 0.5\n== final ==\nstep 2: loss 0.25", "loss", 0.25, ""),
        ("Elapsed\n5.5\nbye", "elapsed", 5.5, ""),
        ("Time (mean ± sd):  12.3 ms ± 0.4 ms  [User: 1 ms]", "Time (mean ± sd)", 12.3, "ms"),
        ("Time (mean ± sd):  12.3 ms ± 0.4 ms  [User: 1 ms]", "user", 1, "ms"),
        ("Range (min … max):  2 ms …  7 ms  10 runs", "max", 7, "ms"),
        ("rtt min/avg/max = 0.1/0.25/0.5 ms", "avg", 0.25, "ms"),
        ("avg 3 min 1 max 7", "min", 1, ""),
        ("BenchSum-2 \t 7874\t 348 us/op\t 16 B/op", "BenchSum ns/op", 348, "us/op"),
        ("BenchSum/n=10 \t 7874\t 348 ns/op", "BenchSum/n=10", 348, "ns/op"),
        ("fib(10) x 900 ops/sec ±1% (93 runs)\nfib(20) x 12 ops/sec", "fib(10)", 900, "ops/sec"),
        ("Warming sum: for 3 s\nsum   time:   [16 us 18 us 19 us]", "sum", 18, "us"),
        ("Tree 20: 5 ms\nTree 30: 7 ms", "tree 20", 5, "ms"),
        ("Processed 500 items in 3.5 s", "items", 500, "items"),
        ("Total: 5 passed 2 failed", "passed", 5, "passed"),
        ("Peak size (kbytes): 1552", "peak", 1552, "kbytes"),
        ("Requests/sec:  41,234.5\nTransfer/sec: 3MB", "Requests/sec", 41234.5, "/s"),
        ("Requests/sec:  41,234.5\nTransfer/sec: 3MB", "transfer", 3, "MB/s"),
        (
            "     recall  support\n\n0      0.50       20\n\nall    0.75       40",
            "all recall",
            0.75,
            "",
        ),
        ("[1]\tloss: 0.5\n[2]\tloss: 0.25", "loss", 0.25, ""),
        ("BenchSum 100 348 ns/op", "ns/op", 348, "ns/op"),
        ("gain -3 of 9", "gain", -3, ""),
        ("took on v1.2.3: 1m30s", "took", 90, "s"),
    ],
    ids=lambda each: str(each).strip()[:20],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_words_pick_a_metric(text, words, number, unit, ending):
    assert picked(text.replace("\n", ending), words) == [(number, unit)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (LINED_UP, "median"),
        (PARAMETERS, "sort score"),
        (NESTED, "p(95)"),
        (INDENTED, "avg"),
        (PRETTY, "b wall_ms"),
        ("build: time=3s\nrun time: 5s", "time"),
        ("BenchSum \t 7874\t 348 ns/op\t 16 B/op", "BenchSum"),
        ("processed 500 items: 3.2 s", "processed"),
        ("load average: 0.1, 0.2, 0.3", "load"),
        ("x 3,14", "x"),
        ("accuracy     0.90    40", "accuracy"),
        ("text   data\n1200     16\nbuild 4711", None),
    ],
    ids=lambda each: str(each).strip()[:20],
)
def test_what_could_be_several_is_asked_about_and_each_choice_picks_one(text, words):
    assert len(picked(text, words)) > 1
    offered = choices(read(text), words, "any", "7")
    assert len(offered) > 1
    assert all(picked(text, x.words) == [(x.metric.number, x.metric.unit)] for x in offered)


def test_a_name_holds_no_measurement():
    def names(seed):
        rng, form = (
            random.Random(seed),
            "{} loops, best: {}.5 ms\n{} ok in {}s\n  p99 {}ms (n={})\n",
        )
        text = form.format(*(rng.randrange(1, 999) for _ in range(6)))
        return [each.name for each in read(text).output]

    assert names(1) == names(2) and len(names(1)) == 6


def test_the_words_offered_hold_for_other_values():
    form = "Case 1: sleep 0.0{0}\n  Time (mean): {0}1 ms\n  Time (max): {0}9 ms"
    first = choices(read(form.format(4)), None, "seconds", "4")[0]
    assert picked(form.format(7), first.words) == [(71, "ms")]


@pytest.mark.parametrize("row", [0, 150, 299])
@pytest.mark.slow
def test_a_metric_is_found_anywhere_in_a_long_output(row):
    def table(name, unit):
        rows = "".join(f"{name}_{at:03}x   {at:12}   {at + 1:6}\n" for at in range(300))
        return f"\nName (time in {unit})   Min   Median\n{rows}"

    blocks = "".join(f"block_{at}x\n" + f"  other: 1\n  cycles: {at}\n" * 20 for at in range(300))
    text = table("a", "ms") + table("b", "ns") + blocks + "step 1 took 5 ms\n" * 200
    assert picked(text, f"a_{row:03}x median") == [(row + 1, "ms")]
    assert picked(text, f"b_{row:03}x median") == [(row + 1, "ns")]
    assert picked(text, f"block_{row}x cycles") == [(row, "")]
    assert picked(blocks + "took 5 ms", None, "seconds") == []  # The rest may hold other times.
    cases = json.dumps([{"name": f"c{at}x", "a": at, "b": 1} for at in range(3000)])
    assert picked(cases, f"c{10 * row}x a") == [(10 * row, "")]
    assert picked("took 5 ms\n" + "nothing here\n" * 9999, None) == [(5, "ms")]


def test_a_blank_line_ends_a_table_unless_a_whole_row_follows():
    table = "name     min    max    mean\nparse    1      3      2\n\n"
    assert picked(table + "dump     4      6      5\n", "dump max") == [(6, "")]
    assert picked(table + "total    7      9\n", "total max") == []


@pytest.mark.parametrize(("text", "unit"), [("1200 ± 3%", ""), ("1200 ± 3 ms", "ms")])
def test_a_spread_lends_its_unit_unless_that_is_per_cent(text, unit):
    assert picked(f"score: {text}", "score") == [(1200, unit)]


RECORDED = {
    "recorded/timeit.txt": ("per loop", 1.34, "msec"),
    "recorded/hyperfine.txt": ("mean", 26.2, "ms"),
    "recorded/hyperfine.json": ("mean", 0.0270853571, ""),
    "recorded/pyperf.txt": ("Mean", 884, "us"),
    "recorded/pytest-benchmark.txt": ("test_sum Median", 370.5135, "us"),
    "recorded/go.txt": ("BenchmarkSum ns/op", 348626, "ns/op"),
    "recorded/cargo-bench.txt": ("sum", 286348.24, "ns/iter"),
    "recorded/k6.txt": ("http_req_duration p(95)", 24.17, "ms"),
    "recorded/wrk.txt": ("99%", 38.78, "ms"),
    "recorded/./wrk.txt": ("Requests/sec", 87.73, "/s"),
    "recorded/gnu-time.txt": ("Maximum resident", 1552, "kbytes"),
    "public/criterion.txt": ("tracing_file", 18.019, "\u00b5s"),
    "public/catch2.txt": ("Fibonacci 20 mean", 41.731, "us"),
    "public/asv.txt": ("time_keys", 11.2, "\u03bcs"),
    "public/benchmark-js.txt": ("fib(20)", 12146, "ops/sec"),
    "public/ruby.txt": ("upto real", 0.946787, ""),
    "public/iai.txt": ("bench_fibonacci_long Instructions", 26214735, ""),
    "public/go.txt": ("BenchmarkFib20 ns/op", 40537.123, "ns/op"),
    "public/cargo-bench.txt": ("two_digit", 22, "ms/iter"),
    "public/google-benchmark.json": ("fib_20 real_time", 27455.6004, "ns"),
    "public/jmh.json": ("wellHelloThere score", 3.3762388731228185e9, "s/op"),
    "public/pytest-benchmark.json": ("test_fib_20 median", 0.0029605825, ""),
    "public/hyperfine.json": ("sleep 0.2 median", 0.20866151872, ""),
    "public/benchmarkdotnet.json": ("Sleep20 Median", 20362636.1925, ""),
}


@pytest.mark.parametrize("name", RECORDED)
def test_what_real_tools_printed(name, published):
    text = (published / "outputs" / name).read_text(encoding="utf-8")
    words, number, unit = RECORDED[name]
    assert picked(text, words) == [(pytest.approx(number), unit)]
    assert len(picked(text, None)) != 1 or picked(text, None) == picked(text, words)


@pytest.mark.parametrize("count", [MOST_KEPT, MOST_KEPT + 1])
def test_metrics_that_were_thinned_out_are_known_to_be_incomplete(count):
    printed = Printed(tuple(Metric("", f"row{at}", "", at, "ms", "") for at in range(count)))
    kept = thinned(printed, [printed.output[-1]], "any")
    assert printed.output[-1] in kept.output and kept.is_whole == (count == MOST_KEPT)


def test_a_counter_after_the_columns_has_its_own_name():
    text = "Benchmark      Time       CPU\nBM_Sum        12 ns     11 ns items=4.5k/s\n"
    assert picked(text, "BM_Sum items") == [(4500, "/s")]
