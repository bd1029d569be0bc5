import click

from guesscost.api.past_searches import log_entries
from guesscost.cli.terminal import say, strong

RECENT = 10


@click.command()
@click.option("--all", "everything", is_flag=True, help=f"Not just the last {RECENT}.")
def log(everything: bool) -> None:
    """List recent searches, the latest first.

    Each has its result, its command and its journal, which show and resume take.

    \b
    Examples:
      guesscost log
      guesscost log --all | grep train.py
    """
    entries = log_entries(None if everything else RECENT)
    texts = ["\n".join([strong(first), *rest]) for first, *rest in entries]
    say("\n\n".join(texts) or "No search yet; guesscost run and guesscost bisect start one.")
