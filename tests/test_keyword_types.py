"""keyword_types.py is made from the options. Run this file to write it again."""

import inspect
import re
from pathlib import Path

import guesscost
from guesscost.api.keywords import keywords_of
from guesscost.search.options import Options

TYPES = Path(__file__).parent.parent / "src" / "guesscost" / "api" / "keyword_types.py"
TYPES_OPENING = '''"""The keywords' types. `python tests/test_keyword_types.py` writes this file."""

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


def test_every_public_name_has_its_help():
    assert all(getattr(guesscost, name).__doc__ for name in guesscost.__all__)


if __name__ == "__main__":
    TYPES.write_text(keyword_types(), encoding="utf-8")
