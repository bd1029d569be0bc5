"""The keywords of `find_threshold`, `find_commit` and `Finder`, and the record made of them."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from os import fspath
from typing import Any, TypedDict, TypeVar, cast

from guesscost.api.results import Probe
from guesscost.core.amounts import Number
from guesscost.errors import InputError, quoted
from guesscost.inputs.costs import Cost
from guesscost.inputs.text_files import FilePath
from guesscost.notes import note
from guesscost.probes.functions import Failures
from guesscost.search.options import UNFINISHED, Options

Function = TypeVar("Function", bound=Callable[..., Any])


class _Shared(TypedDict, total=False):
    cost: Cost | None
    pass_cost: Cost | None
    fail_cost: Cost | None
    costs: FilePath | None
    value_column: str | int | None
    cost_column: str | int | None
    budget: Number
    time_limit: Number
    max_probes: int | None
    skip: Any
    check_ends: bool
    confirm: int | None
    retries: int
    max_skips: int
    below: Number
    above: Number
    metric: str | None
    match: str | None
    require: str | Iterable[str]
    fail_if: str | None
    regression: bool
    min_shift: Number
    flaky: bool
    confidence: Number
    jobs: int
    journal: FilePath | None
    unfinished: str
    known: Mapping[Any, str | bool] | None
    forget: Any


class _Running(TypedDict, total=False):
    measure: str | None
    setup: str | None
    failures: Failures
    executor: Executor | None
    callback: Callable[[Probe[Any]], object] | None


class FinderKeywords(_Shared, total=False):
    step: Number
    labels: bool | None
    passing: str
    prior: Cost | None
    objective: str | None
    start: Any
    tolerance: Number
    margin: Number


class ThresholdKeywords(FinderKeywords, _Running, total=False):
    pass


class CommitKeywords(_Shared, _Running, total=False):
    fix: bool
    first_parent: bool
    path: FilePath | Iterable[FilePath]
    apply: FilePath | Iterable[FilePath]
    worktree: bool
    share: FilePath | Iterable[FilePath]
    no_checkout: bool


def showing(keywords: type) -> Callable[[Function], Function]:
    """Have `help`, notebooks and `inspect.signature` list these keywords in place of **keywords."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *parameters, _ = signature.parameters.values()
        for name, kind in keywords.__annotations__.items():
            default = None if name == "known" else getattr(Options(), name)
            parameters.append(
                inspect.Parameter(
                    name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind
                )
            )
        cast(Any, function).__signature__ = signature.replace(parameters=parameters)
        return function

    return decorate


def options_of(
    caller: str, allowed: type, keywords: Mapping[str, Any], values: Any = None
) -> Options:
    """It checks what only a call from Python can get wrong."""
    if unknown := sorted(keywords.keys() - allowed.__annotations__.keys()):
        raise TypeError(f"{caller}() got an unexpected keyword argument {unknown[0]!r}")
    options = Options(values, **keywords)
    if options.unfinished not in UNFINISHED:
        raise InputError(f"unfinished is {quoted(options.unfinished)}; use {', '.join(UNFINISHED)}")
    if not isinstance(known := keywords.get("known"), Mapping | None):
        raise InputError("known maps values to verdicts, as in known={64: 'pass'}")
    if isinstance(options.jobs, Executor):
        raise InputError("jobs says how many at once; write jobs=4, executor=pool")
    if hasattr(options.executor, "get_executor"):
        raise InputError("a Dask client is no executor; give executor=client.get_executor()")
    match values:
        case (int() | float() as low, int() | float() as high):
            if options.labels is None and high - low != 1:
                note(
                    f"took {values} as two values; for all in between, give range(LO, HI + 1) or "
                    "'LO..HI', or confirm with labels=False"
                )
    return options._replace(
        known=list((known or {}).items()),
        skip=[options.skip] if isinstance(options.skip, range) else _one_or_several(options.skip),
        forget=_one_or_several(options.forget),
        require=_one_or_several(options.require),
        apply=list(map(fspath, _one_or_several(options.apply))),
        share=list(map(fspath, _one_or_several(options.share))),
        path=list(map(fspath, _one_or_several(options.path))),
    )


def _one_or_several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
