import click

from guesscost.api.checking import check_command, check_file
from guesscost.cli.options import some_options
from guesscost.cli.run_options import ProbeCommand
from guesscost.cli.terminal import say, strong, working
from guesscost.errors import InputError
from guesscost.inputs.durations import read_seconds
from guesscost.inputs.notes import note
from guesscost.render.check import check_document, check_lines
from guesscost.render.documents import to_json


class _CheckCommand(ProbeCommand):
    without_command = "and name a Python file"


@click.command(cls=_CheckCommand)
@click.argument("file", metavar="[FILE.py]", required=False)
@click.option("--up-to", type=click.IntRange(min=1), default=200, metavar="N", help="Default: 200.")
@click.option("--timeout", default="10", metavar="T", help="The time for each n. Default: 10 s.")
@some_options
@click.pass_context
def check(context: click.Context, file: str | None, up_to: int, timeout: str, as_json: bool) -> int:
    """Test your own solution of the game, from n = 1 up.

    A Python file has LeetCode's Solution.getMoneyAmount, or one function of n. Any other program
    gets n as {} and prints the answer last.

    \b
    Examples:
      guesscost check solution.py
      guesscost check --up-to 1000 -- ./a.out {}
      guesscost check -- sh -c 'echo {} | java Main'
    """
    command, seconds = context.args, read_seconds(timeout, "timeout")
    if (file is None) != bool(command):
        raise InputError("give one solution: a Python file, or -- and a command that takes {}")
    if file and file.lower().endswith((".c", ".cc", ".cpp", ".go", ".java", ".js", ".rs", ".out")):
        raise InputError(
            "only Python is read from a file; run any other program with -- COMMAND {}"
        )
    with working():
        result = (
            check_command(command, up_to, seconds)
            if file is None
            else check_file(file, up_to, seconds)
        )
    if command and result.status != "right" and not any("{}" in arg for arg in command):
        note("the command has no {}, so it gets n only as GUESSCOST_VALUE")
    if as_json:
        say(to_json(check_document(result)))
    else:
        say(*check_lines(result, seconds, strong))
    return 0 if result.status == "right" else 1
