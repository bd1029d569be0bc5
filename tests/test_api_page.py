"""docs/api.md is made from the docstrings, and keyword_types.py from the options.

Run this file to write both again.
"""

import inspect
import re
from pathlib import Path

import guesscost
from guesscost.api.keywords import keywords_of
from guesscost.search.options import Options

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
OPENING = """# The public names

This page is made from the docstrings, by `python tests/test_api_page.py`.
The [reference](reference.md#the-library) says which values they take and give.
"""
TYPES = PAGE.parent.parent / "src" / "guesscost" / "api" / "keyword_types.py"
TYPES_OPENING = '''"""The keywords' types. `python tests/test_api_page.py` writes this file."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any, TypedDict

from guesscost.api.results import Probe
from guesscost.core.amounts import Number
from guesscost.inputs.costs import Cost
from guesscost.inputs.text_files import FilePath
from guesscost.probes.functions import Failures
'''
CALLERS = {"FinderKeywords": "Finder", "ThresholdKeywords": "find_threshold"}
CALLERS["CommitKeywords"] = "find_commit"


def heading(name, member):
    if not callable(member) or name.endswith("Error") or name in ("Plan", "Search"):
        return f"`{name}`"
    own = [x for x in inspect.signature(member).parameters.values() if x.name != "self"]
    bare = inspect.Signature([x.replace(annotation=x.empty) for x in own])
    return f"`{name}{bare}`"


def sections():
    for name in guesscost.__all__:
        member = getattr(guesscost, name)
        assert member.__doc__, name
        yield f"## {heading(name, member)}\n\n{text_of(member)}\n"
        for attribute in dir(member) if inspect.isclass(member) else ():
            inner = inspect.getattr_static(member, attribute)
            if attribute[0] != "_" and not hasattr(Exception, attribute) and is_described(inner):
                yield f"- {heading(attribute, inner)}: {' '.join(text_of(inner).split())}\n"


def is_described(member):
    function = getattr(member, "fget", getattr(member, "func", member))
    return inspect.isfunction(function) and function.__doc__


def text_of(member):
    return inspect.getdoc(member).partition(">>>")[0].strip()


def page():
    return "\n".join([OPENING, *sections()])


def keyword_types():
    """Type checkers need the keywords spelled out."""
    source = "".join(inspect.getsource(each) for each in Options.__mro__[:-1])
    classes = []
    for name, caller in CALLERS.items():
        classes.append(f"\n\nclass {name}(TypedDict, total=False):\n")
        for field, declaration in keywords_of(caller):
            written = re.search(rf"(?m)^    {field.name}: (.*?) = ", source)[1]
            classes.append(f"    {field.name}: {declaration.accepts or written}\n")
    return TYPES_OPENING + "".join(classes)


def test_the_keywords_types_are_current():
    assert TYPES.read_text(encoding="utf-8") == keyword_types()


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page()


if __name__ == "__main__":
    TYPES.write_text(keyword_types(), encoding="utf-8")
    PAGE.write_text(page(), encoding="utf-8")
