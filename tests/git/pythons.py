"""A Python environment in the test's repository, and a package that breaks at c7."""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest
from repositories import history

# The test arrives at c4, so a search that imports the checkout's code blames that.
PROJECT = """
    printf '.venv\\n_version.py\\n*.so\\nbuild\\n__pycache__' > .gitignore; mkdir -p src/pkg
    echo 'from . import _version; from .core import N' > src/pkg/__init__.py
    echo "N = $n" > src/pkg/core.py
    [ $n -lt 4 ] && touch t.py || echo 'import pkg; exit(pkg.N >= 7)' > t.py
"""
# It leaves what an installer would: `install.py VERSION [copy]`, in the project's folder.
INSTALLER = """
import json, os, shutil, sys, sysconfig
from pathlib import Path
site = Path(sysconfig.get_path("purelib"))
for old in site.glob("python_pkg-*.dist-info"):
    for line in (old / "RECORD").read_text().splitlines():
        (site / line.split(",")[0]).unlink()
    old.rmdir()
info = f"python_pkg-{sys.argv[1]}.dist-info"
files = {"pkg.pth": os.path.abspath("src")}
if sys.argv[2:]:
    files = {f"pkg/{x.name}": x.read_text() for x in Path("src/pkg").glob("*.py")}
    files["pkg/_version.py"] = ""
files[f"{info}/direct_url.json"] = json.dumps({"url": Path.cwd().as_uri(), "dir_info": {}})
files[f"{info}/RECORD"] = "".join(f"{x},,\\n" for x in [*files, f"{info}/RECORD"])
for name, text in files.items():
    (site / name).parent.mkdir(exist_ok=True)
    (site / name).write_text(text)
"""
TEST = "--", ".venv/bin/python", "t.py"


@pytest.fixture
def site(repository):
    """The site-packages of the environment .venv, in which nothing is installed yet."""
    history(10, f"{PROJECT} :")
    Path("src/pkg/_version.py").touch()
    Path("../install.py").write_text(INSTALLER)
    venv.create(".venv", symlinks=True)
    return Path(sysconfig.get_path("purelib", "venv", {"base": os.path.abspath(".venv")}))


def install(*args):
    """A line for a shell that installs the project of the present folder."""
    return " ".join([*map(os.path.abspath, [".venv/bin/python", "../install.py"]), *args])


def imported():
    """The file that the environment imports the package from."""
    args = [".venv/bin/python", "-B", "-c", "import pkg; print(pkg.__file__)"]
    return subprocess.run(args, capture_output=True, text=True).stdout.strip()
