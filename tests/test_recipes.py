"""The manual's recipes, word for word, against the real tools."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import ROOT, document
from repositories import ADD
from snapshots import sh

pytestmark = [pytest.mark.slow, pytest.mark.linux]

GUIDES = {path.stem: path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md")}
NEEDED_IN_CI = ("hyperfine", "pytest_benchmark", "wrk")
CLIENTS = 48

# Each benchmark sleeps, so that a busy machine cannot hide the shift. PAUSE is in milliseconds.
PYTHON = {
    "app.py": "import time\ndef parse(): time.sleep(PAUSE / 1000)\nparse()\n",
    "test_app.py": "import app\ndef test_parse(benchmark): benchmark(app.parse)\n",
    "pytest.ini": "[pytest]\naddopts = --benchmark-max-time=0.1\n",
}
GO = {
    "go.mod": "module example.invalid/app\n",
    "app_test.go": 'package app\nimport ("testing"; "time")\nfunc BenchmarkParse(b *testing.B) {\n'
    "for i := 0; i < b.N; i++ { time.Sleep(PAUSE * time.Millisecond) } }\n",
}
RUST = {
    "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
    ".gitignore": "target\nCargo.lock\n",
    "src/lib.rs": "#![feature(test)]\nextern crate test;\n#[bench]\nfn parse(b: &mut test::Bencher)"
    "{ b.iter(|| std::thread::sleep(std::time::Duration::from_micros(PAUSE * 20))) }\n",
}


def scripts(guide):
    return re.findall("```sh\n(.*?)\n```", GUIDES[guide], re.S)


def line_with(word, guide):
    (line,) = [line for script in scripts(guide) for line in script.split("\n") if word in line]
    return line


def require(tool):
    if not (shutil.which(tool) or find_spec(tool)):
        assert not (os.environ.get("GUESSCOST_NEEDS_ALL") and tool in NEEDED_IN_CI)
        pytest.skip(f"needs {tool}")


def follow(script, *args, code=0, **variables):
    """Run a recipe, and return its answer."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # The last two let a stable compiler run benchmarks, and keep k6 from calling home.
    env = os.environ | {"PATH": path, "RUSTC_BOOTSTRAP": "1", "K6_NO_USAGE_REPORT": "true"}
    env.pop("PYTEST_XDIST_WORKER", None)  # It would turn the benchmarks off.
    command = ["sh", "-c", script, "sh", *args]
    done = subprocess.run(command, env=env | variables, capture_output=True, text=True, timeout=900)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("tool", "needs", "files"),
    [
        ("hyperfine", "hyperfine", PYTHON),
        ("test_parse", "pytest_benchmark", PYTHON),
        ("pyperf", "pyperf", PYTHON),
        ("go test", "go", GO),
        ("cargo", "cargo", RUST),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_slowdown_is_found(tool, needs, files):
    def git(*args):
        who = "-c", "user.name=demo", "-c", "user.email=demo@example.invalid"
        subprocess.run(["git", *who, *args], check=True, capture_output=True)

    require(needs)
    git("init", "-q")
    for number in range(6):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text.replace("PAUSE", "5" if number < 4 else "100"))
        git("add", *files)
        git("commit", "-q", "--allow-empty", "-m", f"Change {number}")
    git("tag", "v1.4", "HEAD~5")
    answer = follow(line_with(tool, "regression"))
    assert re.match(r"The commit that did it is \w+: Change 4\n.*\n.* slower ", answer)


@pytest.fixture
def port():
    """That of a server which answers 503 while it has too many connections."""
    connections = set()

    async def serve(reader, writer):
        connections.add(writer)
        try:
            while await reader.readuntil(b"\r\n\r\n"):
                await asyncio.sleep(0.01)
                status = 200 if len(connections) <= CLIENTS else 503
                writer.write(b"HTTP/1.1 %d -\r\nContent-Length: 0\r\n\r\n" % status)
        except (asyncio.IncompleteReadError, ConnectionError):
            pass
        finally:
            connections.remove(writer)
            writer.close()

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(serve, "127.0.0.1", 0, backlog=1024))
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield server.sockets[0].getsockname()[1]
    loop.call_soon_threadsafe(server.close)
    loop.call_soon_threadsafe(loop.stop)
    thread.join()


@pytest.mark.parametrize("tool", ["wrk", "k6"])
def test_the_limit_of_a_server_is_found(tool, port):
    require(tool)
    url = f"http://127.0.0.1:{port}/"
    script = f"import http from 'k6/http'; export default function () {{ http.get('{url}') }}"
    Path("load.js").write_text(script)
    # Other tests run meanwhile, so the latency is given more room.
    answer = follow(line_with(tool, "run").replace("8000", str(port)).replace("100ms", "1s"))
    assert answer.startswith(f"Found: {CLIENTS} passes and {CLIENTS + 1} fails")


def test_the_least_heap_is_found():
    require("javac")
    Path("App.java").write_text(
        "class App { public static void main(String[] a) { Object b = new byte[100 << 20]; } }"
    )
    answer = follow(line_with("java", "run"))
    assert 100 < int(re.match(r"Found: \d+M fails and (\d+)M passes", answer)[1]) < 200


@pytest.mark.parametrize(
    ("listing", "answer"),
    [
        ("pip index versions markupsafe", "Found: 2.0.1 passes and 2.1.0 fails."),
        ("npm view chalk versions", "Found: 4.1.2 passes and 5.0.0 fails."),
    ],
    ids=["pip", "npm"],
)
def test_the_release_that_broke_it_is_found(listing, answer):
    require(listing.split()[0])
    if subprocess.run(["timeout", "30", *listing.split()], capture_output=True).returncode:
        pytest.skip("needs the registry")
    (script,) = [each for each in scripts("releases") if listing in each]
    assert follow(script).startswith(answer)


@pytest.fixture
def inbox():
    """The address of a server, and the list of what has been posted to it."""
    posts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", posts
        server.shutdown()


def test_the_nightly_job_goes_on_from_night_to_night(repository, inbox, tmp_path, monkeypatch):
    require("curl")
    (url, posts), (script,), state = inbox, scripts("ci"), tmp_path / "state"

    def night(commits, code, limit="--time-limit 50m"):
        """Add commits, and run the job in a new shallow clone."""
        monkeypatch.chdir(tmp_path)
        sh(f"{ADD} cd repo; for name in {commits}; do add $name; done")
        clone = sh("mktemp -d ./clone.XXXXXX")
        sh(f"git clone -q --depth 1 file://$PWD/repo {clone}")
        monkeypatch.chdir(clone)
        job = script.replace("--time-limit 50m", limit)
        variables = {"STATE": str(state), "REPORT_URL": url, "no_proxy": "127.0.0.1"}
        follow(job, "test", "!", "-e", "c7", code=code, **variables)

    night("c1 c2", code=0)
    night("c3 c4 c5 c6 c7 c8 c9 c10 c11", code=1, limit="--max-probes 2")
    first = document("show", state / "search.jsonl")
    assert "Likeliest place" in posts[0] and sh("git rev-parse c7") in first["candidates"]
    night("c12", code=1)
    assert re.search("The first bad commit is .*: Add c7", posts[1])
    assert document("show", state / "search.jsonl")["probes"][:2] == first["probes"]
