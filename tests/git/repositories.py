"""A small repository for the tests of `bisect`, and ways to search it."""

import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import COMMAND, KILL, cli, document, wait_until
from snapshots import ENVIRONMENT, sh, snapshot

# Each commit adds a file of its name. The branch is merged as m1, and d follows that.
ADD = 'add() { echo $1 > $1; git add $1; git commit -qm "Add $1"; git tag $1; }\n'
HISTORY = """
    git init -qb main repo; cd repo
    add root; add good; add a; git checkout -qb side; add s1; add s2
    git checkout -qb other root; add o1
    git checkout -q main; add b; git merge -q --no-ff -m Merge side; git tag m1; add d
"""


@pytest.fixture
def repository(own_folders, monkeypatch, tmp_path):
    if not (shutil.which("git") and shutil.which("sh")):
        pytest.skip("needs git and sh")
    for name, value in (ENVIRONMENT | {"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}).items():
        monkeypatch.setenv(name, value)
    sh(ADD + HISTORY)
    monkeypatch.chdir("repo")


def history(count, script):
    """Make the commits c1, c2 and so on. The script makes the files of commit $n."""
    commit = "git add -A; git commit -q --allow-empty -m $n; git tag c$n"
    sh(f"for n in $(seq {count}); do {script}; {commit}; done")


def shell(script):
    return "--", "sh", "-c", script


def is_home():
    return sh("git branch --show-current; git status -suno; git worktree list | wc -l") == "main\n1"


def blamed(options, script, **more):
    """The tag of the culprit."""
    result = document("bisect", *options.split(), "--", "sh", "-c", script, **more)
    assert is_home()
    return result["culprit"] and sh(f"git describe --tags {result['culprit']}")


@contextmanager
def unharmed(top="."):
    before = snapshot(top)
    yield
    assert snapshot(top) == before


def finds(name, *args, **more):
    """Search, and see that this tag is blamed. Gives what was said on the way."""
    done = cli("bisect", *args, **more)
    assert f"commit is {sh(f'git rev-parse --short {name}')}" in done.stdout, done.stdout
    return done.stderr


def killed(*options, first="true", number=KILL):
    """A search that gets a signal during its first probe."""
    up = Path("../up").resolve()
    args = ["bisect", *options, "--", "sh", "-c", f"{first}; touch {up.as_posix()}; sleep 600"]
    with subprocess.Popen([*COMMAND, *args], stderr=subprocess.DEVNULL) as process:
        wait_until(up.exists)
        process.send_signal(number)
    up.unlink()
