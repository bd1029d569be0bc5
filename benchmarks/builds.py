"""How much `bisect --setup` compiles, beside `git bisect run`. For docs/internals/savings.md.

    python benchmarks/builds.py REPOSITORY GOOD BAD 'SETUP' 'PATTERN' [--culprit COMMIT] [--hunts 6]

Each search gets a new clone with no build. A line of the setup's output that fits the pattern
counts as one compilation. The probe asks git whether the commit has the culprit, which is given or
drawn at random. Git's count is given without and with the build of BAD that the user then needs.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from simulation import print_table

GUESSCOST = [sys.executable, "-m", "guesscost", "bisect", "--json"]


def run(folder, *args):
    return subprocess.run(args, cwd=folder, capture_output=True, text=True, check=True).stdout


def compiled(given, culprit, options):
    """The counts of one search: guesscost's with these options, or git's two without any."""
    with tempfile.TemporaryDirectory() as folder:
        clone, log = Path(folder, "clone"), Path(folder, "log")
        run(folder, "git", "clone", "-q", given.repository.resolve(), clone)
        run(clone, "git", "checkout", "-q", given.bad)
        setup = f"({given.setup}) >> {log} 2>&1"
        probe = f"! git merge-base --is-ancestor {culprit} HEAD"

        def count():
            return len(re.findall(given.pattern, log.read_text()))

        if options is not None:
            ours = [given.good, "--journal", "../j", "--setup", setup, *options]
            result = json.loads(run(clone, *GUESSCOST, *ours, "--", "sh", "-c", probe))
            assert result["culprit"] == culprit
            return [count()]
        run(clone, "git", "bisect", "start", given.bad, given.good)
        said = run(clone, "git", "bisect", "run", "sh", "-c", f"{setup} || exit 125; {probe}")
        assert f"{culprit} is the first bad" in said
        during = count()
        run(clone, "git", "bisect", "reset")
        run(clone, "sh", "-c", setup)
        return [during, count()]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("repository", type=Path)
    for name in "good", "bad", "setup", "pattern", "--culprit":
        parser.add_argument(name)
    parser.add_argument("--hunts", type=int, default=6)
    given = parser.parse_args()
    if given.culprit:
        culprits = run(given.repository, "git", "rev-parse", given.culprit).split()
    else:
        commits = run(given.repository, "git", "rev-list", f"{given.good}..{given.bad}").split()
        culprits = random.Random(1).sample(commits, given.hunts)
    rows = {}
    for culprit in culprits:
        ways = None, [], ["--in-place"]
        rows[culprit[:8]] = [count for way in ways for count in compiled(given, culprit, way)]
    rows["All"] = totals = [sum(column) for column in zip(*rows.values(), strict=True)]
    rows["Ratio to git"] = [f"{total / totals[0]:.2f}" for total in totals]
    headings = ["Culprit", "git", "git, and BAD again", "A worktree", "--in-place"]
    print_table(headings, [[name, *map(str, counts)] for name, counts in rows.items()])


if __name__ == "__main__":
    main()
