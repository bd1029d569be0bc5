"""docs/api.md is made from the docstrings. Run this file to write it again."""

import inspect
from pathlib import Path

import guesscost

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
OPENING = """# The public names

This page is made from the docstrings, by `python tests/test_api_page.py`.
The [reference](reference.md#the-library) says which values they take and give.
"""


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


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page()


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
