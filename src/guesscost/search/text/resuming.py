"""The options with which `resume` gets past whatever stopped a search."""

from guesscost.search.text.metric_text import flags_for
from guesscost.search.text.result_text import ResultText


def options_to_go_on(words: ResultText) -> list[str] | None:
    """None if the search has its answer, or if no further probe could help."""
    spec, observations = words.finder.spec, words.finder.observations
    ending, settings = words.ending, spec.settings
    if ending.cause == "question":
        _, limit, offered = ending.facts
        return flags_for(limit, offered[0])
    if ending.cause == "no verdict":
        return list(ending.facts[2])
    if ending.status in ("aborted", "budget"):
        return []
    if ending.cause == "out of patience":
        return ["--flaky"]
    is_outdated = any(doubt.cause == "earlier call" for doubt in words.finder.doubts)
    if is_outdated and ending.status in ("all_pass", "none_pass"):
        # Once the change is put right, this verdict is the first that no longer holds.
        return [x for at in words.conclusion.rests_on[:1] for x in ("--forget", spec.name(at))]
    if disputed := words.conclusion.disputed:
        return [word for at in disputed for word in ("--forget", spec.name(at))]
    if ending.cause == "reversed" and not spec.graph:
        return ["--passing", "high" if settings.low_passes else "low"]
    if ending.cause == "reversed" and settings.low_passes:
        return ["--fix"]
    if ending.cause == "skips":
        return ["--max-skips", str(2 * max(settings.max_skips, ending.facts[0]))]
    if ending.cause in ("most probes", "unsure") and ending.facts[0] >= settings.most_probes:
        return ["--max-probes", str(2 * ending.facts[0])]
    if ending.status == "ambiguous" and (most := max(observations.skips.values(), default=0)):
        return ["--retries", str(most)]
    return None
