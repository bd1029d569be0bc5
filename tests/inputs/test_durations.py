from datetime import timedelta

import pytest

from guesscost import InputError
from guesscost.inputs.numbers.durations import read_seconds


@pytest.mark.parametrize(
    ("seconds", "spellings"),
    [
        (5400, [5400, "5400", "1h30m", "1.5h", "90 min", "1 hour and 30 minutes", "1H30M"]),
        (5400, ["1:30:00", "PT1H30M", "0 days 01:30:00", "0-01:30", timedelta(minutes=90)]),
        (261.5, ["4m21.500s", "4m21,500s", "4min 21s 500ms", "4:21.5", "0:04:21.500000"]),
        (93784, ["1 day, 2:03:04", "1-02:03:04", "P1DT2H3M4S", "1d 2h 3m 4s"]),
        (0.002, ["2ms", "2000\N{MICRO SIGN}s", "2e6ns", ".002 s", "2,000 us"]),
    ],
)
def test_spellings(seconds, spellings):
    assert [read_seconds(each, "timeout") for each in spellings] == [seconds] * len(spellings)


@pytest.mark.parametrize("text", ["", "soon", "5M", "30m1h", "1h30", "P", "-5s", "1:75", "5 s 5 s"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(InputError, match=r"^timeout"):
        read_seconds(text, "timeout")


def test_an_option_with_two_readings_is_refused():
    with pytest.raises(InputError, match="write 1m30s or 1h30m"):
        read_seconds("1:30", "timeout")
