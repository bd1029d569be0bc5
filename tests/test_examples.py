import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, document


def example(name, *args):
    return subprocess.check_output([sys.executable, ROOT / "examples" / name, *args], text=True)


def run_its_line(name):
    """The result of the one line of guesscost in an example's docstring."""
    line = re.search(r"guesscost (.*)", (ROOT / "examples" / name).read_text())[1]
    return document(*(sys.executable if w == "python" else w for w in line.split()), cwd=ROOT)


@pytest.mark.linux
@pytest.mark.slow
def test_numpy_memory():
    result = run_its_line("numpy_memory.py")
    assert 200 << 20 < 2 * 8 * result["passed"] ** 2 < 600 << 20


@pytest.mark.slow
def test_server_load():
    readings = {
        each["outcome"]: each["reading"] for each in run_its_line("server_load.py")["probes"]
    }
    assert readings["pass"] < 0.2 <= readings["fail"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.slow
def test_cached_builds():
    text = example("cached_builds.py")
    ours = re.search(r"(?s)probes cost (\d+).*bad commit is (\w+)", text)
    gits = re.search(r"names (\w+), at a cost of (\d+)", text)
    assert ours[2] == gits[1] and int(ours[1]) < int(gits[2])


@pytest.mark.parametrize("args", [[], ["times.csv"]])
def test_context_length(args):
    Path("times.csv").write_text("length,seconds\n1000,1\n4000,16\n9000,81\n")
    means = re.findall(r"([\d.]+) s on average", example("context_length.py", *args))
    assert 0 < float(means[0]) <= float(means[1])
