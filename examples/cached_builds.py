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
    minutes = {commit: 30 if number % 5 else 1 for number, commit in enumerate(suspects, 1)}
    rows = [f"{commit},{cost}\n" for commit, cost in minutes.items()]
    Path("../builds.csv").write_text("value,cost\n" + "".join(rows))

    options = ["--costs", "../builds.csv", "--journal", "../hunt.jsonl"]
    probe = ["sh", "-c", f"git checkout -q {{}} || exit 255; {TEST}"]
    subprocess.run([sys.executable, "-m", "guesscost", "run", *options, "--", *probe], check=True)

    Path("../tested").unlink()
    git("bisect", "start", bad, good)
    git("bisect", "run", "sh", "-c", TEST)
    spent = sum(minutes[commit] for commit in Path("../tested").read_text().split())
    print(f"git bisect names {git('rev-parse', '--short', 'bisect/bad')[0]}, at a cost of {spent}.")
