"""`check` on each language, with its real compiler. CI installs them all."""

import os
import random
import re
import shutil
import sys
from pathlib import Path

import pytest
from conftest import WINDOWS, cli

from guesscost import GuesscostError, InputError
from guesscost.api.solution_check import check_file
from guesscost.checking.findings_text import check_document, check_lines
from guesscost.checking.languages import LANGUAGES
from guesscost.checking.outline import functions_in

TOOLS = {".py": sys.executable, ".c": "gcc", ".cpp": "g++", ".java": "javac", ".js": "node"}
# The same in every language with braces. Its table must start out as zeros.
TABLE = """
    for (int hi = 2; hi <= n; hi++) for (int lo = hi - 1; lo > 0; lo--) {
        if (t[lo][hi] != 0) return -1; // } is no brace here, nor is "
        t[lo][hi] = MOST;
        for (int x = lo; x < hi; x++) {
            int c = x + (t[lo][x - 1] > t[x + 1][hi] ? t[lo][x - 1] : t[x + 1][hi]);
            if (c < t[lo][hi]) t[lo][hi] = c;
        }
    }
    return t[1][n];
"""
IN_C, IN_JAVA = (TABLE.replace("MOST", most) for most in ("INT_MAX", "Integer.MAX_VALUE"))
IN_JS = TABLE.replace("MOST", "Infinity").replace("int ", "let ")
ZEROS = "Array.from({length: 50}, () => Array(50).fill(0))"
IN_PYTHON = "min((x + max(C(lo, x - 1), C(x + 1, hi)) for x in range(lo, hi)), default=0)"

RIGHT = {
    "paste.cpp": "class Solution { int t[2000][2000]; map<int, string> unused;\npublic:\n"
    "int twice(int n) { return 2 * n; }\n"
    f'int getMoneyAmount(int n) {{ cout << "hi"; {IN_C} }} }};',
    "program.cc": "#include <iostream>\n#define int long long\nint count, t[50][50];\n"
    f"namespace game {{ int cost(int n, int unused = 0) {{ {IN_C} }} }}\n"
    "void show(int n) {}\nsigned main() { int n = 10; std::cout << game::cost(n); }",
    "paste.c": f"static int t[50][50];\nint getMoneyAmount(int n) {{ {IN_C} }}",
    "paste.txt": "class Solution {\npublic:\n"
    f"int t[50][50]; int getMoneyAmount(int n) {{ {IN_C} }} }};",
    "my game.java": "package a.b;\npublic final class Game { static int[][] t = new int[50][50];\n"
    f"List<Integer> unused; private static int cost(int n) {{ {IN_JAVA} }}\n"
    "public static void main(String[] args) { System.out.println(cost(10)); } }",
    "nested.java": "public class Outer { class Solution { int[][] t = new int[50][50];\n"
    f"public long getMoneyAmount(int n) {{ {IN_JAVA} }} }} }}",
    "method.java": "import java.time.*;\nint[][] t = new int[50][50];\n"
    f"public int getMoneyAmount(int n) {{ {IN_JAVA} }}",
    "paste.js": f"t = globalThis.t ?? {ZEROS};\nvar getMoneyAmount = function(n) {{ {IN_JS} }};\n"
    "console.log(`{`); module.exports = getMoneyAmount;",
    "program.mjs": f"const t = {ZEROS}\nexport const cost = n => {{ {IN_JS} }}\n"
    "const n = Number(require('fs').readFileSync(0, 'utf8'))",
    "class.js": f"class Solution {{ t = {ZEROS}; best(n) {{ const t = this.t; {IN_JS} }} }}",
    "names.py": "seen = []\ndef deep(k): return k and deep(k - 1)\ndeep = cache(deep)\n"
    f"@cache\ndef C(lo, hi): return {IN_PYTHON}\ndef getMoneyAmount(n):\n    seen.append(n)\n"
    "    return reduce(min, deepcopy([C(1, n), maxsize])) * len(seen) + deep(2000)",
    "method.py": "def getMoneyAmount(self, n: int) -> int:\n        return self.C(1, n)\n\n"
    f"    @cache\n    def C(self, lo, hi):\n        C = self.C\n        return {IN_PYTHON}",
    "flush.py": "import math\ndef best(self, n): return self.C(1, n)\n"
    f"@cache\ndef C(self, lo, hi):\n    C = self.C\n    return {IN_PYTHON}",
    "program.py": f"@cache\ndef C(lo, hi): return {IN_PYTHON}\nn = int(input())\n"
    "class Game:\n    def best(self, n): return C(1, n)\nprint(Game().best(n))",
}


def checked(name, text, up_to=20, seconds=60, function=None):
    tool = TOOLS.get(Path(name).suffix, "node" if "js" in name else "g++")
    if not shutil.which(tool):
        assert not os.environ.get("GUESSCOST_NEEDS_ALL"), f"{tool} is missing"
        pytest.skip(f"needs {tool}")
    Path(name).write_text(text)
    found = check_file(name, up_to, seconds, function)
    return check_document(found), "\n".join(check_lines(found, seconds, str))


@pytest.mark.parametrize("name", RIGHT)
@pytest.mark.slow
def test_right_solutions_get_a_fresh_state_for_each_n(name):
    result, said = checked(name, RIGHT[name])
    assert (result["status"], result["got"]) == ("right", 49), said
    assert ("printed was ignored" in said) == (name in ("paste.cpp", "paste.js"))


def faulty(suffix, fault):
    """It is right until n = 3."""
    if suffix == ".py":
        return f"def f(n):\n    if n < 3: return n - 1\n    {fault}"
    heading = "function f(n)" if suffix == ".js" else "int f(int n)"
    return f"{heading} {{\nif (n < 3) return n - 1;\n{fault}\n}}"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("suffix", "fault", "cause", "words"),
    [
        (".c", "return n +;", "compile", "f.c:3:"),
        (".cpp", "if (n) return 1;", "compile", "return-type"),
        (".java", "return m;", "compile", "f.java:3: error"),
        (".js", "return n +;", "crash", "line 3: SyntaxError"),
        (".c", "return *(volatile int *)0;", "crash", "0xC0000005" if WINDOWS else "SIGSEGV"),
        (".cpp", "return vector<int>(n)[n];", "index", "n + 2 rows"),
        (".java", "return new ArrayList<Integer>().get(n);", "index", "line 3: java.lang.Index"),
        (".js", "return [][n][n];", "index", "line 3: TypeError"),
        *((x, "return f(n + 1);", "recursion", "shrink") for x in (".c", ".cpp", ".java", ".js")),
        *((x, "for (;;) {}", "timeout", "never ends") for x in (".c", ".java", ".js")),
        (".py", "while True: print('x' * 9999)", "timeout", "also prints"),
        (".py", "[b'x' * 10**6 * n for _ in count()]", "memory", "keep adding"),
        (".cpp", "list<string> a; for (;;) a.emplace_back(1e6, 'x');", "memory", "keep adding"),
        (
            ".java",
            "var a = new Stack<long[]>(); for (;;) a.add(new long[99999]);",
            "memory",
            "keep",
        ),
        (".js", "for (const a = []; ; ) a.push(Array(1e6).fill(n));", "memory", "keep adding"),
        (".c", "exit(0);", "no_answer", "must return"),
        (".java", "System.exit(0); return 0;", "no_answer", "must return"),
        (".js", "console.log(2)", None, "prints, but returns nothing"),
        (".py", "print(2)", None, "prints, but returns nothing"),
    ],
)
def test_each_fault_gets_its_own_message(suffix, fault, cause, words):
    seconds = 3 if cause == "timeout" else 60
    result, said = checked(f"f{suffix}", faulty(suffix, fault), up_to=3, seconds=seconds)
    assert result["cause"] == cause and words in said, said
    assert result["n"] == (1 if cause == "compile" or "Syntax" in words else 3)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", "int one(int n) { return 1; }\nlong two(const int n)\n{ return 2; }"),
        ("a.js", "const one = (n) => 1\nfunction two(n) { return 2 }"),
        ("a.py", "one = lambda n: 1\ndef two(n): return 2"),
    ],
)
def test_of_several_functions_the_user_picks(name, text):
    with pytest.raises(InputError, match="it has one and two; pick one, as with --function one"):
        checked(name, text)
    assert checked(name, text, up_to=1, function="two")[0]["got"] == 2


@pytest.mark.parametrize(
    ("name", "remedy"), [("paste.cpp", "MinGW" if WINDOWS else "g++"), ("method.java", "a JDK")]
)
def test_a_missing_compiler_is_named(name, remedy):
    Path(name).write_text(RIGHT[name])
    (line,) = cli("check", name, env=os.environ | {"PATH": "/nowhere"}, code=1).stderr.splitlines()
    assert f"not found; install {remedy}" in line


@pytest.mark.slow
@pytest.mark.parametrize("use", ["span<int> s;", "optional<int> o;", "mt19937 r; ostringstream o;"])
def test_every_standard_header_is_supplied(use):
    result, said = checked("a.cpp", f"int f(int n) {{ {use} return n - 1; }}", up_to=3)
    assert result["status"] == "right", said


@pytest.mark.slow
def test_a_choice_of_javas_collector_is_no_fault(monkeypatch):
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
    assert checked("method.java", RIGHT["method.java"], up_to=3)[0]["status"] == "right"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "setting", "said"),
    [("method.java", "JAVA_TOOL_OPTIONS", "a JDK"), ("paste.js", "NODE_OPTIONS", "nonsense")],
)
def test_a_setting_that_breaks_the_tools_is_not_the_solutions_fault(
    monkeypatch, name, setting, said
):
    monkeypatch.setenv(setting, "--nonsense")
    with pytest.raises(GuesscostError, match=f"fail even on an empty solution.*{said}"):
        checked(name, RIGHT[name])


@pytest.mark.sh
def test_a_stub_in_place_of_the_compiler(monkeypatch):
    stub = Path("bin/javac").resolve()
    stub.parent.mkdir()
    stub.write_text("#!/bin/sh\necho Unable to locate a Java Runtime. >&2; exit 1")
    stub.chmod(0o755)
    monkeypatch.setenv("PATH", str(stub.parent), prepend=os.pathsep)
    with pytest.raises(GuesscostError, match=r"Unable to locate.*install a JDK"):
        checked("method.java", RIGHT["method.java"])


def test_lodash_is_supplied_if_it_is_installed():
    text = "const f = (n) => _.min([n - 1, n])"
    with pytest.raises(GuesscostError, match="run npm install lodash"):
        checked("a.js", text)
    Path("node_modules").mkdir()
    Path("node_modules/lodash.js").write_text("exports.min = (list) => Math.min(...list)")
    assert checked("a.js", text, up_to=3)[0]["status"] == "right"
    assert checked("b.js", "var _ = 1; const f = (n) => n - _", up_to=3)[0]["status"] == "right"


def test_any_text_is_scanned_without_a_fault():
    rng, headings = random.Random(0), {re.compile(x.heading) for x in LANGUAGES if x.heading}
    for _ in range(300):
        pieces = re.findall(r"\w+|.", rng.choice(list(RIGHT.values())), re.S)
        for _ in range(5):
            pieces[rng.randrange(len(pieces))] = rng.choice([*"{}();\"'`#\\", "/*", "long " * 99])
        for heading in headings:
            assert all(
                each.name in "".join(pieces) for each in functions_in("".join(pieces), heading)
            )
