"""The JSON documents of a plan and of a replay."""

from typing import TYPE_CHECKING, Any

from guesscost.explaining.summary import Summary

if TYPE_CHECKING:
    from guesscost.explaining.replayed import Replay


def summary_document(summary: Summary) -> dict[str, Any]:
    """The keys of `solve`, which other documents repeat."""
    standing = summary.headline.standing
    return {
        **summary.plan._asdict(),
        "first_guess": summary.first_guess,
        **{key: getattr(standing, key) for key in ("objective", "exact", "rounded", "method")},
        "lower_bound": summary.lower_bound,
        "bisect": summary.bisection,
    }


def replay_document(replay: "Replay", exact: bool) -> dict[str, Any]:
    return replay._asdict() | {"exact": exact}
