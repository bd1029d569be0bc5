"""The order of versions: SemVer's for npm and its kin, and PEP 440 for pip."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

# A name never ends within a number, so py3-1.2 is version 1.2 of "py3-".
_NAMED = re.compile(
    r"(?P<name>(?:.*?[^\d.!])??)(?P<number>\d+(?:[._!]\d.*|[a-z]|\.?(?:a|b|rc|dev|post)\d+|))",
    re.ASCII,
)
_BARE_V = re.compile(r"(?<![A-Za-z])[vV]$")
LONGEST = 200  # Characters of a version. Python refuses to read very long numbers.


class Tag(NamedTuple):
    """A version as it is written: v1.2, jq-1.7.1, @scope/tool@2.0.0-rc.1."""

    name: str
    number: str

    @property
    def family(self) -> str:
        """What is versioned. Projects often add or drop the v on the way."""
        return _BARE_V.sub("", self.name)


def read_tag(text: str) -> Tag | None:
    """Split a text into a name and what may be a version, or return None if it ends in none.

    >>> read_tag("py3-v1.2rc1"), read_tag("curl-8_4_0").number
    (Tag(name='py3-v', number='1.2rc1'), '8.4.0')
    """
    match = _NAMED.fullmatch(text) if len(text) <= LONGEST else None
    if not match:
        return None
    name, number = match.groups()
    if name:
        number = re.sub(r"(?<=\d)_(?=\d)", ".", number)
    return Tag(name, number)


class VersionOrder(NamedTuple):
    """How the versions of one family compare."""

    family: str
    is_semver: bool

    def key(self, text: str) -> Any:
        """Return what a version is sorted by, or None if the text is no version of this family."""
        tag = read_tag(text)
        if not tag or tag.family != self.family:
            return None
        try:
            return _semver_key(tag) if self.is_semver else _pep_440_key(tag)
        except ValueError:
            return None


def order_for(texts: Sequence[str], sample: str = "") -> VersionOrder | None:
    """Return the order that reads most of these texts, or None if none ends in a number.

    The family is that of `sample` if that is among them, and otherwise the commonest.
    """
    families = Counter(tag.family for tag in map(read_tag, texts) if tag)
    if not families:
        return None
    wanted = read_tag(sample)
    family = (
        wanted.family
        if wanted and wanted.family in families
        else max(families, key=families.__getitem__)
    )
    orders = [VersionOrder(family, is_semver) for is_semver in (False, True)]
    # Both read 1.0.0-1, as before 1.0.0 or as after it. But pip never prints a hyphen.
    if any("-" in tag.number for tag in map(read_tag, texts) if tag):
        orders.reverse()
    return max(orders, key=lambda order: sum(order.key(text) is not None for text in texts))


def _pep_440_key(tag: Tag) -> Any:
    from packaging.version import Version

    # A lone letter marks a mended release, as in tmux 3.3a. Of an alpha, pip prints 3.3a0.
    return Version(re.sub(r"(?<=\d)([a-z])$", r"+\1", tag.number))


def _semver_key(tag: Tag) -> Any:
    from semver import Version

    number = tag.number
    if tag.name:  # As in git, the tag v1.0.0-rc2 comes before v1.0.0-rc10. On npm it does not.
        number = re.sub(r"(?<=[A-Za-z])(?=[1-9][0-9]*$)", ".", number)
    return Version.parse(number, optional_minor_and_patch=True)
