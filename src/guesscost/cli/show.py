import os

import click

from guesscost.api.output_files import writing
from guesscost.api.past_searches import account
from guesscost.cli.terminal import say, strong
from guesscost.core.amounts import counted
from guesscost.display.shell import resume_line
from guesscost.errors import InputError, quoted
from guesscost.journal.account import markdown, without_secrets


@click.command()
@click.argument("journal", required=False)
@click.option("-o", "--output", metavar="FILE.md", help="Write a report for a bug tracker.")
def show(journal: str | None, output: str | None) -> None:
    """Show a search's result and its evidence.

    JOURNAL is the latest by default. Nothing is run.

    \b
    Examples:
      guesscost show
      guesscost show trials.jsonl -o report.md
    """
    found, path, go_on = account(journal)
    if output is not None:
        if not output.lower().endswith(".md") or os.path.realpath(output) == str(path):
            raise InputError(f"the report cannot go to {quoted(output)}; name one like report.md")
        found, secrets = without_secrets(found)
        with writing(output) as file:
            file.write(markdown(found, secrets).encode())
        hidden = f", with {counted(secrets, 'likely credential')} masked" if secrets else ""
        say(f"Wrote {output}{hidden}", err=True)
        return
    lines = [found.command, ""] if found.command else []
    lines += found.evidence
    if found.output:
        lines += ["", "Its output ends:", *(f"  | {line}" for line in found.output)]
    lines += ["", strong(found.answer[0]), *found.answer[1:]]
    say(*lines, *([] if go_on is None else ["To go on:", resume_line(path, go_on)]))
