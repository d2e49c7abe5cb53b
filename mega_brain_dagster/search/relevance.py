"""The second step of a search: the ranking model reads the best candidates, and they are ordered again."""

import math
from collections.abc import Sequence
from itertools import accumulate

from mega_brain_dagster.search.models import MULTILINGUAL_RERANKER, ModelError
from mega_brain_dagster.search.query import ParsedQuery
from mega_brain_dagster.search.ranking import Candidate, best_first, weighted
from mega_brain_dagster.search.reranker import OFF, Reranker

BY_WORDS = "first"
# As many as two cores read in about 0.7 s. The multilingual model has twice the layers.
_DEPTHS = {"english": 44, "multilingual": 24}
_LEAST_DEPTH = 4
_LOOKED_AT = 10
_FEWEST_FOREIGN = 4
"""Of the first candidates, to call for the multilingual model."""
_CONTEXT_WORDS, _TITLE_WORDS = 24, 8
_CLAIM_WEIGHT = 0.2
"""The model judges a written claim far better than speech, so for an insight its logit counts this much more."""
_CLAIM_COST = 0.4
"""The time that it takes to judge a claim, as a share of that for a passage."""


def rerank(
    reranker: Reranker, query: ParsedQuery, ranked: Sequence[Candidate], effort: float
) -> tuple[list[Candidate], str, str | None]:
    """Order the best candidates by the model. Return all, the name of the weights used, and a warning or None.

    `effort` is the share of the usual number of candidates that the model reads.
    """
    if reranker.setting == OFF or not ranked:
        return list(ranked), BY_WORDS, None
    first = [candidate.passage.language for candidate in ranked[:_LOOKED_AT]]
    is_english = query.language == "en" and first.count("pt") * _LOOKED_AT < _FEWEST_FOREIGN * len(first)
    model = reranker.model(is_english=is_english)
    name = "multilingual" if model.name == MULTILINGUAL_RERANKER else "english"
    costs = accumulate(_CLAIM_COST if candidate.passage.insight else 1 for candidate in ranked)
    depth = sum(cost <= max(_DEPTHS[name] * effort, _LEAST_DEPTH) for cost in costs)
    judged, rest = ranked[:depth], ranked[depth:]
    try:
        logits = reranker.score(model, query.text, [text_to_judge(query, candidate) for candidate in judged])
    except ModelError as error:
        return list(ranked), BY_WORDS, str(error)
    for candidate, logit in zip(judged, logits, strict=True):
        candidate.measures |= {"reranker": logit / 4, "first": candidate.score / 4}
        candidate.measures["length"] = math.log(1 + len(candidate.said.split()))
        candidate.score = weighted(name, candidate.measures) + _CLAIM_WEIGHT * logit * bool(candidate.passage.insight)
    judged = best_first(judged)
    # The others keep their order, below all that were judged.
    shift = judged[-1].score - rest[0].score - 0.01 if rest else 0
    for candidate in rest:
        candidate.score += shift
    return [*judged, *rest], name, None


def text_to_judge(query: ParsedQuery, candidate: Candidate) -> str:
    """Return the text that the model reads: the passage after its context, or an insight's question and claim.

    A handbook seldom says whose it is, and a guest says "we", so the names that the source is about go first.
    """
    source, parts = candidate.source, list(candidate.about)
    if candidate.speaker in query.speakers:
        parts.append(candidate.speaker or "")
    elif source and source.is_page and not candidate.speaker and source.title not in candidate.above:
        parts.append(" ".join(source.title.split()[:_TITLE_WORDS]))
    if insight := candidate.insight:
        return " ".join(filter(None, (*parts, insight.question, insight.name and f"{insight.name}:", insight.claim)))
    parts.append(" ".join(candidate.above.replace(" > ", ", ").split()[-_CONTEXT_WORDS:]))
    above, text = ", ".join(dict.fromkeys(filter(None, parts))), candidate.passage.text
    return f"{above}{' ' if above.endswith(('?', '.', ':')) else ': '}{text}" if above else text
