"""Print as JSON what this Python imports from a folder, such as an editable install of it.

It is run by the probe's own interpreter, which may be old and may lack guesscost. Its argument is
the folder. For each module it gives the name, the path, and whether PYTHONPATH can override it.
"""

from __future__ import annotations

import json
import os
import sys


def is_within(path: str, folder: str) -> bool:
    return (os.path.realpath(path) + os.sep).startswith(os.path.realpath(folder) + os.sep)


def is_users(path: str, top: str) -> bool:
    """Tell whether a path lies in the checkout, and not in an environment that is kept there."""
    homes = [x for x in (sys.prefix, sys.base_prefix) if not is_within(top, x)]
    return is_within(path, top) and not any(is_within(path, home) for home in homes)


def installed_names(top: str) -> list[str]:
    """Return the names that the editable installs of the checkout may give their modules."""
    from importlib.metadata import distributions
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    names: list[str] = []
    for each in distributions():
        origin = json.loads(each.read_text("direct_url.json") or "{}")
        folder = url2pathname(urlparse(origin.get("url", "")).path)
        if origin.get("dir_info", {}).get("editable") and is_within(folder, top):
            names += (each.read_text("top_level.txt") or "").split()
            names.append(each.metadata["Name"].replace("-", "_").lower())
    return names


def modules_in(folders: list[str]) -> dict[str, tuple[str, bool]]:
    found: dict[str, tuple[str, bool]] = {}
    for folder in folders:
        for entry in os.listdir(folder):
            path = os.path.join(folder, entry)
            if entry.endswith(".py") or os.path.isfile(os.path.join(path, "__init__.py")):
                found.setdefault(entry.split(".")[0], (path, True))
    return found


def installed_modules(top: str) -> dict[str, tuple[str, bool]]:
    found = {}
    for name in installed_names(top):
        is_overridden = False
        for finder in sys.meta_path:
            is_overridden |= getattr(finder, "__name__", "") == "PathFinder"
            spec = finder.find_spec(name, None) if hasattr(finder, "find_spec") else None
            if spec:
                places = list(spec.submodule_search_locations or ()) or [spec.origin or ""]
                # A finder that comes first may load it from anywhere, as from a build folder.
                if is_users(places[0], top) or not is_overridden:
                    found[name] = places[0], is_overridden
                break
    return found


if __name__ == "__main__":
    del sys.path[0]  # That is the present folder, which for a probe is the worktree.
    folders = [x for x in sys.path if os.path.isdir(x) and is_users(x, sys.argv[1])]
    modules = installed_modules(sys.argv[1]) or modules_in(folders)
    print("\n" + json.dumps({"folders": folders, "modules": modules}))
