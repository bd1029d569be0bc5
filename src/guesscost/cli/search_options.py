"""The options of a real search."""

from typing import Any

import click

from guesscost.api.running import Command
from guesscost.cli.problem_options import Function
from guesscost.cli.range_command import RangeCommand
from guesscost.cli.terminal import require_input
from guesscost.errors import InputError, option, quoted
from guesscost.notes import note
from guesscost.search.options import (
    CONFIDENCE,
    GRACE,
    MAX_SKIPS,
    MEASURES,
    MIN_SHIFT,
    UNFINISHED,
    Options,
)

# An option without a form is a flag. N is a whole number, and those in REPEATED may be repeated.
_OPTIONS = {
    "--journal": ("FILE", "Record the search here, or resume from here."),
    "--start": ("V", "The first value to probe."),
    "--skip": ("V|A..B", "Never probe these; they are known to be untestable."),
    "--below": ("L", "Pass if the reading is less than L: 0.5, 200ms, 100MB, 1%."),
    "--above": ("L", "Pass if it is more than L."),
    "--metric": ("WORDS", "Read the printed number whose name has these words: 'test_io median'."),
    "--match": ("REGEX", "Read the number in the first group of the last match."),
    "--regression": ("", "No limit is known: find where the reading shifts, up or down."),
    "--min-shift": ("P", f"A smaller shift counts as none. Default: {MIN_SHIFT}."),
    "--measure": (
        "|".join(MEASURES),
        "The reading is the probe's own time, CPU time or peak memory.",
    ),
    "--require": (
        "'WORDS OP L'",
        "Pass only if this metric keeps a limit: 'p95 < 300ms'.",
    ),
    "--fail-if": ("REGEX", "Fail if the output matches. Any other failure is a skip."),
    "--flaky": ("", "Verdicts may be wrong; go on until the boundary is certain enough."),
    "--confidence": ("C", f"How sure --flaky or --regression must be. Default: {CONFIDENCE}."),
    "--setup": ("'SHELL'", "Build for a value before its probes, unmeasured. A failure is a skip."),
    "-j --jobs": ("N", "Run N probes at once. GUESSCOST_SLOT tells them apart."),
    "--timeout": ("T", "End a probe after T (90, 15m, 1h30m); it fails."),
    "--grace": ("T", f"From SIGTERM to SIGKILL. Default: {GRACE}s."),
    "--on": (
        "CODE=ACTION",
        "Count an exit code, a signal or timeout as pass, fail, skip or abort.",
    ),
    "--retries": ("N", "Try a skipped value N more times."),
    "--max-skips": ("N", f"Stop once N values in a row are skipped. Default: {MAX_SKIPS}."),
    "--check-ends": ("", "Test both ends first."),
    "--confirm": ("N", "Re-test both sides N times. Default: 1 to 5, or 0 with a price."),
    "--tolerance": ("W", "Stop once the bracket is this narrow: 16, or 5%."),
    "--margin": ("W", "Also give a safe value, this far inside the passing side: 10%."),
    "--time-limit": ("T", "Stop after T, with the bracket reached."),
    "--max-probes": ("N", "Stop after N more probes."),
    "--known": ("V=pass|fail", "Add a verdict from elsewhere."),
    "--forget": ("V", "Drop the journal's verdicts on a value."),
    "--undo": ("", "First take back the journal's last verdict."),
    "--unfinished": (
        "|".join(UNFINISHED),
        "What to make of a probe that never ended. Default: retry.",
    ),
    "--show-output": ("", "Copy the probes' output to standard error."),
    "-q --quiet": ("", "Print the result alone."),
}
_GROUPS = {
    "What to search": "step values values-from labels start skip fix first-parent path",
    "Judging a probe": "below above metric match require fail-if measure on",
    "Noisy probes": "regression min-shift confidence",
    "Running probes": "setup apply share no-checkout grace retries max-skips",
    "When to stop": "tolerance margin check-ends confirm time-limit max-probes budget",
    "Prices": "cost pass-cost fail-cost costs value-column cost-column prior objective",
    "The journal": "journal known forget undo unfinished",
    "Printing": "quiet show-output json help",
}
# What the options of a problem mean in a real search.
_HELP = {
    "budget": "Start no probe that could take the cost past B.",
    "objective": "What a plan keeps low. Default: mean.",
}
REPEATED = ("--on", "--skip", "--require", "--known", "--forget", "--path", "--apply", "--share")
_LAST_COUNTS = ("--below", "--above", "--metric", "--match")
_NEED_A_COMMAND = ["timeout", "grace", "on", "show_output", "jobs", "below", "above", "match"]
_NEED_A_COMMAND += ["metric", "regression", "measure", "require", "fail_if", "quiet"]


class ProbeCommand(RangeCommand):
    """Everything after -- is the probe's, even if no range comes before it."""

    allow_extra_args = True
    without_command = "to give verdicts by hand"

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:  # The shell wants to complete a word.
            return super().parse_args(ctx, args)
        end = args.index("--") if "--" in args else len(args)
        if super().parse_args(ctx, args[:end]):
            raise InputError(f"{quoted(ctx.args[0])} is out of place; put -- before the command")
        ctx.args = args[end + 1 :]
        if end == len(args) - 1:
            raise InputError(f"no command follows --; add one, or drop -- {self.without_command}")
        return ctx.args

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- COMMAND {}]"]


class RunCommand(ProbeCommand):
    def __init__(self, *args: Any, first: tuple[str, ...], **settings: Any) -> None:
        """The help begins with the options `first`, and leaves out any that are in no group."""
        super().__init__(*args, **settings)
        self._groups = {"Most used": list(first)}
        for title, names in _GROUPS.items():
            self._groups[title] = [f"--{name}" for name in names.split()]
        listed = {flag for flags in self._groups.values() for flag in flags}
        for parameter in self.params:
            if isinstance(parameter, click.Option):
                parameter.hidden = listed.isdisjoint(parameter.opts)
                parameter.help = _HELP.get(str(parameter.name), parameter.help)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        left = {flag: each for each in self.get_params(ctx) for flag in each.opts}
        for title, flags in self._groups.items():
            rows = [left.pop(flag).get_help_record(ctx) for flag in flags if flag in left]
            with formatter.section(title):
                formatter.write_dl(list(filter(None, rows)), col_max=22)


def run_options(function: Function, leave_out: tuple[str, ...] = ()) -> Function:
    for names, (form, text) in reversed(_OPTIONS.items()):
        if names in leave_out:
            continue
        settings: dict[str, Any] = {"metavar": form, "multiple": names in REPEATED}
        if names in _LAST_COUNTS:
            settings |= {"multiple": True, "callback": _last}
        elif not form:
            settings = {"is_flag": True}
        elif form == "N":
            settings["type"] = int
        elif names in ("--unfinished", "--measure"):
            settings["type"] = click.Choice(form.split("|"))
        function = click.option(*names.split(), help=text, **settings)(function)
    return function


def _last(_: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(given) > 1:
        note(f"{parameter.opts[0]} is given more than once; only {quoted(given[-1])} counts")
    return given[-1] if given else None


def options_from(flags: dict[str, Any], by_hand: bool) -> Options:
    for name in "undo", "forget":
        if flags[name] and flags["journal"] is None:
            raise InputError(f"{option(name)} needs a search to go back in; give its --journal")
    given = {name: flags[name] for name in Options._fields if flags.get(name) is not None}
    if by_hand:  # A person is not asked about the same value twice.
        given.setdefault("confirm", 0)
    given["known"] = _pairs(flags["known"], "known", "64=pass")
    return Options(**given)


def command_from(args: list[str], flags: dict[str, Any]) -> Command | None:
    if not args:
        require_input(flags)
        for name in _NEED_A_COMMAND:
            if flags[name]:
                raise InputError(f"{option(name)} needs a command; add -- COMMAND")
        return None
    on = dict(_pairs(flags["on"], "on", "2=skip"))
    return Command(args, timeout=flags["timeout"], on=on, grace=flags["grace"] or GRACE)


def _pairs(settings: list[str], name: str, example: str) -> list[tuple[str, str]]:
    pairs = []
    for rule in settings:
        subject, equals, verdict = rule.rpartition("=")
        if not equals:
            remedy = f"write it like {option(name, example)}"
            raise InputError(f"{option(name)} {quoted(rule)} has no action; {remedy}")
        pairs.append((subject, verdict))
    return pairs
