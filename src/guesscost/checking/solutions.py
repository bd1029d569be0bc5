"""From a solution's file to a harness that is ready to run."""

import json
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from guesscost.checking.languages import LANGUAGES, NAMES, PYTHON, Job, Language
from guesscost.checking.outline import Definition, functions_in
from guesscost.errors import GuesscostError, InputError, LimitError, quoted
from guesscost.inputs.text_files import file_name, reading

LONGEST_SOURCE, LONGEST_BUILD, FIRST_LINES = 10**6, 120, 8
_OTHERS = ".go .rs .ts .cs .kt .swift .rb .php .scala .dart .out .exe .class .jar"
_AS_A_COMMAND = "test a program that takes n with -- COMMAND {}"


class CompileError(GuesscostError):
    """Its arguments are the compiler's first lines."""


class Source(NamedTuple):
    path: str
    text: str
    language: Language

    @property
    def control(self) -> "Source":
        """A solution in the same language that cannot fail."""
        return Source("control", self.language.control, self.language)


def read_source(path: str) -> Source:
    if Path(path).suffix.lower() in _OTHERS.split():
        names = ", ".join(language.name for language in LANGUAGES)
        raise InputError(f"only {names} are read from a file; {_AS_A_COMMAND}")
    with reading(path, is_source=True) as text:
        text = text.replace("\N{NO-BREAK SPACE}", " ")  # As copied from a web page.
        if len(text) > LONGEST_SOURCE:
            raise LimitError("it has over a million characters; give the solution alone")
    return Source(path, text, _language_of(path, text))


def build(source: Source, wanted: str | None, folder: Path) -> list[str]:
    """Write and build the harness for a solution, and return its command."""
    (path, text, language), function = source, Definition((), "")
    if language.heading:
        function = _pick(path, functions_in(text, re.compile(language.heading)), wanted)
    tools = [_tool(choices.split(), language) for choices in language.tools]
    errors = []
    for recipe in language.recipes(Job(path, text, wanted, function, tools, folder)):
        for name, content in recipe.files.items():
            (folder / name).write_text(content, encoding="utf-8", errors="replace")
        try:
            if recipe.build:
                _compile(recipe.build, folder, path)
            return recipe.run
        except CompileError as error:
            errors.append(error)
    raise errors[:2][-1]  # That with every header, as on LeetCode.


def require_what_it_needs(path: str, wanted: str | None, folder: Path) -> None:
    """After a harness has failed: it may have found no function to call, or lacked a library."""
    if (found := folder / "functions.json").exists():
        raise _unclear(path, json.loads(found.read_text()), wanted)
    if (folder / "lacks-lodash").exists():
        raise GuesscostError(
            f"{file_name(path)} uses lodash as _, which LeetCode supplies; "
            "run npm install lodash in its folder"
        )


def _language_of(path: str, text: str) -> Language:
    named = (each for each in LANGUAGES if Path(path).suffix.lower() in each.suffixes.split())
    alike = (each for each in LANGUAGES if re.search(each.telltale, text))
    return next(named, None) or next(alike, PYTHON)


def _pick(path: str, functions: list[Definition], wanted: str | None) -> Definition:
    """The one that has LeetCode's name, in `Solution` if there are several; or the only one."""
    names = [wanted.replace("::", ".")] if wanted else NAMES
    named = [x for x in functions if any(f".{x.full_name}".endswith(f".{n}") for n in names)]
    usual = [x for x in named if f".{x.full_name}".endswith(f".Solution.{x.name}")]
    choices = usual or named or ([] if wanted else functions)
    if len(choices) != 1:
        raise _unclear(path, [each.full_name for each in choices], wanted)
    return choices[0]


def _unclear(path: str, names: Sequence[str], wanted: str | None) -> InputError:
    if names:
        pick = f"pick one, as with --function {names[0]}"
        return InputError(f"{file_name(path)}: it has {' and '.join(names[:9])}; {pick}")
    if wanted:
        fault = f"it has no function {quoted(wanted)} of one number; check the name"
        return InputError(f"{file_name(path)}: {fault}")
    remedy = f"define getMoneyAmount(n), or {_AS_A_COMMAND}"
    return InputError(f"{file_name(path)}: it has no function of n; {remedy}")


def _tool(choices: list[str], language: Language) -> str:
    if found := next(filter(None, map(shutil.which, choices)), None):
        return found
    missing = " or ".join(choices)
    raise GuesscostError(
        f"{language.name} needs {missing}, which is not found; {language.how_to_get}"
    )


def _compile(args: list[str], folder: Path, path: str) -> None:
    try:
        done = subprocess.run(
            args, stdin=subprocess.DEVNULL, capture_output=True, timeout=LONGEST_BUILD
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = getattr(error, "strerror", f"it took over {LONGEST_BUILD} s")
        raise GuesscostError(f"cannot run {args[0]}: {cause}; try it by hand") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").replace(str(folder / "Solution.java"), path)
        lines = ["".join(filter(str.isprintable, x.expandtabs())) for x in said.splitlines()]
        first = next((at for at, line in enumerate(lines) if "error" in line.lower()), 0)
        raise CompileError(*(line[:200] for line in lines[first : first + FIRST_LINES]))
