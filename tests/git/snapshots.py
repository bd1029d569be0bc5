"""All that a user has in a checkout, read with plain git and no code of the product's."""

import os
import subprocess
from pathlib import Path

IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in [
        ("NAME", "test"),
        ("EMAIL", "test@example.com"),
        ("DATE", "2024-02-29T12:00:00Z"),
    ]
}
ENVIRONMENT = IDENTITY | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
FACTS = {
    "head": "git rev-parse HEAD; git symbolic-ref -q HEAD || true",
    "index": "git ls-files --stage -v",
    "refs": "git for-each-ref refs/heads refs/tags",
    "stashes": "git stash list --format='%H %gs'",
    "worktrees": "git worktree list --porcelain | grep -c ^worktree",
}


def sh(script, folder=None):
    done = subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, script + done.stderr
    return done.stdout.strip()


def snapshot(top="."):
    """By path: a mode and contents. By (folder, fact): what git says of a repository there."""
    found = {}
    for folder, folders, files in os.walk(top):
        if ".git" in (*folders, *files):
            facts = sh("; echo @@; ".join(FACTS.values()), folder).split("@@")
            place = os.path.relpath(folder, top)
            found |= {(place, name): fact for name, fact in zip(FACTS, facts, strict=True)}
        folders[:] = [name for name in folders if name != ".git"]
        for path in (Path(folder, name) for name in (*folders, *files)):
            contents = None
            if path.is_symlink():
                contents = os.readlink(path)
            elif path.is_file():
                contents = path.read_bytes()
            found[os.path.relpath(path, top)] = (path.lstat().st_mode, contents)
    return found
