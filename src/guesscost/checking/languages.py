"""The languages that `check` reads: how to find a solution's function, and to build its harness."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from guesscost.checking.outline import Definition
from guesscost.system import system

NAMES = ["getMoneyAmount", "get_money_amount"]
HARNESSES = Path(__file__).with_name("harnesses")


class Job(NamedTuple):
    path: str
    text: str
    wanted: str | None  # The function that the user picked.
    function: Definition  # The one to call, unless the harness finds it.
    tools: list[str]
    folder: Path


class Recipe(NamedTuple):
    files: dict[str, str]
    build: list[str]
    run: list[str]  # To which FILE FIRST STEP LAST are added.


class Language(NamedTuple):
    name: str
    suffixes: str
    telltale: str  # For a file with none of the suffixes.
    tools: list[str]  # Each lists the programs that will do, the best first.
    how_to_get: str
    heading: str | None  # Of a function of one number. None if the harness finds those.
    recipes: Callable[[Job], list[Recipe]]  # The first that builds is taken.
    control: str  # A function of n that gives 0, to see whether the tools work at all.


def _python(job: Job) -> list[Recipe]:
    facts = {"path": job.path, "text": job.text, "may_guess": not job.wanted}
    text = json.dumps(facts | {"names": [job.wanted] if job.wanted else NAMES})
    # Without UTF-8 mode, printing a character that Windows' code page lacks would be a crash.
    run = [sys.executable, "-BP", "-Xutf8", str(HARNESSES / "python.py")]
    return [Recipe({"job.json": text}, [], run)]


def _c(job: Job) -> list[Recipe]:
    preludes = [_includes(f"{name}.h" for name in each.split()) for each in _C_HEADERS]
    return [_native(job, "c", prelude, job.function.name, []) for prelude in preludes]


def _cpp(job: Job) -> list[Recipe]:
    """LeetCode's editor includes every header and opens std. That is slow: a few are tried first.

    A whole program may have names of its own that std has too, so last it is taken as it stands.
    """
    few, every = (_includes(each.split()) for each in _CPP_HEADERS)
    opened = "using namespace std;\n"
    if not re.search(r"\bmain\s*\(", job.text):  # Only main may lack its return.
        opened += '#pragma GCC diagnostic error "-Wreturn-type"\n'
    scopes, name = "::".join(name for _, name in job.function.scopes), job.function.name
    is_method = job.function.scopes and job.function.scopes[-1][0] != "namespace"
    call = (
        f"(new {scopes}())->{name}"
        if is_method and not job.function.is_static
        else f"{scopes}::{name}"
    )
    flags = ["-std=gnu++2a", "-fno-access-control", "-D_GLIBCXX_ASSERTIONS"]
    preludes = [few + opened, every + opened, *([""] if "#include" in job.text else [])]
    return [_native(job, "cpp", prelude, call, flags) for prelude in preludes]


# For each, the usual few; and then all of the standard's, but those that only rename keywords.
_C_HEADERS = (
    "assert ctype float limits math stdbool stddef string",
    """assert ctype errno fenv float inttypes limits locale math setjmp stdalign stdarg stdatomic
    stdbool stddef string threads time uchar wchar wctype""",
)
_CPP_HEADERS = (
    "algorithm climits cmath cstring utility vector",
    """algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv
    chrono cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp
    csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cuchar cwchar cwctype deque
    exception filesystem format forward_list fstream functional future initializer_list iomanip ios
    iosfwd iostream istream iterator latch limits list locale map memory memory_resource mutex new
    numbers numeric optional ostream queue random ranges ratio regex scoped_allocator semaphore set
    shared_mutex source_location span sstream stack stdexcept stop_token streambuf string
    string_view syncstream system_error thread tuple type_traits typeindex typeinfo unordered_map
    unordered_set utility valarray variant vector version""",
)


def _includes(headers: Iterable[str]) -> str:
    return "".join(f"#if __has_include(<{x}>)\n#include <{x}>\n#endif\n" for x in headers)


def _native(job: Job, suffix: str, prelude: str, call: str, flags: list[str]) -> Recipe:
    """A tail call stays a call, so that endless recursion overflows and does not loop."""
    source = (HARNESSES / "native.inc").read_text() + prelude
    source += f'#line 1 {json.dumps(job.path, ensure_ascii=False)}\n{job.text}\n\n#line 1 "check"\n'
    source += "static guesscost_answer guesscost_call(guesscost_size guesscost_n) "
    source += f"{{ return {call}(guesscost_n); }}\n"
    name, program = f"solution.{suffix}", str(job.folder / "solution.exe")
    flags = ["-O1", "-fno-optimize-sibling-calls", "-iquote", str(Path(job.path).parent), *flags]
    build = [*job.tools, str(job.folder / name), "-o", program, *flags, *system.LINK_FLAGS]
    return Recipe({name: source}, build, [program])


def _java(job: Job) -> list[Recipe]:
    """Lines keep their numbers. With no package and no public class, any file name will do."""
    text = re.sub(r"(?m)^[ \t]*package [\w. ]+;", "", job.text)
    text = re.sub(r"\bpublic (?=\s*(\w+\s+)?(class|interface|enum|record)\s)", "", text)
    packages = "util util.function util.stream io math"
    imports = "".join(f"import java.{name}.*; " for name in packages.split())
    owner = "$".join(name for _, name in job.function.scopes)
    if not owner:
        own = re.findall(pattern := r"(?m)^[ \t]*import [\w.* ]+;", text)
        text, owner = f"{''.join(own)}class Solution {{ {re.sub(pattern, '', text)}\n}}", "Solution"
    name, (javac, java) = "Solution.java", job.tools
    sources = [str(job.folder / name), str(HARNESSES / "GuesscostHarness.java")]
    # No collector is chosen, as that would clash with one in the user's JAVA_TOOL_OPTIONS.
    quick = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]
    build = [javac, *(f"-J{x}" for x in quick), "-encoding", "UTF-8", "-proc:none", "-nowarn"]
    run = [java, *quick, "-Xmx700m", "-Xss32m", "-cp", str(job.folder), "GuesscostHarness"]
    build += ["-cp", str(job.folder), "-d", str(job.folder), *sources]
    return [Recipe({name: imports + text}, build, [*run, owner, job.function.name])]


def _javascript(job: Job) -> list[Recipe]:
    text = re.sub(r"(?m)^#!.*|^[ \t]*export (\{.*\};?|default )?", "", job.text)
    function = job.function
    call = function.name
    if function.scopes:
        owner = function.scopes[-1][1]
        call = f"(n => {owner if function.is_static else f'new {owner}()'}.{call}(n))"
    facts = json.dumps({"path": job.path, "text": text, "call": call})
    run = [*job.tools, "--max-old-space-size=700", str(HARNESSES / "node.cjs")]
    return [Recipe({"job.json": facts}, [], run)]


_WHOLE = r"(?:const |final )?(?:(?:unsigned|long|short|int|[\w:]+_t|ll|LL|Integer|Long|auto) ?)+"
_TYPED = rf"\b(?<!void )(?!main\b)(\w+) ?\( ?{_WHOLE}&? ?\w+ ?(?:,[^()=]*=[^()]*)?\)[\w ,>:-]*\{{$"
_ONE = r"\( ?\w+ ?(?:(?:, ?\w+ ?)?=.*?)?\)"
_UNTYPED = (
    rf"\bfunction (\w+) ?{_ONE}|\b(\w+) ?= ?(?:function ?\w* ?{_ONE}|(?:{_ONE}|\w+) ?=>)"
    rf"|^(?:static )?(?!(?:if|for|while|switch|catch|constructor|function)\b)(\w+) ?{_ONE} ?\{{$"
)

_ZERO = "int f(int n) { return 0; }"
PYTHON = Language(
    "Python",
    ".py",
    r"\bdef \w+\(|\blambda\b",
    [],
    "install Python again",
    None,
    _python,
    "def f(n): return 0",
)
LANGUAGES = [
    PYTHON,
    Language(
        "C++",
        ".cpp .cc .cxx .c++ .hpp .h",
        "public:|#include",
        ["g++ clang++"],
        system.TO_GET_A_COMPILER.format("g++"),
        _TYPED,
        _cpp,
        _ZERO,
    ),
    Language(
        "C",
        ".c",
        r"\bmalloc\(",
        ["gcc clang cc"],
        system.TO_GET_A_COMPILER.format("gcc"),
        _TYPED,
        _c,
        _ZERO,
    ),
    Language(
        "Java",
        ".java",
        r"\bpublic \w",
        ["javac", "java"],
        "install a JDK, such as Debian's default-jdk or Temurin",
        _TYPED,
        _java,
        _ZERO,
    ),
    Language(
        "JavaScript",
        ".js .mjs .cjs",
        r"\bfunction\b|=>",
        ["node nodejs"],
        "install Node.js",
        _UNTYPED,
        _javascript,
        "function f(n) { return 0 }",
    ),
]
