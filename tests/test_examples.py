import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT


def example(name, *args):
    return subprocess.check_output([sys.executable, ROOT / "examples" / name, *args], text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_memory_cap():
    fits, cap, too_much = map(int, re.findall(r"(\d+) MB", example("memory_cap.py")))
    assert 0 < fits == too_much - 1 < cap


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_cached_builds():
    text = example("cached_builds.py")
    ours = re.search(r"and (\w+) fails\.\n.*\n\d+ probes cost (\d+)", text)
    gits = re.search(r"names (\w+), at a cost of (\d+)", text)
    assert ours[1] == gits[1] and int(ours[2]) < int(gits[2])


@pytest.mark.parametrize("args", [[], ["times.csv"]])
def test_context_length(args):
    Path("times.csv").write_text("length,seconds\n1000,1\n4000,16\n9000,81\n")
    means = re.findall(r"([\d.]+) s on average", example("context_length.py", *args))
    assert 0 < float(means[0]) <= float(means[1])
