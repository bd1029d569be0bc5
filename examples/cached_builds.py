"""Find the first bad commit of a generated git repository, where some builds are cached.

Every fifth commit has a cached build, which takes 1 minute to test; the others take 30. The same
hunt is then left to `git bisect run`, and priced alike. Nothing really waits.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMITS, FIRST_BAD = 100, 73
TEST = 'git rev-parse --short HEAD >> ../tested; [ "$(cat state)" = good ]'


def git(*args):
    return subprocess.check_output(["git", *args], text=True).split()


def make_repository():
    os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git("init", "-q")
    git("config", "user.name", "example")
    git("config", "user.email", "example@example.invalid")
    for number in range(COMMITS + 1):
        Path("state").write_text("good" if number < FIRST_BAD else "bad")
        git("add", "state")
        git("commit", "-q", "--allow-empty", "-m", f"Change {number}")
    return git("rev-list", "--reverse", "--abbrev-commit", "HEAD")


with tempfile.TemporaryDirectory() as folder:
    Path(folder, "repository").mkdir()
    os.chdir(Path(folder, "repository"))
    good, *suspects, bad = make_repository()
    cached = suspects[4::5]
    Path("../builds.csv").write_text("hash,minutes\n" + "".join(f"{each},1\n" for each in cached))

    options = [good, "--costs", "../builds.csv", "--cost", "30", "--journal", "../hunt.jsonl"]
    command = [sys.executable, "-m", "guesscost", "bisect", *options, "--", "sh", "-c", TEST]
    subprocess.run(command, stderr=subprocess.STDOUT, check=True)

    Path("../tested").unlink()
    git("bisect", "start", bad, good)
    git("bisect", "run", "sh", "-c", TEST)
    spent = sum(1 if commit in cached else 30 for commit in Path("../tested").read_text().split())
    print(f"git bisect names {git('rev-parse', '--short', 'bisect/bad')[0]}, at a cost of {spent}.")
