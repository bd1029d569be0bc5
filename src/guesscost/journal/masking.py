"""Hide credentials in a report that is meant to be posted, and in the log.

The value of any environment variable is taken for one, unless it is plainly harmless. So is
whatever has the name or the form of one.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence

MASK = "***"
SHORTEST = 6  # A shorter value would be found in too many innocent places.
SHORTEST_PART = 12  # Of a value that was cut off by the end of a line.
MOST_FOR_A_SIGN = 5  # A shell writes a quote as '"'"'.

_NAME = r"[\w.-]*(?:token|secret|passw(?:or)?d|passphrase|credential|api[-_]?key|access[-_]?key"
_NAME += r"|private[-_]?key|[-_](?:key|pass|pwd?|auth)|key[-_]base|authorization|cookie)s?"
_VALUE = r"""(?P<secret>(?<=')[^']+|(?<=")[^"]+|[^\s'"&,;]+)"""
# Each has the part to hide as its group "secret".
_FORMS = [
    re.compile(form)
    for form in (
        r"(?i)\b(?:bearer|basic|authorization: token) +(?P<secret>[\w.~+/=-]{8,})",
        rf"""(?i)(?<![\w.-]){_NAME}['"]?(?:=|: +)['"]?(?!bearer |basic |token |=){_VALUE}""",
        # With spaces, it may be a line of code, so the value must be quoted or one last word.
        rf"""(?i)(?<![\w.-]){_NAME}['"\]]* +(?::?=|=>) *(?:b?['"]|(?=[^\s'"(\[]+$)){_VALUE}""",
        rf"""(?i)(?<![\w-])--{_NAME} +['"]?(?!-){_VALUE}""",
        # As mysql takes it. Flags such as -pthread, -p8080 and -pno:warnings are none.
        rf"""(?<![^\s'"])-p(?![a-z:=_-]*(?![^\s'"])|[\d:.]+(?![^\s'"]))['"]?{_VALUE}""",
        rf"""\b(?:mysql|mariadb|sshpass|7z)[^;|&]*?\s'?-p['"]?{_VALUE}""",
        r"(?:://| -u | --user )[^\s:/@]*:(?P<secret>[^\s@/']+)(?=@|(?<!\d)(?:\s|'|$))",
        r"(?i)https?://[^\s'\"]*?hooks?\b[^\s/'\"]*/(?P<secret>[^\s'\"]{12,})",
        r"\b(?P<secret>(?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_]|xox\w-|hf_|npm_|pypi-|AKIA|AIza"
        r"|eyJ)[\w.-]{12,})",
        # Random text: long, and with digits and both cases of letters.
        r"(?<![\w/+])(?=\w*[0-9]\w*[0-9])(?=\w*[a-z])(?=\w*[A-Z])(?P<secret>[A-Za-z0-9]{24,})\b",
        # A line of a key in PEM.
        r"(?<!\S)(?=\S*[0-9])(?=\S*[a-z])(?=\S*[A-Z])(?P<secret>[A-Za-z0-9+/=]{64,76})(?!\S)",
    )
]
# A short word, a version, or words between slashes, as in Europe/Berlin.
_PLAIN = re.compile(r".{0,5}|[A-Za-z]{1,10}|v?\d+(\.\d+)+|([A-Z]?[-_a-z.]{1,15}(/|$)){2,}(?<!/)")
_SEPARATORS = re.compile(r"""[\s,;:/@=&?"'{}\[\]]+""")
# What may stand for a sign, once a shell, a URL or a language has escaped it.
_ESCAPED = r"(?:%[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\\[nt]|[^A-Za-z0-9\n])"


def names_a_credential(variable: str) -> bool:
    return bool(re.fullmatch(rf"(?i)({_NAME}|\w*pass|pw)([-_].*)?", variable))


def digests_of_secrets(lines: Iterable[str]) -> list[str]:
    """Return a digest for each secret of the environment that stands in these lines.

    By those, a report can hide it even in a shell that lacks the variable.
    """
    return sorted(set(map(_digest, _variables_in(lines))))


def secrets_in(lines: Sequence[str], digests: Iterable[str]) -> list[str]:
    """Return all that looks like a credential in these lines, the longest first."""
    secrets, digests = set(_variables_in(lines)), set(digests)
    lengths = {int(digest.partition(" ")[0]) for digest in digests}
    for line in set(lines):
        secrets |= {found["secret"] for form in _FORMS for found in form.finditer(line)}
        for length in lengths:
            pieces = (line[at : at + length] for at in range(len(line) - length + 1))
            secrets |= {piece for piece in pieces if _digest(piece) in digests}
    # A variable's name is no secret, and a small number is a count, as in max_tokens=512.
    harmless = re.compile(r"\$\{?\w+\}?|\{\}|[0-9.]{1,5}|\*+")
    return sorted((x for x in secrets if not harmless.fullmatch(x)), key=len, reverse=True)


def masked(line: str, secrets: Sequence[str]) -> str:
    """Hide each secret wherever it stands; a short one only where it is a word of its own."""
    for secret in secrets:
        whole = re.escape(secret)
        if len(secret) < SHORTEST:
            whole = rf"(?:(?<!\w)|(?<=-p)){whole}(?!\w)"
        line = re.sub(whole, MASK, line)
    return line


def _variables_in(lines: Iterable[str]) -> Iterator[str]:
    """Yield each secret of the environment as it stands in these lines: whole, escaped or cut."""
    text = "\n".join(lines)
    for secret in set(_secrets_in_the_environment()):
        if secret in text:
            yield secret
        words = re.findall(r"[A-Za-z0-9]+", secret)
        if len("".join(words)) >= SHORTEST and all(word in text for word in words):
            yield from re.findall(_however_escaped(secret), text)
        if len(secret) > SHORTEST_PART:
            # A long line is cut at its end, and pytest cuts out the middle of a long value.
            start, end = re.escape(secret[:SHORTEST]), re.escape(secret[-SHORTEST:])
            yield from filter(secret.startswith, re.findall(rf"({start}.*?)\.\.\.", text))
            yield from filter(secret.endswith, re.findall(rf"\.\.\.((?:(?!\.\.\.).)*?{end})", text))
            start = re.escape(secret[:SHORTEST_PART])
            yield from filter(secret.startswith, re.findall(rf"(?m){start}.*$", text))


def _however_escaped(secret: str) -> str:
    """Return a pattern for a secret whose letters and digits are as they were."""

    def escaped(signs: re.Match[str]) -> str:
        is_inside = signs.start() > 0 and signs.end() < len(secret)
        most = len(signs[0]) * (MOST_FOR_A_SIGN if is_inside else 1)
        return f"{_ESCAPED}{{{int(is_inside)},{most}}}"

    return re.sub(r"[^A-Za-z0-9]+", escaped, secret)


def _secrets_in_the_environment() -> Iterator[str]:
    """Yield each line of each variable's value, but for those that are plainly harmless.

    A part of one may be printed alone, such as the password of a URL or one key of a list.
    """
    paths = filter(_is_a_path, os.environ.values())
    folders = {name for path in paths for name in re.split(r"[/\\:;]", path)}  # Such as the user's.
    for name, value in os.environ.items():
        for line in map(str.strip, value.splitlines()):
            if names_a_credential(name):
                is_plain = len(line) < SHORTEST - 2 or line.lower() in ("true", "false", "none")
            elif re.search("SHA|COMMIT|REV", name) and re.fullmatch("[0-9a-f]{7,64}", line):
                is_plain = True
            else:
                is_plain = bool(_PLAIN.fullmatch(line)) or line in folders
            if not (is_plain or _is_a_path(line)):
                yield line
                yield from re.findall(r"://[^\s:/@]*:([^\s/]+)@", line)
                yield from filter(_looks_random, set(_SEPARATORS.split(line)) - folders)


def _looks_random(part: str) -> bool:
    """Tell whether a part of a value is long enough for a key, and mixes letters with digits."""
    return len(part) >= SHORTEST + 2 and bool(re.search(r"[A-Za-z][0-9]+[A-Za-z]", part))


def _is_a_path(text: str) -> bool:
    """Tell whether a text is a path here, or begins with a full one. Base64 may have slashes."""
    first = re.match(r"(?:[A-Za-z]:)?[/\\][^/\\:;]+", text)
    return os.path.isdir(first[0]) if first else os.path.exists(text)


def _digest(secret: str) -> str:
    """Return its length and a hash so short that very many other texts share it."""
    return f"{len(secret)} {hashlib.sha256(secret.encode(errors='replace')).hexdigest()[:6]}"
