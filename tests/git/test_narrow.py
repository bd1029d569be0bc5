"""`narrow` among the hunks of a commit, or of the working tree."""

import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND, KILL, cli, document, wait_until
from repositories import history, is_home, shell, unharmed
from snapshots import sh

from guesscost.git.hunks import Hunks
from guesscost.git.repository import Repository

pytestmark = [pytest.mark.usefixtures("repository"), pytest.mark.posix]

QUICK = "--confirm", 0
HAS_NO_BUG = shell("! grep -q BUG code")


def commit(script):
    sh(f"{script}; git add -A; git commit -q --allow-empty -m change")


def hunks_of(skip=(), named=()):
    return Hunks(
        Repository.around(Path.cwd()), ("HEAD^", sh("git rev-parse HEAD")), ("a", "b"), skip, named
    )


@pytest.fixture
def edited():
    """Ten lines of `code` are changed, and line 70 has the bug."""
    commit("seq 100 > code")
    sh("sed -i.old 's/^70$/BUG/; s/0$/0x/' code; rm code.old")


@pytest.mark.slow
def test_bisect_names_narrow_which_takes_its_command(edited, tmp_path):
    commit("true")
    commit("echo more > more")
    with unharmed():
        assert "its 10 hunks did it: guesscost narrow" in cli("bisect", "d", *HAS_NO_BUG).stderr
        said = cli("narrow", "-o", tmp_path / "undo.diff").stdout
    assert "  code:70\n    - 70\n    + BUG\n" in said
    sh(f"git apply {tmp_path}/undo.diff")
    assert sh("git diff --numstat; sed -n 70p code") == "1\t1\tcode\n70"


def test_a_culprit_of_one_hunk_needs_no_narrowing():
    assert "narrow" not in cli("bisect", "good", *QUICK, *shell("test ! -e d")).stderr


def test_after_a_search_for_a_fix_it_finds_the_hunk_that_mended_it(edited):
    commit("true")
    cli("bisect", "HEAD~2", "--fix", *QUICK, *shell("grep -qs BUG code"))
    assert document("narrow")["items"] == ["code:70"]


@pytest.mark.slow
def test_after_a_regression_search_it_finds_the_hunk_that_slowed_it(edited):
    commit("true")
    benchmark = shell(
        "grep -q 10x code && echo parse: 2 ms || echo parse: 3 ms; "
        "grep -q BUG code && echo io: 9 ms || echo io: 5 ms"
    )
    cli("bisect", "HEAD~1", "--regression", *benchmark)
    said = cli("narrow").stdout
    assert "  code:70\n" in said and "'io' is then 5 ms" in said
    assert document("narrow", "--metric", "parse")["items"] == ["code:10"]


@pytest.mark.parametrize("options", [[], ["-j", 3], ["--setup", "cp code built"]])
@pytest.mark.slow
def test_uncommitted_work_is_searched_and_left_as_it_is(edited, options):
    sh("echo staged > a; git add a; echo later >> a; echo new > new; rm b")
    sh("echo ignored > .git/info/exclude; echo secret > ignored")
    test = f"test -e ne? && grep -q BUG {'built' if '--setup' in options else 'code'}"
    with unharmed():
        result = document("narrow", *options, *QUICK, "--all", *shell(f"! ({test})"))
    assert sorted([result["items"], *result["others"]]) == [["code:70"], ["new:0"]]


@pytest.mark.slow
@pytest.mark.parametrize("number", [KILL, signal.SIGINT])
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_search_that_is_cut_short_loses_nothing_and_goes_on(edited, number, is_committed):
    commit("true") if is_committed else None
    up, ends = Path("../up").resolve(), ["HEAD^", "HEAD"] * is_committed
    test = f"grep -q BUG code && exit 1; test -e {up} || {{ touch {up}; sleep 600; }}"
    with unharmed():
        command = [*COMMAND, "narrow", *ends, *shell(test)]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            wait_until(up.exists)
            process.send_signal(number)
        assert document("resume")["items"] == ["code:70"]


@pytest.mark.slow
def test_verdicts_are_not_taken_for_other_edits(edited):
    cli("narrow", "--max-probes", 4, *HAS_NO_BUG, code=4)
    sh("sed -i.old 's/BUG/70x/; s/^20x$/BUG/' code; rm code.old")
    assert document("resume", *QUICK)["items"] == ["code:20"]


def test_the_test_that_the_command_names_is_never_undone():
    commit("mkdir tests; echo true > tests/check.sh; seq 9 > code")
    sh("echo false > tests/check.sh; echo 10 >> code")
    result = cli("narrow", *QUICK, "--", "sh", "tests/check.sh", code=3)
    assert "The command names tests/check.sh, so that stays as it is." in result.stdout
    assert "so the cause may be in tests/check.sh" in result.stdout


def test_other_tests_are_undone_only_if_nothing_else_will_do(edited):
    sh("mkdir a_test; echo BUG > a_test/one")
    assert document("narrow", *QUICK, *shell("test $(grep -r BUG * | wc -l) -lt 2"))["items"] == [
        "code:70"
    ]


@pytest.mark.slow
def test_a_new_test_may_need_some_of_the_hunks(edited):
    old = "grep -q BUG code && echo FAILED t.py::old"
    new = "grep -q 10x code || echo FAILED t.py::new"
    result = document("narrow", "-j", 2, *QUICK, *shell(f"({old}; {new}) | grep . && exit 1; true"))
    assert result["items"] == ["code:70"]


def test_a_test_that_fails_at_both_ends_is_left_aside(edited):
    test = "echo FAILED t.py::locale; grep -q BUG code && echo FAILED t.py::bug; false"
    said = cli("narrow", *QUICK, *shell(test)).stdout
    assert "  code:70\n" in said and "failing at both ends: t.py::locale" in said


def test_a_command_that_always_fails_is_found_out(edited):
    result = document("narrow", *QUICK, "--", "false", code=3)
    assert result["items"] is None and len(result["probes"]) <= 5


def test_a_script_that_asserts_is_a_test_whatever_its_name():
    commit("echo 'n = 1' > lib.py; echo 'import lib; assert lib.n' > app.py")
    sh("echo 'n = 0' > lib.py; echo 'assert lib.n < 2' >> app.py")
    said = cli("narrow", *QUICK, "--", sys.executable, "-B", "app.py").stderr
    assert "The command names app.py" in said


@pytest.mark.slow
def test_the_hunk_at_fault_is_told_from_those_that_it_needs(edited):
    test = "grep -q BUG code && exit 1; ! grep -q 20x code || exit 2"
    said = cli("narrow", *QUICK, *shell(test)).stdout
    assert "2 of 10 hunks undone" in said and "The verdict turns on code:70;" in said


def test_a_skipped_path_is_never_undone(edited):
    sh("echo BUG > more")
    test = shell("test $(cat code mor? | grep -c BUG) -lt 2")
    assert document("narrow", *QUICK, "--skip", "code", *test)["items"] == ["more:0"]
    assert "is in no hunk" in cli("narrow", "--skip", "nothing", *test, code=2).stderr


def test_each_kind_of_change_is_an_item_that_can_be_undone_alone():
    link = "git update-index --add --cacheinfo 160000,$(git rev-parse {}),sub; mkdir -p sub"
    commit(
        f"seq 50 > moved; printf 'a\\0' > binary; ln -s a link; echo t > type; {link.format('a')}"
    )
    changes = (
        "git mv moved 'né w'; echo 51 >> 'né w'; printf 'b\\0' > binary; ln -sf b link; rm type"
    )
    commit(f"{changes}; ln -s a type; chmod +x a; rm b; echo other > new; {link.format('b')}")
    hunks = hunks_of()
    shown = [hunks.lines(1 << at)[0].strip() for at in range(len(hunks.items))]
    assert sorted(shown) == [
        "a: mode 100644 -> 100755",
        "b: deleted",
        "binary: binary changed",
        "link: link changed",
        "new: new file",
        "né w: renamed from moved",
        "né w:51",
        "sub: submodule changed",
        "type: type changed",
    ]
    trees = {sh(f"git rev-parse {hunks.commit(1 << at)}^{{tree}}") for at in range(len(shown))}
    assert len(trees) == len(shown) and not sh(f"git diff HEAD^ {hunks.commit(hunks.whole)}")


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("Cargo.lock", '[[package]]\nname = "{0}"\nversion = "{1}"\n\n#\n#\n#\nsum = "{0}{1}"\n'),
        (
            "package-lock.json",
            '    "{0}": {{\n      "version": "{1}",\n\n      "sum": "{1}"\n    }},\n',
        ),
        ("requirements.txt", "{0}=={1} \\\n    --hash={0}{1}\n"),
        ("go.sum", "{0} v{1} h1:\n{0} v{1}/go.mod h1:\n"),
    ],
)
def test_a_lock_file_is_cut_between_its_packages(name, entry):
    def locked(*versions):
        return "".join(entry.format(*each) for each in zip("abc", versions, strict=True))

    for version in 1, 2:
        Path(name).write_text(locked(version, version, version))
        commit("true")
    hunks = hunks_of()
    assert len(hunks.items) == 3
    assert not any("#" in line for line in hunks.lines(0b010))
    assert sh(f"git show {hunks.commit(0b010)}:{name}") == locked(2, 1, 2).strip()


@pytest.mark.parametrize("seeds", [4, pytest.param(60, marks=pytest.mark.slow)])
def test_a_patch_gives_its_mixture_and_all_hunks_give_the_old_files(seeds):
    pieces = [
        b"a\n",
        b"b\r\n",
        b"\n",
        b"\xff\n",
        b"@@ -1 +1 @@\n",
        b"index 1..2\n",
        b"\r",
        b"c",
        b"\x0c",
    ]
    for rng in map(random.Random, range(seeds)):
        for _ in "old", "new":
            for name in "one", 'odd "name"':
                Path(name).write_bytes(b"".join(rng.choices(pieces, k=rng.randint(0, 25))))
            commit("true")
        hunks = hunks_of()
        assert not sh(f"git diff --name-only HEAD^ {hunks.commit(hunks.whole)}")
        mixture = rng.randint(1, hunks.whole)
        Path("../patch").write_bytes(hunks.written(mixture).encode(errors="surrogateescape"))
        assert not sh(f"git apply ../patch; git diff --name-only {hunks.commit(mixture)}")


def test_hunks_that_share_a_new_name_are_undone_together_and_prose_comes_last():
    commit("seq 40 > a.py; seq 9 > b.py; seq 9 > A.md")
    sh("sed -i.old 's/^5$/def fresh(): 5/; s/^20$/20 + 1/' a.py; rm *.old")
    commit("echo 'fresh()' >> b.py; echo words >> A.md")
    hunks = hunks_of()
    assert hunks.items == ["a.py:5", "b.py:10", "a.py:20", "A.md:10"]
    assert (hunks.group_starts, hunks.likely) == (0b1101, 0b0111)


def test_the_files_of_the_search_itself_are_no_hunks(edited):
    options = "-o", "undo.diff", "--journal", "j.jsonl", *QUICK, *HAS_NO_BUG
    first = document("narrow", *options)
    assert document("narrow", *options)["probes"] == first["probes"]
    assert "of 10 hunks" in first["reason"]


def test_environments_and_very_large_files_are_no_hunks(edited):
    sh("mkdir -p env/lib; touch env/pyvenv.cfg env/lib/a.py")
    Path("data").write_bytes(bytes(2**24 + 1))
    result = cli("narrow", *QUICK, *HAS_NO_BUG)
    assert "1 of 10 hunks" in result.stdout and "left out data" in result.stderr


def test_uncommitted_work_is_never_mixed_in_place(edited):
    with unharmed():
        assert "commit your work" in cli("narrow", "--in-place", *HAS_NO_BUG, code=2).stderr


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
@pytest.mark.slow
def test_an_edit_that_git_overlooks_is_a_hunk(edited, flag):
    sh(f"git update-index {flag} code; echo more >> a")
    with unharmed():
        assert document("narrow", *QUICK, *HAS_NO_BUG)["items"] == ["code:70"]


def test_work_in_a_submodule_is_named_as_left_out():
    commit("git clone -q . sub; git -c protocol.file.allow=always submodule add -q ./sub sub")
    sh("git config protocol.file.allow always; echo BUG >> sub/a; echo more >> a")
    said = cli("narrow", "-q", *QUICK, *shell("! grep -q BUG sub/a"), code=3).stderr
    assert "left out the uncommitted work in sub" in said


def test_a_patch_never_replaces_other_work(edited):
    with unharmed():
        assert "is no patch" in cli("narrow", "-o", "code", *HAS_NO_BUG, code=2).stderr


def test_a_root_commit_has_no_hunks():
    root = sh("git rev-list --max-parents=0 HEAD")
    assert "has no parent" in cli("narrow", f"{root}^", root, "--", "true", code=2).stderr


def test_ends_with_the_same_files_are_refused():
    history(2, "true")
    assert "the same files" in cli("narrow", "c1", "c2", "--", "true", code=2).stderr
    assert is_home()
