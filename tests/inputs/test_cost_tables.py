"""Cost tables as people save them."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from conftest import cli, document

from guesscost import Game, InputError, Threshold, solve
from guesscost.api.plan import solved_of

CLEAN = "value,cost\n1,2.5\n2,1200\n3,0\n4,1234.75\n"
COSTS = [Fraction(5, 2), 1200, 0, Fraction(4939, 4)]


def read(data, values=None, **more):
    Path("t.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    plan = solve(Threshold(values, costs="t.csv", **more), objective="worst")
    return {value: plan.cost(value, value) for value in solved_of(plan).statement.values.all()}


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'value,cost\n1,"2,5"\n2,1200\n3,0\n4,"1234,75"\n',
    "stated separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows": "Value;Cost\n1;2,50 €\n2;1.200,00 €\n3;0 €\n4;1.234,75 €\n".encode("cp1252"),
    "capitals": CLEAN.upper(),
    "title rows": "Build times, March\nExported 2026-03-01\n\n" + CLEAN,
    "comments": "# measured twice\n" + CLEAN,
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,,\n\n"),
    "dollars": 'value,cost\n1,$2.50\n2,"$1,200"\n3,$0\n4,"$1,234.75"\n',
    "spaces in numbers": "value;cost\n1;2,5\n2;1\xa0200\n3;0\n4;1 234,75\n",
    "units": "value,cost (s)\n1,2.5 s\n2,1200 s\n3,0\n4,1234.75s\n",
    "other headings": CLEAN.replace("value,cost", "tokens,seconds"),
    "no headings": CLEAN.removeprefix("value,cost\n"),
    "one column": "2.5\n1200\n0\n1234.75\n",
    "one column of decimal commas": "cost\n2,5\n1200\n0\n1234,75\n",
    "shuffled, with notes": "note,cost,value\nb,1200,2\na,2.5,1\n,1234.75,4\nc,0,3\n",
    "a note of two lines": 'value,cost,note\n1,2.5,"slow,\nand 2 times"\n2,1200\n3,0\n4,1234.75\n',
    "JSON lines": "".join(f'{{"n": {n}, "cost": {float(c)}}}\n' for n, c in enumerate(COSTS, 1)),
    "a JSON mapping": '{"1": 2.5, "2": 1200, "3": 0, "4": 1234.75}',
    "a pandas Series": CLEAN.replace("value,cost", ",0"),
    "psql": " n | secs\n---+---\n" + CLEAN.removeprefix("value,cost\n").replace(",", " | "),
    "Markdown with a gap": "n|secs\n-|--\n1|2.5\n2|1200\n\n3|0\n4|1234.75\n",
    "a code fence": f"```csv\n{CLEAN}```\n",
    "trailing commas": "2.5,\n1200,\n0,\n1234.75\n",
    "pandas' print": "Times\n\n   value     cost\n0      1     2.50\n1      2  1200.00\n"
    "2      3     0.00\n3      4  1234.75\n",
    "pandas' print by value": "          cost\nvalue\n1         2.50\n2      1200.00\n"
    "3         0.00\n4      1234.75\n\n[4 rows x 1 columns]\n",
    "numbered rows": "#,n,secs\n1,1,2.5\n2,2,1200\n3,3,0\n4,4,1234.75\n",
    "a total": CLEAN + "Total,2437.25\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_give_the_clean_result(form):
    assert read(SAVED[form]) == dict(enumerate(COSTS, 1))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN.replace("1200", "-3"), r"line 3, column 2 \(cost\): '-3' is negative"),
        (CLEAN.replace("1200", "(3)"), r"line 3, column 2 \(cost\): '\(3\)' is negative"),
        (CLEAN.replace("1200", ""), r"line 3, column 2 \(cost\): the empty cell gives no amount"),
        (CLEAN.replace("1200", "#N/A"), "line 3, column 2 .* gives no amount"),
        (CLEAN.replace("1200", "slow"), "line 3, column 2 .* 'slow' is not a number"),
        (CLEAN.replace("1200", "1e999"), "line 3, column 2 .* past the limit"),
        (CLEAN.replace("3,0", "2.0,0"), r"line 4, column 1 \(value\): '2.0' repeats line 3"),
        (CLEAN.replace("3,0", ",0"), "line 4, column 1 .* gives no value"),
        (CLEAN.replace("3,0", "three,0"), "line 4, column 1 .* is no number"),
        (CLEAN.replace("1200", "1,200"), "line 3, column 3: '200' stands past the last column"),
        ("value;cost\n1;1.200\n2;5\n", "line 2, column 2 .* may mean 1.200 or 1200"),
        ("value,cost\n1,$5\n2,30 s\n", r"line 3, column 2 .* is in 's', others in '\$'"),
        ("value,cost\n1,1m30s\n2,30\n", "line 3, column 2 .* lacks the unit"),
        ("value,cost\n1,5\n2,OOM\n3,7\n", "line 3, column 2 .* gives no amount"),
        ("value,cost,weight\n1,5,1\n1,6,1\n", "line 3, column 1 .* repeats line 2"),
        ('value,cost,note\na,1,ok\nb,2,"12 inch\nc,3,ok\n', "line 3 opens a quote"),
        ('value,cost,note\na,1,"12 inch\nb,2,ok\nc,3,14 inch"\n', "line 2 opens a quote"),
        ("|a|s|\n|--|--|\n|1|2|\n\n|a|s|\n|--|--|\n|3|4|\n", "line 5 begins a second table"),
        ('[{"value": 1, "cost": 2}\n{', "line 2 is not JSON"),
        ('[{"value": 1, "cost": "slow"}]', "record 1, column 2 .* not a number"),
        ("command,mean,parameter_n\na 1,2,1\nb 1,3,1\na 2,2,2\n", "give value_column from"),
        ("value,cost (\x1b)\n1,4\n2,5 s\n", r"others in '\\x1b'"),
        (
            "cost,build\n5,a\n",
            "which column has the values; give value_column from 'cost', 'build'",
        ),
        ("value,cost,wieght\n1,5,1\n", "column 3: 'wieght' is unknown; name it weight"),
        ("value,cost,cost\n1,5,1\n", "column 3: cost is there twice"),
        ("a,b,c\n1,5,1\n", "give value_column and cost_column from 'a', 'b', 'c'"),
        ("value,low_cost\n1,5\n", "for the other kind of search"),
        ("value,cost\n", "no rows"),
        ("", "no rows"),
        ("sep=,\nA title\n", "no rows"),
        (b"PK\x03\x04 and so on", "a workbook.* Save As > CSV"),
        (b"\xd0\xcf\x11\xe0 and so on", "a workbook"),
        (b"value,cost\n1,\x81\n", "is not readable text"),
        (b"value,cost\n1,2\x81\n", "is not readable text"),
        (b"value,cost\n1,2\n\0\0\0", "is not readable text"),
    ],
)
def test_a_fault_is_refused_with_its_place(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


HYPERFINE = [("./sort 8", 0.5, 8), ("./sort 16", 1.25, 16)]
HYPERFINE_CSV = "command,mean,stddev,median,user,system,min,max,parameter_size\n" + "".join(
    f"{command},{mean},0.1,9,9,9,9,9,{size}\n" for command, mean, size in HYPERFINE
)
HYPERFINE_JSON = json.dumps(
    {
        "results": [
            {"command": c, "mean": m, "stddev": None, "times": [9], "parameters": {"size": str(n)}}
            for c, m, n in HYPERFINE
        ]
    }
)
KERNELS = {"3.18": 5, "4.4": 5, "4.9": 5, "4.14": 1, "4.19": 1, "5.4": 1}


def rows(pairs):
    return "".join(f"{value},{cost}\n" for value, cost in pairs)


@pytest.mark.parametrize(
    ("data", "expected", "said"),
    [
        (CLEAN, dict(enumerate(COSTS, 1)), None),
        ("tokens,seconds\n1,950 ms\n2,1200ms\n", {1: 950, 2: 1200}, None),
        ("value,cost\n1,20.2 ± 1.2\n2,3 +/- 1\n", {1: Fraction("20.2"), 2: 3}, None),
        ('value,cost\n"# a",1\nb,2\n', {"# a": 1, "b": 2}, None),
        ("| size | time |\n|:--|--:|\n| `8` | **5** |\n| 16 | 7 |\n", {8: 5, 16: 7}, None),
        ("value,cost (h:mm)\n1,1:30\n", {1: 5400}, "as seconds"),
        ("a,1m30s\nb,45s\nc,50s\n", {"a": 90, "b": 45, "c": 50}, "as seconds"),
        ("1,4m 21s\n2,0:04:21\n3,0 days 00:04:21\n", {1: 261, 2: 261, 3: 261}, "as seconds"),
        ("1,950ms\n2,1.2 ± 0.1 s\n", {1: Fraction("0.95"), 2: Fraction("1.2")}, "as seconds"),
        ("value,pass_cost (min),fail_cost (s)\n1,2,90\n", {1: 120}, "as seconds"),
        ("value,cost\n" + rows(KERNELS.items()), KERNELS, "as versions.*labels=False"),
        ("value,cost\n0.5,1\n0.25,2\n0.125,3\n", {0.125: 3, 0.25: 2, 0.5: 1}, "sorted.*labels="),
        ("0\n5.0\n7.5\n9.0\n", {1: 0, 2: 5, 3: 7.5, 4: 9}, "read 4 costs"),
        (",batch,seconds\n0,8,5\n1,16,7\n", {8: 5, 16: 7}, "column 1, as row numbers"),
        ("value,pass_cost,fail_time\n7,1,2\n", {7: 7}, "no fail_cost.*'fail_time' is unused"),
        ("batch,samples_per_second\n8,100\n", {8: 100}, "'samples_per_second' as what a trial"),
        ("a,slow\nb,45\n", {"b": 45}, "took the column 'slow'"),
        (HYPERFINE_CSV, {8: 0.5, 16: 1.25}, "'parameter_size' as the values and 'mean'"),
        (HYPERFINE_CSV.upper(), {8: 0.5, 16: 1.25}, "'PARAMETER_SIZE' as the values"),
        ("run,value,cost\na,1,1\nb,2,2\nTotal,3,3\n", {1: 1, 2: 2}, "line 4, as a total"),
        (HYPERFINE_JSON, {8: 0.5, 16: 1.25}, "'parameter_size' as the values and 'mean'"),
        ("n,time\n8,1\n16,5\n8,2\n8,1\n", {8: Fraction(4, 3), 16: 5}, "mean of repeated runs"),
        ("n,time\n8,1\n16,5\n32,OOM\n64,N/A\n", {8: 1, 16: 5}, "lines 4 and 5.*'OOM'"),
        ("n,time\n8,1\n8,killed\n16,5\n", {8: 1, 16: 5}, "line 3.*'killed'"),
        ("Timings\n\nn,time\n8,1\n", {8: 1}, "line 1, as a title"),
        ("n,time\na,1\n# b,2\n", {"a": 1}, "line 3, as a comment"),
        ("n,time\na,1\nb,2\nTotal,3\n", {"a": 1, "b": 2}, "line 4, as a total"),
        ("# Timings\n\nn | s\n--|--\n8 | 1\n", {8: 1}, "line 1, as text around"),
    ],
)
def test_measurements_are_read_and_each_choice_gets_one_line(data, expected, said, caplog):
    assert list(read(data).items()) == list(expected.items())
    assert len(caplog.messages) == bool(said)
    assert not said or re.search(said, caplog.text)


def test_versions_from_the_newest_are_reversed(caplog):
    assert list(read(rows(reversed(KERNELS.items())))) == list(KERNELS)
    assert "sorted the rows as versions" in caplog.text


def test_minutes_and_seconds_are_pointed_out(caplog):
    assert read("n,time\n8,4:21\n") == {8: 261}
    assert "for hours, write 4:21:00" in caplog.text


def test_options_settle_every_doubt(caplog):
    wide = "gpu,batch,height,p99,cost\nA,16,1,7,9\nA,8,1,5,9\n"
    for value, cost in ("batch", "P99"), (2, "4"):
        picked = read(wide, value_column=value, cost_column=cost, labels=True)
        assert list(picked.items()) == [("16", 7), ("8", 5)]
    assert caplog.messages == []
    assert list(map(str, read(rows(KERNELS.items()), labels=False)))[:3] == ["3.18", "4.14", "4.19"]
    with pytest.raises(InputError, match=r"cost_column 'p50' names no one column.* 'p99'"):
        read(wide, value_column=2, cost_column="p50")


@pytest.mark.posix
def test_the_right_kernel_is_blamed():
    Path("t.csv").write_text("value,cost\n" + rows(KERNELS.items()))
    script = "case {} in 3.18|4.4|4.9) true;; *) false;; esac"
    done = cli("run", "--costs", "t.csv", "--", "sh", "-c", script)
    assert done.stdout.startswith("Found: 4.9 passes and 4.14 fails.")
    assert "for decimals, give --numbers" in done.stderr.splitlines()[0]


def test_a_refusal_stands_alone_and_names_the_options():
    refusal = cli("solve", "--costs", "-", stdin="Title\n\nn,gpu,p50\n1,2,3\n", code=2).stderr
    assert refusal.endswith("give --value-column and --cost-column from 'n', 'gpu', 'p50'\n")
    assert refusal.count("\n") == 1


def test_labels_keep_their_order():
    assert list(read("build,cost\nv2,5\nv10,1\n12e4567,7\n").items()) == [
        ("v2", 5),
        ("v10", 1),
        ("12e4567", 7),
    ]
    assert list(read("value,cost\n3.9,1\n3.10,1\n3.11,1\n")) == ["3.9", "3.10", "3.11"]


def test_with_a_range_the_rows_are_measured_points():
    table = "tokens,seconds\n10,1\n40,7\n20,2\n"
    assert read(table, "10..40", step=5)[25] == Fraction(13, 4)
    with pytest.raises(InputError, match=r"span 10\.\.40 and are never extrapolated"):
        read(table, "10..41")


def test_every_column_counts_and_an_option_overrides_its_own():
    Path("t.csv").write_text("Value,Low Cost,highCost,hit-cost,Weight\n1,4,9,1,1\n2,3,5,2,6\n")
    spelled = {"low_cost": [4, 3], "high_cost": [9, 5], "hit_cost": [1, 2], "prior": [1, 6]}
    for more in {}, {"high_cost": 50}:
        plan = solve(Game(costs="t.csv", **more), objective="mean")
        same = solve(Game(2, **spelled | more), objective="mean")
        assert (plan.mean_cost, plan.worst_cost) == (same.mean_cost, same.worst_cost)


def test_tables_and_values_from_standard_input():
    table = "value,pass_cost,fail_cost\n1,1,10\n2,1,10\n"
    assert document("solve", "--costs", "-", stdin=table)["worst_cost"] == 11
    labels = "\ufeffsmall\r\n\r\nmedium\r\nlarge\r\n"
    assert (
        document("solve", "--values-from", "-", stdin=labels, encoding="utf-8")["first_guess"]
        == "medium"
    )
    assert "no.csv: No such file" in cli("solve", "--costs", "no.csv", code=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_tables_with_symbols_keep_their_labels(encoding):
    for label in "717 €", "Œ0", "naïve", "Länge", "£", "5 µs", "°C":
        for end in "\n", "\r\n", "0\n":
            Path("t.csv").write_bytes(f"value,cost\n{label},7{end}".encode(encoding))
            assert solve(Game(costs="t.csv", labels=True)).first_guess == label


@pytest.mark.parametrize(("encoding", "line"), [("utf-16-le", 1), ("utf-16-be", 1), ("cp932", 2)])
def test_an_encoding_that_would_have_to_be_guessed_is_refused(encoding, line):
    Path("t.csv").write_bytes("value,cost\n\u5c0f,7\n".encode(encoding))
    with pytest.raises(InputError, match=f"line {line} is not readable text"):
        solve(Game(costs="t.csv", labels=True))
