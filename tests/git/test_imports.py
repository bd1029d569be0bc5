"""In a worktree, Python imports the commit under test, however the project was installed."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from conftest import cli
from pythons import TEST, imported, install
from repositories import finds, shell, unharmed
from snapshots import sh

from guesscost.solvers import native

pytestmark = [pytest.mark.usefixtures("repository"), pytest.mark.posix, pytest.mark.slow]

QUICKLY = "c1", "--worktree", "--confirm", 0
# It knows each module of the checkout by its file, as the finders of several build back ends do.
FINDER = """import sys
from importlib.util import spec_from_file_location
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        files = {{"pkg": "__init__", "pkg.core": "core", "pkg.new": "new"}}
        if name in files:
            return spec_from_file_location(name, f"{}/{{files[name]}}.py")
sys.meta_path.insert({}, Finder)
"""


def by_path(site):
    (site / "pkg.pth").write_text(os.path.abspath("src"))


def by_first_finder(site, place=0):
    (site / "hook.py").write_text(FINDER.format(os.path.abspath("src/pkg"), place))
    (site / "hook.pth").write_text("import hook")


def by_last_finder(site):
    by_first_finder(site, 99)


def by_links(site):
    sh("mkdir -p build/links/pkg; ln -s $PWD/src/pkg/*.py build/links/pkg")
    (site / "pkg.pth").write_text(os.path.abspath("build/links"))


def by_a_linked_folder(site):
    (site / "pkg").symlink_to(os.path.abspath("src/pkg"))


WAYS = [by_path, by_first_finder, by_last_finder, by_links, by_a_linked_folder]


@pytest.mark.parametrize("way", WAYS)
def test_imports_are_moved_to_the_worktree(site, way):
    way(site)
    assert "was read" not in finds("c7", *QUICKLY, *TEST)


def test_the_finder_of_an_editable_install_is_no_copy_of_the_project(site):
    sh(install("2.0"))
    by_first_finder(site)
    with (site / "python_pkg-2.0.dist-info/RECORD").open("a") as record:
        record.write("hook.py,,\n")
    assert "was read" not in finds("c7", *QUICKLY, *TEST)


def test_so_are_those_by_pythonpath_and_by_the_probe_itself(site, monkeypatch):
    source = os.path.abspath("src")
    code = f"import sys; sys.path.insert(0, {source!r}); import t"
    finds("c7", *QUICKLY, "--", ".venv/bin/python", "-c", code)
    monkeypatch.setenv("PYTHONPATH", source)
    finds("c7", *QUICKLY, *TEST)


def test_a_launcher_that_does_not_show_its_python(site):
    by_path(site)
    Path(".venv/bin/run").write_text(f'#!/bin/sh\nexec {os.getcwd()}/.venv/bin/python "$@"')
    Path(".venv/bin/run").chmod(0o755)
    finds("c7", *QUICKLY, "--", ".venv/bin/run", "t.py")


@pytest.mark.parametrize("way", WAYS)
def test_a_module_that_the_commit_lacks_is_not_the_users(site, way):
    sh("touch src/pkg/new.py; git add .; git commit -qm New; git tag new")
    way(site)
    finds("new", *QUICKLY, "--fix", "--", ".venv/bin/python", "-c", "import pkg.new")


def test_a_generated_module_is_the_users_only_where_the_commit_has_none(site):
    sh("echo V = 1 > src/pkg/_version.py; git add -f src; git commit -qm Own; git tag own")
    sh("git rm -q src/pkg/_version.py; git commit -qm Gone; git tag gone")
    Path("src/pkg/_version.py").write_text("V = 2")
    by_path(site)
    code = "import pkg; exit(pkg._version.V == 2)"
    finds("gone", "own", "--worktree", "--confirm", 0, "--", ".venv/bin/python", "-c", code)


def test_a_finder_that_asks_all_the_others(site):
    by_path(site)
    ask = "next(filter(None, (x.find_spec(*args) for x in sys.meta_path if x is not cls)), None)"
    finder = f"class Finder:\n @classmethod\n def find_spec(cls, *args): return {ask}"
    (site / "asks.py").write_text(f"import sys\n{finder}\nsys.meta_path.insert(0, Finder)")
    (site / "asks.pth").write_text("import asks")
    finds("c7", *QUICKLY, *TEST)


def test_a_loose_untracked_module_and_a_vendored_package_may_be_imported(site):
    sh("git checkout -q c1; mkdir -p vendor/src/pkg; echo N = 0 > vendor/src/pkg/__init__.py")
    sh("git add vendor; git commit -qm Vendor; git tag vendored")
    sh("for n in 2 3; do git cherry-pick c$n; git tag v$n; done; touch src/settings.py")
    sh(f"cd vendor; {install('1.0', 'copy')}")
    (site / "own.pth").write_text(os.path.abspath("src"))
    code = "import pkg, settings; exit('3' in open('src/pkg/core.py').read())"
    finds("v3", "vendored", "--worktree", "--confirm", 0, "--", ".venv/bin/python", "-c", code)


def test_a_python_that_lives_in_the_checkout(site, monkeypatch):
    by_path(site)
    standard = Path("build/lib", Path(os.__file__).parent.name)
    standard.mkdir(parents=True)
    for path in Path(os.__file__).parent.iterdir():
        if path.name not in ("colorsys.py", "site-packages"):
            (standard / path.name).symlink_to(path)
    (standard / "colorsys.py").touch()
    variables = f"PYTHONHOME={os.path.abspath('build')}", f"{os.getcwd()}/.venv/bin/python"
    finds("c7", *QUICKLY, "--", "env", *variables, "-c", "import colorsys, t")


def test_the_environment_that_runs_is_not_mixed_with_the_worktrees_own(site):
    by_path(site)
    (site / "tool.py").write_text("import t")
    inner = site.relative_to(Path.cwd())
    setup = f"mkdir -p {inner}; echo 'exit(255)' > {inner}/tool.py"
    python = os.path.abspath(".venv/bin/python")
    finds("c7", *QUICKLY, "--setup", setup, "--", python, "-c", "import tool")


def test_a_namespace_package_lists_only_the_commits_modules(site):
    sh("mkdir src/space; touch src/space/old.py; git add .; git commit -qm Old; git tag old")
    sh("touch src/space/new.py; git add .; git commit -qm New; git tag new")
    by_path(site)
    code = "import space, pkgutil; exit(len(list(pkgutil.iter_modules(space.__path__))) > 1)"
    finds("new", "old", "--worktree", "--confirm", 0, "--", ".venv/bin/python", "-c", code)


def test_a_commit_without_the_package_is_skipped(site):
    by_path(site)
    probe = shell(f"{os.getcwd()}/.venv/bin/python -c 'import pkg' 2> /dev/null")
    assert "has no package pkg" in cli("bisect", "good", "d", "-j", 2, *probe, code=4).stderr


def test_the_users_own_sitecustomize_still_runs(site):
    by_path(site)
    (site / "sitecustomize.py").write_text("MARK = 1")
    code = "import sitecustomize; sitecustomize.MARK; import t"
    finds("c7", *QUICKLY, "--", ".venv/bin/python", "-c", code)


def test_a_copy_that_was_installed_from_the_checkout_stops_the_search(site):
    sh(install("2.0", "copy"))
    with unharmed():
        said = cli("bisect", *QUICKLY, *TEST, code=1).stderr
        assert "pkg/__init__.py, which was built from your checkout); give --setup" in said
        assert ": 7\n" in cli("resume", "--setup", install("1.0", "copy")).stdout


@pytest.mark.linux
def test_so_does_one_that_an_isolated_python_imports(site):
    sh(install("2.0", "copy"))
    probe = "--", ".venv/bin/python", "-I", "-B", "t.py"
    assert "which was built from your checkout" in cli("bisect", *QUICKLY, *probe, code=1).stderr
    finds("c7", *QUICKLY, "--setup", install("1.0", "copy"), *probe)


def test_an_empty_environment_in_place_of_the_users_is_no_ground_for_a_pass(site):
    tool = f"[ -e .v?nv ] || {sys.executable} -m venv --without-pip .v''env; .v?nv/bin/python -c ''"
    assert "--share .venv" in cli("bisect", *QUICKLY, *shell(tool), code=1).stderr


def test_an_environment_that_was_made_for_a_worktree_is_named(site):
    made = os.path.abspath("../made")
    probe = shell(f"{sys.executable} -m venv --without-pip {made}; {made}/bin/python -c ''")
    assert f"can be deleted: {made}" in cli("bisect", *QUICKLY, *probe, code=3).stderr


@pytest.fixture
def compiled(site, kernels):
    """A real compiled module, untracked in the checkout's package; and a probe that imports it."""
    shutil.copy(native.kernels.__file__, "src/pkg/kernels.so")
    by_path(site)
    return "--", ".venv/bin/python", "-c", "import pkg.kernels, t"


def test_a_compiled_module_of_the_checkout_stops_the_search_unless_shared(compiled):
    said = cli("bisect", *QUICKLY, *compiled, code=1).stderr
    assert "kernels.so, which was built" in said and "--share src/pkg/kernels.so" in said
    finds("c7", *QUICKLY, "--share", "src/pkg/kernels.so", *compiled)


def test_a_compiled_module_that_the_setup_builds_is_no_obstacle(compiled):
    finds("c7", *QUICKLY, "--setup", f"cp {native.kernels.__file__} src/pkg/kernels.so", *compiled)


def test_a_package_in_a_build_folder_is_the_worktrees_own_or_stops_the_search(site):
    build = "mkdir -p build; cp -r src/pkg build; touch build/pkg/_version.py"
    sh(build)
    (site / "pkg.pth").write_text(os.path.abspath("build"))
    assert "was built from your checkout" in cli("bisect", *QUICKLY, *TEST, code=1).stderr
    finds("c7", *QUICKLY, "--setup", build, *TEST)


def test_the_install_of_another_worktree_is_not_imported(site):
    setup = f"[ -e {site}/pkg.pth ] || echo $PWD/src > {site}/pkg.pth"
    finds("c7", "c1", "--confirm", 1, "--setup", setup, *TEST)


@pytest.mark.parametrize("options", [["-j", 2, "--confirm", 0], ["--confirm", 2]])
def test_worktrees_that_install_into_one_environment_take_turns(site, options):
    sh(install("2.0"))
    setup = f"flock {site.parent} {install('1.0', 'copy')}; sleep 0.3"
    assert "one runs at a time" in finds("c7", "c1", *options, "--setup", setup, *TEST)
    assert imported() == os.path.abspath("src/pkg/__init__.py")


def test_an_install_into_an_environment_that_nothing_named_is_named(site):
    sh("mv .venv ../other")
    Path("../run").write_text(f'exec {os.path.abspath("..")}/o*r/bin/python "$@"')
    Path("../run").chmod(0o755)
    run = os.path.abspath("../run")
    setup = f"{run} {os.path.abspath('../install.py')} 1.0 copy"
    assert "is left with an install" in finds("c7", *QUICKLY, "--setup", setup, "--", run, "t.py")


def test_an_environment_that_the_probe_uses_is_not_missing(site):
    by_path(site)
    (site / "tool.py").write_text("import pkg; pkg.N < 7 or print(\"missing 'tool'\"); import t")
    finds("c7", *QUICKLY, "--", ".venv/bin/python", "-c", "import tool")


@pytest.mark.parametrize("failure", ["$env/bin/python t.py", "echo Command not found: t; false"])
def test_a_tool_that_keeps_an_environment_for_each_folder(site, failure):
    by_path(site)
    own = f"[ $PWD = {os.getcwd()} ] && exec .venv/bin/python t.py"
    new = f"env=$PWD/../env; {sys.executable} -m venv --without-pip $env"
    run = f"[ ! -s t.py ] || ! {{ {failure}; }} 2>&1 | grep -i 'no module\\|not found'"
    Path("../tool").write_text(f"{own}; {new}; {run}")
    said = cli("bisect", *QUICKLY, "--", "sh", os.path.abspath("../tool"), code=1).stderr
    assert "install into each worktree" in said
    assert ": 7\n" in cli("resume", "--in-place").stdout


def test_a_script_that_sets_pythonpath_only_if_it_is_unset(site, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = os.path.abspath(".venv/bin/python")
    Path("../t.sh").write_text(
        f"export PYTHONPATH=${{PYTHONPATH:-src}}; {python} t.py 2> ../errors"
    )
    probe = shell(f"sh {os.path.abspath('../t.sh')} || ! tail -1 ../errors")
    said = cli("bisect", *QUICKLY, *probe, code=1).stderr
    assert "does not find your 'src/pkg'); set PYTHONPATH=src, or search with --in-place" in said
    monkeypatch.setenv("PYTHONPATH", "src")
    finds("c7", *QUICKLY, *probe)


def test_a_failure_in_an_old_empty_environment_or_after_a_setup_is_a_verdict(site):
    by_path(site)
    probe = shell(f"{os.getcwd()}/.venv/bin/python t.py || ! echo command not found")
    finds("c7", *QUICKLY, "--setup", "true", *probe)


def test_a_program_that_only_the_users_environment_has(site):
    Path(".venv/bin/runner").touch()
    probe = shell("echo Command not found: runner; exit 1")
    assert "--share .venv" in cli("bisect", "c1", "--worktree", *probe, code=1).stderr
