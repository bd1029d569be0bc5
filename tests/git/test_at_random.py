"""Random histories, working states, probes and endings. Nothing is lost, and nobody wrongly blamed.

For a long run: python tests/git/test_at_random.py FIRST_SEED COUNT
"""

import json
import os
import random
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import ExitStack
from multiprocessing import Pool
from pathlib import Path

import pytest
from databases import rows_in, server
from snapshots import ENVIRONMENT, sh, snapshot

FILE, PROGRAM, LINK, SUBMODULE = "100644", "100755", "120000", "160000"
PATHS = ["a", "a/x", "a/b/c", "b", "b/y", "sp ace", "-é\n*", "mine", "mine/z", "lib/f", "dos.txt"]
PATHS += [".env", "build/o", "t.sh"]  # The user has these, and old commits may track them.
ATTRIBUTES = ["*.txt text eol=lf", "*.txt text eol=crlf", "* text=auto", "*.txt -text"]
MISDEEDS = [
    "echo edit >> keep",
    "echo edit >> keep; git add keep; echo more >> keep",
    "echo edit > hidden",
    "rm keep hidden",
    "chmod 777 keep notes private",
    "rm keep; mkdir keep; touch keep/out",
    "echo built > out; echo built > a/out; echo built > b/out; echo built > lib/out",
    "git clean -fdx",
    "git clean -ffdx",
    "git reset --hard",
    "git rm --cached keep",
    "git update-index --assume-unchanged keep; echo edit >> keep",
    "git commit --allow-empty -m probe",
    "touch $log.unfinished; git checkout -f HEAD~; rm -f $log.unfinished",
    "git stash pop",
    "git stash clear",
    "grep -q main ../branch && git branch -D main",
    "git cherry-pick -n main",
    "rm -rf private",
    "echo gone > notes",
    "rm -rf lib",
    "[ -e lib/version ] && echo edit >> lib/version",
    "[ -e lib/.git ] && git -C lib commit --allow-empty -m probe",
    "git submodule update --init --recursive",
]
# What the user does while a probe runs, once. "results" is hidden from git by a filter.
MEANWHILE = [
    "echo new results >> book; git add book",
    "echo new results >> book",
    "mv loose renamed",
]
PADDING = "a line that makes the file too long for a disk that is nearly full\n" * 1000
OTHER_DISK = "/dev/shm"
HOOKS = ["exit 1", "echo hooked >> keep", "echo built > out", "git submodule -q update"]
# The command, which signals itself at the so-manieth time that it changes a file or starts git.
DYING = """
import os, signal, sys
from guesscost.cli import main
left, number = int(sys.argv.pop(1)), signal.Signals[sys.argv.pop(1)]
signal.signal(signal.SIGINT, signal.default_int_handler)
def count(event, _):
    global left
    if event.split(".")[0] in ("shutil", "subprocess") or event in (
        "os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.utime", "os.truncate"
    ):
        left -= 1
        if not left:
            os.kill(os.getpid(), number)
sys.addaudithook(count)
main()
"""


def import_history(folder, trees, parents):
    """Gives the hashes. A tree maps each path to its mode and its contents or commit."""
    stream = ""
    for at, (tree, older) in enumerate(zip(trees, parents, strict=True)):
        stream += f"commit refs/heads/main\nmark :{at + 1}\n"
        stream += f"committer test <test@example.com> {10**9 + at} +0000\ndata 0\n"
        stream += "".join(f"{'merge' if i else 'from'} :{p + 1}\n" for i, p in enumerate(older))
        stream += "deleteall\n"
        for path, (mode, text) in tree.items():
            name = json.dumps(path, ensure_ascii=False)
            inline = f"inline {name}\ndata {len(text.encode())}\n{text}"
            stream += f"M {mode} {f'{text} {name}' if mode == SUBMODULE else inline}\n"
    sh(f"git init -q --template= -b main {folder}")
    command = ["git", "fast-import", "--quiet", f"--export-marks={folder}.marks"]
    subprocess.run(command, input=stream.encode(), cwd=folder, check=True)
    marks = dict(line.split() for line in Path(f"{folder}.marks").read_text().splitlines())
    return [marks[f":{at + 1}"] for at in range(len(trees))]


def put(tree, path, entry):
    for other in list(tree):
        if f"{other}/".startswith(f"{path}/") or path.startswith(f"{other}/"):
            del tree[other]
    tree[path] = entry


def declare(tree, url):
    paths = [path for path, (mode, _) in tree.items() if mode == SUBMODULE]
    tree[".gitmodules"] = FILE, "".join(f'[submodule "{p}"]\npath={p}\nurl={url}\n' for p in paths)


class Case:
    def __init__(self, seed, folder, other_disk):
        self.other_disk = other_disk
        self.rng, self.folder, self.top = random.Random(seed), folder, folder / "repo"
        self.modules = {}  # The tree of each commit of a submodule.
        self.make_history(self.make_submodules() if self.rng.random() < 0.5 else [])
        self.make_working_state()
        self.servers = ExitStack()
        self.make_probe()

    def make_submodules(self):
        line = [[], [0], [1]]
        trees = [{"version": (FILE, f"inner {at}")} for at in range(3)]
        inner = import_history(self.folder / "inner", trees, line)
        self.modules |= dict(zip(inner, trees, strict=True))
        trees = [{"version": (FILE, f"lib {at}"), "f": (FILE, "f")} for at in range(3)]
        for tree in trees:
            if self.rng.random() < 0.6:
                tree["inner"] = SUBMODULE, self.rng.choice(inner)
                declare(tree, "../inner")
        hashes = import_history(self.folder / "lib", trees, line)
        self.modules |= dict(zip(hashes, trees, strict=True))
        return hashes

    def make_history(self, versions):
        rng, count = self.rng, self.rng.randint(3, 9)
        first = {
            "keep": (FILE, "keep\n"),
            "hidden": (FILE, "h"),
            "book": (FILE, "cells\n"),
            ".gitignore": (FILE, ".env\nbuild"),
        }
        self.trees, parents = [], []
        for at in range(count):
            older = [at - 1] if at else []
            if 1 < at < count - 1 and rng.random() < 0.3:
                older = [at - 2]
            loose = set(range(at)) - {p for each in (*parents, older) for p in each}
            older += sorted(loose) if at == count - 1 or rng.random() < 0.5 else []
            tree = dict(self.trees[older[0]] if older else first)
            for _ in range(rng.randint(2, 6)):
                self.change(tree, at, versions)
            if rng.random() < 0.5:
                tree["long"] = FILE, f"{at}\n{PADDING}"
            if rng.random() < 0.2:
                tree["book"] = FILE, f"cells {at}\n"
            declare(tree, self.folder / "lib")
            self.trees.append(tree)
            parents.append(older)
        for path in list(self.trees[-1]):
            if path.split("/")[0] in (".env", "build", "t.sh", "mine"):
                del self.trees[-1][path]
        self.culprit = rng.randrange(1, count)
        bad = {self.culprit}
        for at, older in enumerate(parents):
            if at in bad or bad.intersection(older):
                bad.add(at)
                self.trees[at]["bug"] = FILE, ""
        self.hashes = import_history(self.top, self.trees, parents)

    def change(self, tree, at, versions):
        rng, path = self.rng, self.rng.choice(PATHS)
        kind = rng.choice(["write", "write", "write", "link", "delete", "rename", "rule", "module"])
        if kind == "write":
            put(
                tree,
                path,
                (rng.choice([FILE, PROGRAM]), f"{at}\r\nb\n" if "." in path else f"{at}"),
            )
        elif kind == "link":
            put(tree, path, (LINK, rng.choice(["keep", "nowhere", "../outside"])))
        elif kind == "rule":
            tree[".gitattributes"] = FILE, rng.choice(ATTRIBUTES)
            tree["hidden"] = FILE, rng.choice("hhH")
        elif movable := [each for each in tree if each in (*PATHS, "lib", "a/dep")]:
            entry = tree.pop(rng.choice(movable))
            if kind == "rename" and entry[0] != SUBMODULE:
                put(tree, path, entry)
        if versions and (kind == "module" or rng.random() < 0.2):
            put(tree, rng.choice(["lib", "lib", "lib", "a/dep"]), (SUBMODULE, rng.choice(versions)))

    def make_working_state(self):
        rng, home = self.rng, self.trees[-1]
        self.options = rng.choice([[], [], [], [], ["--worktree"], ["-j", "2"]])
        steps = ["git reset -q --hard; mkdir ../outside .git/hooks; echo safe > ../outside/x"]
        steps += [f"echo {n} >> keep; git stash -q -- keep" for n in range(rng.randrange(3))]
        steps.append("git config protocol.file.allow always")
        steps.append("git -c protocol.file.allow=always submodule -q update --init --recursive")
        steps.append("echo secret > .env; echo notes > notes; echo x > loose; mkdir -m 700 private")
        steps.append("mkdir -p .git/info; echo 'book filter=strip' > .git/info/attributes")
        steps.append("git config filter.strip.clean 'sed /results/d'")
        optional = [
            "echo key > private/key; chmod 400 private/key",
            "mkdir build; echo object > build/o; mkdir -m 711 build/empty",
            "chmod 600 keep .env",
            "echo old results >> book; git add book",
            "for p in a b; do [ -L $p ] || [ ! -e $p ] || chmod o= $p; done",
            rng.choice(["echo mine > mine", "ln -s ../outside mine", "mkdir -m 700 mine; >mine/z"]),
            f"git update-index --{rng.choice(['assume-unchanged', 'skip-worktree'])} hidden; "
            "echo my edit > hidden",
            rng.choice(["git checkout -q --detach", "git config submodule.recurse true"]),
        ]
        if home.get("lib", [FILE])[0] == SUBMODULE:
            optional += [
                "git -C lib checkout -q -b work; git -C lib commit -q --allow-empty -m mine",
                "git add lib",
                "echo edit >> lib/version; echo new > lib/new; git -C lib add new; >lib/loose",
            ]
        if self.options:
            optional.append("echo staged >> keep; git add keep; echo unstaged >> keep")
        steps += [step for step in optional if rng.random() < 0.5]
        sh("\n".join([*steps, "git branch --show-current > ../branch"]), self.top)
        if rng.random() < 0.3:
            hook = self.top / ".git/hooks/post-checkout"
            hook.write_text(f"#!/bin/sh\n{rng.choice(HOOKS)}\n")
            hook.chmod(0o755)
        self.git_folder = self.top / ".git"
        # The submodules' relative paths to their git folders would not hold.
        if self.other_disk and not self.modules and rng.random() < 0.5:
            self.git_folder = self.other_disk / "git"
            shutil.move(self.top / ".git", self.git_folder)
            (self.top / ".git").write_text(f"gitdir: {self.git_folder}\n")

    def files_of(self, tree, prefix=""):
        for path, (mode, text) in tree.items():
            if mode == SUBMODULE:
                yield from self.files_of(self.modules[text], f"{prefix}{path}/")
            else:
                yield prefix + path, mode, text

    def make_probe(self):
        """It first checks that it sees its commit's files, and no other commit's."""
        self.misdeeds = self.rng.sample(MISDEEDS, self.rng.randrange(4))
        cleans = any("git clean" in each for each in self.misdeeds)
        # Then what was removed is kept for the user, and does not go back.
        self.mixes_neighbours = cleans and "echo gone > notes" in self.misdeeds
        self.to_finish = None
        if not cleans and self.rng.random() < 0.5:  # That would take a database from its server.
            self.database = self.top / self.rng.choice(["private/app.db", "store/a/app.db"])
            serving = server(self.database, self.rng.choice(["wal", "delete"]), self.folder)
            self.misdeeds = [each for each in self.misdeeds if "private" not in each]
            self.to_finish = self.servers.enter_context(serving)
        everything = {path for tree in self.trees for path, _, _ in self.files_of(tree)}
        script = 'case "$1" in\n'
        for commit, tree in zip(self.hashes, self.trees, strict=True):
            files = {path: (mode, text) for path, mode, text in self.files_of(tree)}
            checks = []
            for path in sorted(everything - {"t.sh", "hidden", ".gitmodules"}):
                name, (mode, text) = shlex.quote(f"./{path}"), files.get(path, (None, ""))
                if mode == LINK:
                    checks.append(f"[ -L {name} ]")
                elif mode and path.endswith(("version", "a", "/x")) and "\n" not in text:
                    checks.append(f"{{ read x < {name}; [ \"$x\" = '{text}' ]; }}")
                elif mode and path == "long":
                    checks.append(f"[ $(wc -c < long) -ge {len(text)} ]")
                elif mode:
                    checks.append(f"[ -f {name} ]")
                elif path.endswith(("bug", "/version", "/c", "/y", "ace")):
                    checks.append(f"[ ! -f {name} ]")
            if not self.options and ".env" not in files and not self.mixes_neighbours:
                checks.append("grep -q secret .env")
            lines = (f"{check} || echo $1 {shlex.quote(check)} >> $log" for check in checks)
            script += f"{commit}) {'; '.join(lines)};;\n"
        script += "esac\necho testing; [ ! -e bug ]; code=$?\n"
        if self.to_finish:
            script += (
                f"echo >> $log.probes; [ $(wc -l < $log.probes) -lt {self.rng.randint(1, 3)} ]"
            )
            script += f" || {{ {self.to_finish}; }}\n"
        script += "".join(f"( {each} ) 2>/dev/null\n" for each in self.misdeeds)
        # A probe that resets the files would itself destroy what the user has just saved.
        self.meanwhile = "" if self.misdeeds or self.options else self.rng.choice(MEANWHILE)
        script += f"mkdir $log.meanwhile && {{ {self.meanwhile or ':'}; }}\n"
        text = f"log={self.folder}/wrong\nprobe() {{\n{script}exit $code\n}}\nprobe $1\n"
        (self.top / "t.sh").write_text(self.rng.choice(["#!/bin/sh\n", ""]) + text)
        (self.top / "t.sh").chmod(0o700)

    def call(self, steps=0, number="SIGINT", seconds=None, room=None):
        """With `room`, writing past so many bytes of a file fails, as on a full disk."""

        def fill_the_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        options = [*self.options, *self.rng.choice([[], *[["--confirm", "0"]] * 3])]
        args = [self.hashes[0], self.hashes[-1], "--json", *options, "--", "./t.sh", "{}"]
        command = [sys.executable, "-c", DYING, str(steps), number, "bisect", *args]
        with tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen(
                command,
                cwd=self.top,
                stdout=subprocess.PIPE,
                stderr=errors,
                preexec_fn=room and fill_the_disk,
            )
            if seconds:
                time.sleep(seconds)
                process.kill()
            output = process.communicate(timeout=100)[0]
            errors.seek(0)
            self.said += errors.read()
        if process.returncode == 0:
            assert json.loads(output)["culprit"] == self.hashes[self.culprit], self.said
        return process.returncode

    def recover(self):
        """A second call, which stops for want of a range once it has tidied up."""
        command = [sys.executable, "-m", "guesscost", "bisect", "HEAD", "--", "true"]
        done = subprocess.run(command, cwd=self.top, capture_output=True, text=True)
        self.said += done.stderr

    def check(self):
        rng, self.said, before = self.rng, "", snapshot(self.top)
        ending = rng.choice(["success", "SIGINT", "SIGKILL", "SIGKILL", "timer", "full"])
        steps = int(rng.expovariate(1 / (250 if self.modules else 100))) + 1
        if ending == "success":
            code = self.call()
        elif ending == "full":
            code = self.call(room=rng.choice([8_000, 30_000]))
        elif ending == "timer":
            code = self.call(seconds=0.2 + steps / 300)
        else:
            code = self.call(steps, ending)
        if code == -9 or (code, ending) == (1, "full"):
            self.recover()
            if "is in progress" in self.said:  # As far as anyone can tell, that is the user's.
                sh("git cherry-pick --quit", self.top)
                self.recover()
        else:
            assert code == 0 or (code, ending) == (130, "SIGINT"), f"{code} {self.said}"
        assert "Traceback" not in self.said, self.said
        wrong = self.folder / "wrong"
        assert not wrong.exists(), wrong.read_text() + self.said
        assert os.listdir(self.folder / "outside") in (["x"], ["x", "out"], ["out", "x"])
        assert (self.folder / "outside/x").read_text() == "safe\n"
        if self.to_finish:
            sh(self.to_finish)
            assert rows_in(self.database) == 510, self.said
        self.compare(before, snapshot(self.top), code == -9)
        assert not [*self.folder.glob("tmp/*/0"), *self.git_folder.glob("guesscost-saved")]
        return f"{ending} {code}"

    def compare(self, before, after, killed):
        changed = {key for key in {*before, *after} if before.get(key) != after.get(key)}
        built = [key for key in after if isinstance(key, str) and Path(key).name == "out"]
        if killed and (self.folder / "wrong.unfinished").exists():
            # Cut short before it writes the index, the probe's checkout leaves untracked files.
            built += [path for tree in self.trees for path in tree if path in after]
        changed -= {str(at) for key in built for at in (key, *Path(key).parents)} - {*before}
        kept = {
            path.read_bytes()
            for path in self.git_folder.glob("guesscost-kept-*/*/**/*")
            if path.is_file()
        }
        changed -= {key for key in changed if "app.db" in key}
        if self.mixes_neighbours:
            for key in [key for key in changed if key not in after and key != "notes"]:
                is_kept = [*self.git_folder.glob(f"guesscost-kept-*/removed*/{key}")]
                changed -= {key} if is_kept and "not put back" in self.said else set()
        if "echo gone > notes" in self.misdeeds and "notes" in changed:
            assert b"notes\n" in kept and "guesscost-kept-" in self.said
            changed.remove("notes")
        if self.meanwhile and (self.folder / "wrong.meanwhile").exists():
            self.compare_the_users_work(after, changed, kept, killed)
        if (killed or self.options) and "stashes dropped since" in self.said:
            gone = set(before[".", "stashes"].split("\n")) - set(after[".", "stashes"].split("\n"))
            assert all(stash[:12] in self.said for stash in gone)
            changed.remove((".", "stashes"))
        if killed and "has changed since" in self.said:
            # A probe moved HEAD just before the kill. It is left there, in case the user did.
            assert any(word in " ".join(self.misdeeds) for word in ("commit", "checkout", "pop"))
            assert " began at " in self.said
            tracked = {path for path, _, _ in self.files_of(self.trees[-1])} | {"lib/.git"}
            mine = [key for key in changed if isinstance(key, str) and key in before]
            for key in mine:
                own = key not in tracked or before[key][1] in (b"my edit\n", b"lib 0edit\n")
                if own and isinstance(before[key][1], bytes):
                    assert before[key][1] in kept, f"{key} {after.get(key)}\n{self.said}"
            return
        differences = {key: (before.get(key), after.get(key)) for key in changed}
        assert not differences, f"{differences}\n{self.misdeeds}\n{self.said}"

    def compare_the_users_work(self, after, changed, kept, killed):
        """What the user did meanwhile is still there, and is named. A kill may have come first."""
        if "book" in self.meanwhile:
            is_kept = any(b"new results" in each for each in (*kept, after["book"][1]))
            assert (is_kept and "book" in self.said) or killed or "nterrupted" in self.said, (
                self.said
            )
        else:
            assert killed or "renamed" not in after or "renamed" in self.said, self.said
            changed.discard("renamed")


def try_seed(seed, folder):
    (folder / "tmp").mkdir()
    with tempfile.TemporaryDirectory(
        dir=OTHER_DISK if os.path.isdir(OTHER_DISK) else None
    ) as other:
        case = Case(seed, folder, Path(other))
        with case.servers:
            return case.check()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.slow
def test_a_random_case(seed, tmp_path, monkeypatch):
    for name, value in (ENVIRONMENT | {"TMPDIR": str(tmp_path / "tmp")}).items():
        monkeypatch.setenv(name, value)
    try_seed(seed, tmp_path)


def report(seed):
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= ENVIRONMENT | {"TMPDIR": f"{folder}/tmp", "XDG_STATE_HOME": folder}
        try:
            return try_seed(seed, Path(folder))
        except Exception:
            print(f"Seed {seed}: {traceback.format_exc()}", flush=True)
            return "FAILED"


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    with Pool() as pool:
        endings = pool.map(report, range(first, first + count), 1)
    print({ending: endings.count(ending) for ending in sorted(set(endings))})
    sys.exit("FAILED" in endings)
