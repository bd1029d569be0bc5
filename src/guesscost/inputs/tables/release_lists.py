"""The versions in what pip, npm and `git tag` print."""

import json
import re
from contextlib import suppress
from itertools import pairwise

from guesscost.core.amounts import counted
from guesscost.errors import InputError, quoted
from guesscost.inputs.values.listed import as_labels
from guesscost.inputs.values.version_order import order_for
from guesscost.inputs.values.versions import MOST_VERSIONS, Versions, looks_like_versions
from guesscost.notes import note

# Of `pip index versions`, and of the error for a version that does not exist.
_PIP = re.compile(r"(?m)(?:^Available versions|\(from versions): ([^)\n]*)")


def named_versions(text: str) -> list[str] | None:
    """Return what a text itself calls versions: in pip's line, or under that key in JSON."""
    if line := _PIP.search(text):
        return [item.strip() for item in line[1].split(",") if item.strip() not in ("", "none")]
    if re.match(r"\s*\{", text) and '"versions"' in text:
        with suppress(ValueError, RecursionError):
            versions = json.loads(text).get("versions")
            if isinstance(versions, list) and all(isinstance(each, str) for each in versions):
                return versions
    return None


def refuse_a_cut_list(text: str) -> None:
    """Refuse a list of which npm has printed only the start."""
    if cut := re.search(r"\.\.\. (\d+) more items?\s*\]\s*$", text[-100:]):
        raise InputError(f"this list lacks its last {cut[1]} items; give npm the flag --json")


def versions_among(texts: list[str], sample: str, are_named: bool) -> Versions | None:
    """Return the versions of one thing among other tags, which are left out with a note.

    They are those like `sample`, or else most of the texts. None if no text need be left out,
    unless the texts `are_named` as versions.
    """
    order = order_for(texts, sample) if len(texts) <= MOST_VERSIONS else None
    if not order:
        return None
    keys = {text: key for text in texts if (key := order.key(text)) is not None}
    others = [text for text in texts if text not in keys]
    is_wanted = 2 * len(keys) > len(texts) or order.key(sample) is not None
    # A list such as 1.0, 1.1, main has been put in order by hand, and is meant as it is.
    is_by_hand = texts[0] in keys and all(a < b for a, b in pairwise(keys.values()))
    is_mixed = others and is_wanted and not is_by_hand and looks_like_versions(list(keys))
    if not (keys and (are_named or is_mixed)):
        return None
    if others:
        more = f" and {counted(len(others) - 1, 'other')}" if others[1:] else ""
        note(
            f"left out {quoted(others[0])}{more}, to keep only versions like "
            f"{quoted(next(iter(keys)))}; {as_labels(True)} keeps all, in the order given"
        )
    return Versions(list(keys), order)
