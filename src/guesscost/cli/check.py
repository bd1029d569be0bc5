import click

from guesscost.api.solution_check import check_command, check_file
from guesscost.checking.findings_text import check_document, check_lines
from guesscost.cli.problem_options import some_options
from guesscost.cli.search_options import ProbeCommand
from guesscost.cli.terminal import say, strong, working
from guesscost.display.exact_json import to_json
from guesscost.errors import InputError
from guesscost.inputs.numbers.durations import read_seconds
from guesscost.notes import note


class _CheckCommand(ProbeCommand):
    without_command = "and name a file"


@click.command(cls=_CheckCommand)
@click.argument("file", metavar="[FILE]", required=False)
@click.option("--function", metavar="NAME", help="The one to test, if the file has several.")
@click.option("--up-to", type=click.IntRange(min=1), default=200, metavar="N", help="Default: 200.")
@click.option("--timeout", default="10", metavar="T", help="The time for each n. Default: 10 s.")
@some_options
@click.pass_context
def check(
    context: click.Context,
    file: str | None,
    function: str | None,
    up_to: int,
    timeout: str,
    as_json: bool,
) -> int:
    """Test your own solution of the game, from n = 1 up.

    FILE is Python, C++, C, Java or JavaScript, as pasted from LeetCode or as a whole program. Its
    getMoneyAmount, or its only function of one number, is tested. Any other program gets n as {}
    and prints the answer last.

    \b
    Examples:
      guesscost check solution.py
      guesscost check Main.java --function solve
      guesscost check --up-to 1000 -- ./a.out {}
      guesscost check -- sh -c 'echo {} | java Main'
    """
    command, seconds = context.args, read_seconds(timeout, "timeout")
    if (file is None) != bool(command):
        raise InputError("give one solution: a file, or -- and a command that takes {}")
    if function and command:
        raise InputError("--function picks from a file; leave it out, or give the file")
    if not seconds:
        raise InputError("--timeout is zero; give the seconds that each n may take")
    with working():
        result = (
            check_command(command, up_to, seconds)
            if file is None
            else check_file(file, up_to, seconds, function)
        )
    if command and result.status != "right" and not any("{}" in arg for arg in command):
        note("the command has no {}, so it gets n only as GUESSCOST_VALUE")
    if as_json:
        say(to_json(check_document(result)))
    else:
        say(*check_lines(result, seconds, strong))
    return 0 if result.status == "right" else 1
