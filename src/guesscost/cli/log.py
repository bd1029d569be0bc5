import click

from guesscost.api.past_searches import log_documents, log_entries
from guesscost.cli.terminal import say, strong
from guesscost.display.exact_json import to_json

RECENT = 10


@click.command()
@click.option("--all", "everything", is_flag=True, help=f"Not just the last {RECENT}.")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def log(everything: bool, as_json: bool) -> None:
    """List recent searches, the latest first.

    Each has its result, its command and its journal, which show and resume take.

    \b
    Examples:
      guesscost log
      guesscost log --all | grep train.py
    """
    most = None if everything else RECENT
    if as_json:
        say(to_json(list(log_documents(most))))
        return
    entries = log_entries(most)
    texts = ["\n".join([strong(first), *rest]) for first, *rest in entries]
    say("\n\n".join(texts) or "No search yet; guesscost run and guesscost bisect start one.")
