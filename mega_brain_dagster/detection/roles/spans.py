"""A role at a span of the whole source, and how such spans are kept from overlapping."""

from bisect import bisect_right
from typing import NamedTuple

STRONG, DIRECT, INFERRED, EMERGENT = 2.0, 1.0, 0.7, 0.5


class RoleSpan(NamedTuple):
    start: int
    end: int
    role: str
    weight: float
    seniority: str | None = None


def without_overlaps(found: list[RoleSpan]) -> list[RoleSpan]:
    """In text order with no overlap: the earliest wins, then the longest, then the heaviest."""
    kept: list[RoleSpan] = []
    for item in sorted(found, key=lambda item: (item.start, -item.end, -item.weight)):
        if not kept or kept[-1].end <= item.start:
            kept.append(item)
    return kept


def fill_gaps(found: list[RoleSpan], others: list[RoleSpan]) -> list[RoleSpan]:
    """`found`, which is in text order with no overlap, and those of `others` that fit in its gaps."""
    if not others:
        return found
    ends = [item.end for item in found]
    places = ((bisect_right(ends, item.start), item) for item in others)
    fitting = [item for place, item in places if place == len(found) or item.end <= found[place].start]
    return sorted(found + without_overlaps(fitting))
