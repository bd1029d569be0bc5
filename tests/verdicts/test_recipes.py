"""The manual's recipes, word for word, against the real tools."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import threading
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.linux]

PAGE = (ROOT / "docs" / "metrics.md").read_text(encoding="utf-8")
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


def follow(tool, needs, **changes):
    """Run the recipe that names this tool, and return its answer."""
    if not (shutil.which(needs) or find_spec(needs)):
        assert not (os.environ.get("GUESSCOST_NEEDS_ALL") and needs in NEEDED_IN_CI)
        pytest.skip(f"needs {needs}")
    (line,) = [x for x in re.findall("```sh\n(.*)\n```", PAGE) if tool in x]
    for old, new in changes.items():
        line = line.replace(old, new)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # The last two let a stable compiler run benchmarks, and keep k6 from calling home.
    env = os.environ | {"PATH": path, "RUSTC_BOOTSTRAP": "1", "K6_NO_USAGE_REPORT": "true"}
    env.pop("PYTEST_XDIST_WORKER", None)  # It would turn the benchmarks off.
    done = subprocess.run(line, shell=True, env=env, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("tool", "needs", "files"),
    [
        ("hyperfine", "hyperfine", PYTHON),
        ("pytest", "pytest_benchmark", PYTHON),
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

    git("init", "-q")
    for number in range(6):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text.replace("PAUSE", "5" if number < 4 else "100"))
        git("add", *files)
        git("commit", "-q", "--allow-empty", "-m", f"Change {number}")
    git("tag", "v1.4", "HEAD~5")
    assert re.match(r"The commit that did it is \w+: Change 4\n.*\n.* slower ", follow(tool, needs))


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
    url = f"http://127.0.0.1:{port}/"
    script = f"import http from 'k6/http'; export default function () {{ http.get('{url}') }}"
    Path("load.js").write_text(script)
    # Other tests run meanwhile, so the latency is given more room.
    answer = follow(tool, tool, **{"8000": str(port), "100ms": "1s"})
    assert answer.startswith(f"Found: {CLIENTS} passes and {CLIENTS + 1} fails")
