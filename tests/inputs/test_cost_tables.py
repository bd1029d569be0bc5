"""Cost tables as people save them."""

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
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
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
        ("value,cost\n1,5 min\n2,30 s\n", "line 3, column 2 .* is in 's', others in 'min'"),
        ("value,cost (\x1b)\n1,4\n2,5 s\n", r"others in '\\x1b'"),
        ("cost,build\n5,a\n", "which column has the values; head it 'value'"),
        ("value,cost,wieght\n1,5,1\n", "column 3: 'wieght' is unknown; name it weight"),
        ("value,cost,cost\n1,5,1\n", "column 3: cost is there twice"),
        ("a,b,c\n1,5,1\n", "head it 'value', and the costs 'cost'"),
        ("value,low_cost\n1,5\n", "for the other kind of search"),
        ("value,cost\n", "no rows"),
        ("", "no rows"),
        ("sep=,\nA title\n", "no rows"),
        (b"PK\x03\x04 and so on", "a workbook.* Save As > CSV"),
        (b"\xd0\xcf\x11\xe0 and so on", "a workbook"),
        (b"value,cost\n1,\x81\n", "line 2 is not readable text"),
    ],
)
def test_a_fault_is_refused_with_its_place(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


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
    assert document("solve", "--values-from", "-", stdin=labels)["first_guess"] == "medium"
    assert "no.csv: No such file" in cli("solve", "--costs", "no.csv", code=2).stderr
