"""Whatever happens, the user's checkout ends as it began, or a message says where each thing is."""

import json
import os
import subprocess
from pathlib import Path

import pexpect
import pytest
from conftest import COMMAND, cli
from repositories import ADD, finds, killed, unharmed
from snapshots import sh, snapshot

pytestmark = pytest.mark.usefixtures("repository")

NO_S2 = ("--", "test", "!", "-e", "s2")
# The user's own s1 is ignored, and stands where older commits track one.
OWN_S1 = "git rm -q s1; echo s1 > .gitignore; git add .; git commit -qm Ignore; echo mine > s1\n"
HIDDEN = "git update-index --assume-unchanged root; echo my edit > root\n"


def probe(script):
    return "--", "sh", "-c", f"{script}; ! [ -e s2 ]"


def hook(script):
    Path(".git/hooks/post-checkout").write_text(f"#!/bin/sh\n{script}\n")
    Path(".git/hooks/post-checkout").chmod(0o755)


def kept(pattern):
    return {path.read_text() for path in Path(".git").glob(f"guesscost-kept-*/{pattern}")}


@pytest.mark.parametrize("options", [["--worktree"], ["-j", 2]])
@pytest.mark.slow
def test_worktrees_leave_uncommitted_work_alone_even_in_a_hook(options):
    sh("echo staged >> a; git add a; echo unsaved >> a; echo notes > notes")
    top, index = os.getcwd(), Path(".git/index").read_bytes()
    env = os.environ | {"GIT_DIR": f"{top}/.git", "GIT_WORK_TREE": top, "PWD": top}
    env["GIT_INDEX_FILE"] = f"{top}/.git/index"
    Path("../try.py").write_text("import os; exit(os.path.exists(os.environ['PWD'] + '/s2'))")
    script = "git reset -q --hard; git clean -qfd; touch $(git rev-parse --git-path index.lock)"
    with unharmed():
        finds("s2", "good", *options, *probe(script), env=env)
        finds("s2", "good", *options, "--", COMMAND[0], f"{top}/../try.py", env=env)
    assert Path(".git/index").read_bytes() == index


@pytest.mark.slow
def test_a_git_folder_that_only_the_environment_names():
    sh("mv .git ../elsewhere")
    env = os.environ | {"GIT_DIR": "../elsewhere", "GIT_WORK_TREE": "."}
    done = cli("bisect", "good", "--", "sh", "-c", "cd /; ! git cat-file -e HEAD:s2", env=env)
    assert "Add s2" in done.stdout


@pytest.mark.parametrize("flag", ["assume-unchanged", "skip-worktree"])
@pytest.mark.slow
def test_a_hidden_edit_is_kept_and_seen(flag):
    sh(f"git update-index --{flag} root d good; echo my edit > root; echo mine > d; rm good")
    with unharmed():
        said = finds("s2", "good", *probe("grep -q my root || exit 127; echo probe >> a"))
    assert "hidden edit of d is left out" in said and kept("*/a") == {"a\nprobe\n"}


@pytest.mark.slow
def test_tracked_files_come_back_as_the_very_same_files_and_look_new():
    sh("echo 'd filter=strip' > .git/info/attributes; git config filter.strip.clean 'head -1'")
    sh("echo output of a notebook >> d; git add d; chmod 600 d; touch -t 200001010000 d; ln d ../d")
    sh("ln s2 ../s2")  # Git's copy of this one has the same bytes.
    with unharmed():
        finds("s2", "good", *NO_S2)
    assert Path("d").samefile("../d") and Path("d").stat().st_mtime > 10**9
    assert Path("s2").samefile("../s2")
    sh("git diff-files --quiet")


@pytest.mark.slow
def test_an_ignored_file_is_there_wherever_none_is_tracked():
    sh(OWN_S1)
    with unharmed():
        finds("d", "root", "--", "sh", "-c", "[ -s s1 ] && ! [ -e d ]")
        finds("a", "root", "--", "sh", "-c", "[ -s s1 ] && ! [ -e a ]")


@pytest.mark.parametrize("options", [[], ["--worktree"]])
@pytest.mark.parametrize("ignored", [False, True])
@pytest.mark.slow
def test_the_users_script_runs_where_old_commits_have_their_own(options, ignored):
    sh(ADD + "echo 'exit 1' > t.sh; git add t.sh; add e; add f; add g; git rm -q t.sh; add h")
    sh("echo '! [ -e g ]' > t.sh; chmod 700 t.sh")  # With no #!, it is run by sh.
    Path(".git/info/exclude").write_text("t.sh" * ignored)
    with unharmed():
        assert "yours is used" in finds("g", "d", *options, "--", "./t.sh")
        finds("g", "d", *options, "--", "sh", "-c", "true && ./t.sh")


@pytest.mark.parametrize(
    ("tracked", "mine"),
    [
        ("mkdir x; echo old > x/y", "echo mine > x"),
        ("mkdir x; echo old > x/y", "mkdir ../out; echo mine > ../out/y; ln -s ../out x"),
        ("echo old > x", "mkdir -m 700 x x/empty; echo mine > x/y; mkfifo x/pipe"),
        ("ln -s root x", "git init -q x; git -C x commit -q --allow-empty -m mine"),
        ("mkdir x; echo old > x/y", "mkdir x; echo mine > x/y; touch x/pyvenv.cfg"),
    ],
)
@pytest.mark.slow
def test_what_stands_in_a_checkouts_way_comes_back(tracked, mine):
    sh(f"{ADD}{tracked}; git add x; add e; add f; git rm -qr x; add g; {mine}")
    with unharmed(), unharmed("../out"):
        finds("f", "d", "--", "sh", "-c", "! [ -e f ]")
        finds("e", "d", "--", "sh", "-c", "! [ -e e ]")


@pytest.mark.slow
def test_a_file_that_always_looks_changed():
    sh(ADD + r"printf 'a\r\n' > dos; git add dos; add e; echo 'dos text' > .gitattributes")
    sh(ADD + "git add .gitattributes; add f; add g; add h; touch -t 200001010000 dos")
    assert sh("git status -s") == "M dos"
    with unharmed():
        assert "guesscost:" not in finds("g", "d", "--", "test", "!", "-e", "g")


@pytest.mark.slow
def test_a_sparse_checkout_stays_sparse():
    sh("git config core.sparseCheckout true; printf '/*\n!/a\n' > .git/info/sparse-checkout")
    sh("git read-tree -mu HEAD")
    with unharmed():
        finds("s2", "good", *probe("[ ! -e a ] || exit 127"))


@pytest.mark.slow
def test_the_folder_that_the_user_is_in_survives(monkeypatch):
    sh("mkdir new; echo x > new/x; git add new; git commit -qm New")
    monkeypatch.chdir("new")
    with unharmed(".."):
        finds("s2", "good", "--path", "../s2", "--", "test", "!", "-e", "../s2")
    assert os.listdir() == ["x"]


def test_what_a_probe_removes_or_overwrites():
    sh("echo '*.key' > .git/info/exclude; mkdir -m 700 keys; echo secret > keys/a.key")
    sh("mkdir own node_modules; echo notes > own/notes; echo log > own/log; touch node_modules/x")
    Path("data").write_bytes(b"")
    os.truncate("data", 2**27)  # Too large to copy.
    script = "[ -e keys/a.key ] || exit 127; git clean -qfdx -e own"
    script += "; echo more >> own/log; echo x > own/notes"
    said = finds("s2", "good", *probe(script))
    assert Path("keys/a.key").read_text() == "secret\n" and Path("keys").stat().st_mode == 0o40700
    assert Path("data").stat().st_size == 2**27 and "put back what was removed" in said
    assert kept("before/own/*") == {"notes\n"} and "notes changed during the search" in said
    assert "not backed up: node_modules\n" in said


@pytest.mark.slow
def test_stashes_and_the_branch_survive_a_probe():
    sh("for n in 1 2; do echo $n >> a; git stash -q; done")
    with unharmed():
        said = finds("s2", "good", *probe("git stash pop; git branch -D main"))
    assert "put back 2 stashes" in said and "put back the branch main" in said


@pytest.mark.slow
def test_a_branch_that_moved_is_named_and_never_reset():
    began = sh("git rev-parse --short=12 main")
    said = finds("s2", "good", *probe("git branch -f main b"))
    assert f"it began at {began}" in said
    assert sh("git branch --show-current; git describe --tags; git status -s") == "main\nb"


@pytest.mark.slow
def test_a_failing_hook_and_an_interrupt_while_tidying():
    sh(OWN_S1)
    hook(f"[ $2 != {sh('git rev-parse HEAD')} ] || kill -INT $(ps -o ppid= -p $PPID); exit 1")
    with unharmed():
        said = finds("s2", "good", "d", *NO_S2)
    assert said.count("hook failed") == 1


@pytest.mark.slow
def test_what_cannot_be_put_back_is_named_and_put_back_by_the_next_call():
    sh(OWN_S1)
    with unharmed():
        lock = probe("touch .git/index.lock; exit 255")
        said = cli("bisect", "a", "s2", *lock, code=1).stderr
        assert "you began at main" in said and "guesscost-saved" in said and "index.lock" in said
        assert Path(".git/guesscost-saved/moved/s1").read_text() == "mine\n"
        os.unlink(".git/index.lock")
        finds("s2", "good", "--no-checkout", "--", "sh", "-c", "! git cat-file -e {}:s2")


@pytest.mark.slow
def test_after_a_crash_a_rebase_is_left_alone():
    killed("good")
    sh("git checkout -q -f main; GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi m1")
    with unharmed():
        refusal = cli("bisect", "good", *NO_S2, code=2).stderr
    assert "rebase is in progress" in refusal and refusal.count("\n") == 1


@pytest.mark.parametrize("folder", [".", ".git", ".git/refs"])
@pytest.mark.parametrize("meanwhile", ["", "git checkout -q -f main"])
@pytest.mark.slow
def test_after_a_crash_the_next_call_puts_everything_back(folder, meanwhile):
    sh(OWN_S1 + HIDDEN)
    with unharmed():
        killed("a", "s2", first="echo edit >> a")
        sh(meanwhile)
        assert "cut short" in finds("s2", "good", *NO_S2, cwd=folder)


@pytest.mark.slow
def test_after_a_crash_a_user_who_has_moved_on_stays_there():
    sh(OWN_S1 + HIDDEN + "echo d edit > d; git update-index --skip-worktree d")
    killed("a", "s2")
    sh("git checkout -q -f other; echo new work > o1")
    said = cli("bisect", "root", "--in-place", *NO_S2, code=2).stderr
    assert "stays as it is; that search began at main" in said and "uncommitted" in said
    assert sh("git branch --show-current; cat o1 s1 root; ls") == (
        "other\nnew work\nmine\nmy edit\no1\nroot\ns1"
    )
    assert sh("git ls-files -v root") == "h root" and kept("before/*") == {"d edit\n"}


def test_after_a_crash_an_edit_of_a_file_that_was_set_aside_stays_in_place():
    killed("a", "s2")
    sh("git checkout -q -f main; echo new work > d")
    assert "stays as it is" in cli("bisect", "good", "--in-place", *NO_S2, code=2).stderr
    assert Path("d").read_text() == "new work\n"


@pytest.mark.slow
def test_after_a_crash_work_done_on_the_detached_head_is_kept():
    killed("good")
    sh("echo staged > root; git add root; echo unsaved > root")
    assert "guesscost-kept-" in finds("s2", "good", *NO_S2)
    assert kept("*/root") == {"staged\n", "unsaved\n"}


@pytest.mark.slow
def test_the_next_call_waits_for_the_probe_of_a_killed_search():
    with unharmed():
        killed("good", first="trap 'sleep 1; echo late > d; exit' TERM")
        finds("s2", "good", *NO_S2)
    assert kept("*/d") == {"late\n"}


@pytest.mark.slow
def test_a_copy_of_a_crashed_checkout_recovers_by_itself():
    sh(OWN_S1 + HIDDEN)
    before = snapshot()
    killed("a", "s2")
    sh("cp -a . ../copy")
    with unharmed():
        finds("s2", "good", *NO_S2, cwd="../copy")
    assert snapshot("../copy") == before


def crash_of_the_first_release():
    sh("mkdir -p .git/guesscost-aside/000000; mv s1 .git/guesscost-aside/000000")
    sh("git checkout -q s2")
    state = {"home": ["main"], "at": sh("git rev-parse main s2").split()}
    Path(".git/guesscost-bisect").write_text(json.dumps(state) + "\n")


@pytest.mark.slow
def test_a_crash_of_the_first_release_is_tidied_up():
    sh(OWN_S1)
    with unharmed():
        crash_of_the_first_release()
        finds("s2", "good", *NO_S2)
    assert not Path(".git/guesscost-aside").exists()


@pytest.mark.parametrize("since", ["checkout -qb mine", "checkout -q o1"])
@pytest.mark.slow
def test_after_a_crash_of_the_first_release_a_user_who_has_moved_on_stays_there(since):
    sh(OWN_S1)
    crash_of_the_first_release()
    where = sh(f"git {since}; git log -1 --format=%H%d")
    finds("s2", "good", "d", "--worktree", *NO_S2)
    assert sh("git log -1 --format=%H%d") == where


@pytest.mark.slow
def test_the_way_back_from_such_a_crash_overwrites_no_ignored_file():
    sh(OWN_S1)
    crash_of_the_first_release()
    sh("echo d >> .git/info/exclude; echo mine > d")
    assert "overwritten" in cli("bisect", "good", *NO_S2, code=1).stderr
    assert Path("d").read_text() == "mine\n"


@pytest.mark.slow
def test_a_lent_script_that_was_edited_is_not_deleted():
    sh(ADD + "echo 'echo : edited >> $0; exec test ! -e s2' > t.sh; git add t.sh; add e")
    with unharmed():
        finds("s2", "good", "d", "--", "sh", "t.sh")
    assert any(": edited\n" in text.splitlines(True) for text in kept("*/t.sh"))


@pytest.mark.slow
def test_the_way_to_a_branch_that_moved_overwrites_no_ignored_file():
    sh(ADD + "git checkout -qb later; add e; git checkout -q main")
    sh("echo e >> .git/info/exclude; echo mine > e")
    said = finds("s2", "good", "--", "sh", "-c", "git branch -f main later; ! [ -e s2 ]")
    assert "HEAD detached" in said and Path("e").read_text() == "mine\n"


@pytest.mark.slow
def test_a_bare_repository_and_a_linked_worktree():
    sh("git clone -q --bare . ../bare; git worktree add -q -b linked ../linked")
    assert "use --worktree" in cli("bisect", "good", *NO_S2, cwd="../bare", code=2).stderr
    finds("s2", "good", "--worktree", *NO_S2, cwd="../bare")
    with unharmed(), unharmed("../linked"):
        finds("s2", "good", *NO_S2, cwd="../linked")


@pytest.mark.slow
def test_a_cherry_pick_in_a_reftable_repository():
    if subprocess.run(["git", "refs", "migrate", "--ref-format=reftable"]).returncode:
        pytest.skip("needs git 2.46")
    sh("git cherry-pick a || true")
    assert "cherry-pick is in progress" in cli("bisect", "good", *NO_S2, code=2).stderr
    sh("git cherry-pick --abort; echo 1 >> a; git stash -q")
    with unharmed():
        finds("s2", "good", *probe("git stash clear"))


@pytest.mark.slow
def test_a_fetch_in_a_partial_clone_may_ask_for_a_passphrase():
    sh(ADD + "echo old > x; git add x; add e; git rm -q x; add f")
    sh("git config uploadpack.allowFilter true; git config uploadpack.allowAnySHA1InWant true")
    sh(f"git clone -q --filter=blob:none file://{os.getcwd()} ../partial")
    ask = "printf Passphrase: > /dev/tty && read word < /dev/tty && git-upload-pack"
    sh(f"git -C ../partial config remote.origin.uploadpack '{ask}'")
    args = [*COMMAND[1:], "bisect", "d", "--", "test", "!", "-e", "e"]
    assert (
        "git checkout failed"
        in cli(*args[2:], cwd="../partial", code=1, start_new_session=True).stderr
    )
    with unharmed("../partial"), pexpect.spawn(COMMAND[0], args, cwd="../partial") as terminal:
        while terminal.expect(["Passphrase:", "Add e"]) == 0:
            terminal.sendline("open")
        assert terminal.wait() == 0


@pytest.mark.slow
def test_by_hand_in_a_worktree_the_folder_is_shown():
    with unharmed():
        assert "is checked out in /" in finds("d", "m1", "--worktree", stdin="good\nbad\n")


@pytest.mark.slow
def test_a_worktree_gets_the_untracked_files_that_the_script_names():
    sh("echo NAME=s2 > .env; echo edit >> root")
    sh("echo '. ./.env && sh helper $NAME' > t.sh; echo '! [ -e $1 ] && ! ls n*' > helper; >notes")
    Path(".git/info/exclude").write_text(".env")
    with unharmed():
        said = finds("s2", "good", "--worktree", "--", "sh", "t.sh", "root")
    assert "root is tested with its own, and not with your changes" in said


@pytest.mark.slow
def test_a_script_that_the_build_makes_is_made_again():
    sh(ADD + "echo 'exit 0' > t.in; git add t.in; add e; echo 'exit 1' > t.in; git add .; add f")
    sh("echo t > .git/info/exclude; cp t.in t; touch -t 200001010000 t")
    build = "[ t -nt t.in ] || cp t.in t; sh t"
    finds("f", "e", "--worktree", "--", "sh", "-c", build)


@pytest.mark.slow
def test_a_patch_that_a_probe_fails_to_apply_does_not_stop_the_search():
    with unharmed():
        finds("s2", "good", *probe("git format-patch -1 --stdout | git am"))
    assert not Path(".git/rebase-apply").exists()


@pytest.mark.slow
def test_a_stash_that_the_user_pops_after_a_crash_is_only_named():
    sh("echo work >> a; git stash -q")
    killed("good", "--worktree")
    stash = sh("git rev-parse --short=12 stash; git stash pop -q")
    assert stash in finds("s2", "good", "--worktree", *NO_S2) and not sh("git stash list")
