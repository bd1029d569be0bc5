"""A time means the same in an option, a limit and a probe's output."""

import sys

import pytest

from guesscost import Command, find_threshold
from guesscost.inputs.numbers.durations import read_seconds


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("1w 2d", 777_600), ("1 wk 2 days", 777_600), ("2 secs 500 msec", 2.5), ("1:02:03", 3723)],
)
def test_one_time_everywhere(text, seconds):
    assert read_seconds(text, "timeout") == seconds
    command = Command([sys.executable, "-c", f"print('took {text}')", "{}"])
    result = find_threshold(command, 1, below=text, confirm=0)
    assert (result.status, result.probes[0].reading) == ("none_pass", seconds)
