"""The manual's examples run, and its tables and links are current."""

import doctest
import importlib
import os
import pkgutil
import re
import runpy
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from conftest import ROOT

import guesscost
from guesscost.api.results import CommitResult
from guesscost.cli import COMMANDS

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
}
NOT_IMPORTED = ("__main__", ".windows", ".job_objects")
MODULES = [module.name for module in pkgutil.walk_packages(guesscost.__path__, "guesscost.")]


def blocks(text, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.S))


def pages_with(language):
    pages = sorted(path for path, text in PAGES.items() if blocks(text, language))
    return pytest.mark.parametrize("page", pages, ids=lambda path: path.name)


@pytest.mark.linux
@pages_with("console")
@pytest.mark.slow
def test_commands(page):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"(?m)^\$ ", blocks(PAGES[page], "console"))[1:]:
        line, _, expected = example.partition("\n")
        done = subprocess.run(f"{line} 2>&1", shell=True, env=env, stdout=subprocess.PIPE)
        output = done.stdout.decode()
        pattern = re.escape(expected).replace(re.escape("...\n"), r"(.*\n)*?")
        assert re.fullmatch(pattern.replace(re.escape("..."), ".*"), output), f"{line}\n{output}"


@pages_with("pycon")
def test_python(page):
    examples = doctest.DocTestParser().get_doctest(blocks(PAGES[page], "pycon"), {}, "", None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_recurrence_is_the_game_that_we_solve():
    names = {}
    exec(blocks(PAGES[ROOT / "docs" / "internals" / "algorithm.md"], "python"), names)
    assert [names["cost"](1, n + 1) for n in range(1, 41)] == list(guesscost.min_costs(40))


def test_docstrings():
    names = ["guesscost", *(name for name in MODULES if not name.endswith(NOT_IMPORTED))]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 20
    assert not any(result.failed for result in results)


def test_links():
    for page, text in PAGES.items():
        prose = re.sub(r"(?s)```.*?```", "", text)
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), (page, name)
            if anchor:
                assert f"#-{anchor}\n" in PAGES[target.resolve()].lower().replace(" ", "-"), (
                    page,
                    anchor,
                )


def test_the_guide_to_the_code_names_files_that_exist():
    names = re.findall(r"`([\w/]+/(?:\w+\.py)?)`", PAGES[ROOT / "docs" / "internals" / "code.md"])
    assert len(names) > 20
    for name in names:
        assert any(ROOT.glob(name)) or any((ROOT / "src").glob(f"**/{name}")), name


def test_every_flag_and_public_name_is_in_the_reference():
    manual = PAGES[ROOT / "docs" / "reference.md"]
    commands = [getattr(importlib.import_module(f"guesscost.cli.{n}"), n) for n in COMMANDS]
    flags = {flag for each in commands for p in each.params for flag in p.opts if "-" in flag}
    documented = set(re.findall(r"`([-\w]+)", manual))
    assert {*flags, *guesscost.__all__} - documented == set()


def test_every_key_of_a_result_is_in_the_reference():
    reference = PAGES[ROOT / "docs" / "reference.md"]
    assert [x.name for x in fields(CommitResult) if f"`{x.name}`" not in reference] == []


def test_the_savings_table_is_current(kernels):
    savings = runpy.run_path(str(ROOT / "benchmarks" / "savings.py"))
    assert savings["table"]() in PAGES[savings["PAGE"]]
