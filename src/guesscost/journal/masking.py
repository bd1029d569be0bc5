"""Hide what looks like a credential, in a report that is meant to be posted."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence

MASK = "***"
SHORTEST = 6  # A shorter value would be found in too many innocent places.

_NAME = r"[\w.-]*(?:token|secret|passw(?:or)?d|passphrase|credential|api[-_]?key|access[-_]?key"
_NAME += r"|private[-_]?key|[-_](?:key|pass|auth)|authorization|cookie)s?"
_VALUE = r"""(?P<secret>(?<=')[^']+|(?<=")[^"]+|[^\s'"&,;]+)"""
# Each has the part to hide as its group "secret".
_FORMS = [
    re.compile(form)
    for form in (
        r"(?i)\b(?:bearer|basic|authorization: token) +(?P<secret>[\w.~+/=-]{8,})",
        rf"""(?i)(?<![\w.-]){_NAME}['"]?(?:=|: +)['"]?(?!bearer |basic |token ){_VALUE}""",
        rf"""(?i)(?<![\w-])--{_NAME} +['"]?(?!-){_VALUE}""",
        r"(?:://| -u | --user )[^\s:/@]*:(?P<secret>[^\s@/']+)(?=@|(?<!\d)(?:\s|'|$))",
        r"\b(?P<secret>(?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_]|xox\w-|hf_|npm_|pypi-|AKIA|AIza"
        r"|eyJ)[\w.-]{12,})",
        # Random text: long, and with digits and both cases of letters.
        r"(?<![\w/+])(?=\w*[0-9]\w*[0-9])(?=\w*[a-z])(?=\w*[A-Z])(?P<secret>[A-Za-z0-9]{24,})\b",
    )
]


def digests_of_secrets(lines: Iterable[str]) -> list[str]:
    """Return a digest for each secret of the environment that stands in these lines.

    By those, a report can hide it even in a shell that lacks the variable.
    """
    text = "\n".join(lines)
    return sorted({_digest(secret) for secret in _secrets_in_the_environment() if secret in text})


def secrets_in(lines: Sequence[str], digests: Iterable[str]) -> list[str]:
    """Return all that looks like a credential in these lines, the longest first."""
    secrets = {x for x in _secrets_in_the_environment() if any(x in line for line in lines)}
    for line in lines:
        secrets |= {found["secret"] for form in _FORMS for found in form.finditer(line)}
        for digest in digests:
            length = int(digest.partition(" ")[0])
            pieces = (line[at : at + length] for at in range(len(line) - length + 1))
            secrets |= {piece for piece in pieces if _digest(piece) == digest}
    # A variable's name is no secret, and a small number is a count, as in max_tokens=512.
    harmless = re.compile(r"\$\{?\w+\}?|\{\}|[0-9.]{1,5}|\*+")
    return sorted((x for x in secrets if not harmless.fullmatch(x)), key=len, reverse=True)


def masked(line: str, secrets: Sequence[str]) -> str:
    """Hide each secret wherever it stands; a short one only where it is a word of its own."""
    for secret in secrets:
        whole = re.escape(secret) if len(secret) >= SHORTEST else rf"\b{re.escape(secret)}\b"
        line = re.sub(whole, MASK, line)
    return line


def _secrets_in_the_environment() -> list[str]:
    named = re.compile(_NAME, re.IGNORECASE)
    return [x for name, x in os.environ.items() if named.fullmatch(name) and len(x) >= SHORTEST]


def _digest(secret: str) -> str:
    """Return its length and a hash so short that very many other texts share it."""
    return f"{len(secret)} {hashlib.sha256(secret.encode(errors='replace')).hexdigest()[:6]}"
