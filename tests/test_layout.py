"""No module reaches for another's private names. import-linter checks the order of the layers."""

import ast

import pytest
from conftest import ROOT

NAMED_TUPLE_METHODS = {"_asdict", "_replace", "_fields", "_make"}
OF_OTHER_LIBRARIES = {"_exit", "_repr_html_"}  # Documented by os and IPython.


def is_private(name):
    public = name.endswith("__") or name in NAMED_TUPLE_METHODS | OF_OTHER_LIBRARIES
    return name.startswith("_") and not public


def foreign_private_names(source):
    """Those that a module imports, or uses as attributes without ever defining them."""
    own, used, imported = set(), set(), set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                own.add(name)
            case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                own.add(node.attr)
            case ast.Attribute():
                used.add(node.attr)
            case ast.ImportFrom():
                imported.update(alias.name for alias in node.names)
            case ast.Call(
                func=ast.Name(id="getattr" | "setattr") | ast.Attribute(attr="setattr"),
                args=[_, ast.Constant(value=str(name)), *_],
            ):
                used.add(name)
    return set(filter(is_private, imported | (used - own)))


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("plan._values.count", {"_values"}),
        ("plan._exact = True", {"_exact"}),
        ("from a import _b", {"_b"}),
        ("getattr(plan, '_values')", {"_values"}),
        ("monkeypatch.setattr(native, '_cores', 1)", {"_cores"}),
        ("class A(B):\n def f(self): return self._inherited", {"_inherited"}),
        ("class A:\n def f(self): self._own = 1\nA()._own, row._asdict(), a.__name__", set()),
    ],
)
def test_the_check_itself(source, found):
    assert foreign_private_names(source) == found


@pytest.mark.parametrize("folder", ["src", "tests", "benchmarks", "examples"])
def test_private_names_stay_in_their_modules(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    found = {path: foreign_private_names(path.read_text(encoding="utf-8")) for path in paths}
    assert paths
    assert {path: names for path, names in found.items() if names} == {}
