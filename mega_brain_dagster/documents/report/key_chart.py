"""The strongest roles against their threshold, as an image for places that run no script, such as the Dagster UI."""

import math
from html import escape

from mega_brain_dagster.documents.markdown import one_line
from mega_brain_dagster.registry.database import Registry
from mega_brain_dagster.registry.policy import load_policy

_ROLES, _ROW, _LEFT, _SPAN, _TOP, _LONGEST_TITLE = 15, 22, 190, 380, 28, 28
_COLOURS = {"ready": "#0f766e", "refused": "#c2801a", "below": "#94a3b8"}


def key_chart(registry: Registry) -> str:
    """An SVG of bars on a logarithmic scale."""
    bar = float(load_policy(registry.home).tiers.established.min_weighted_score)
    roles = registry.rows(f"""
        SELECT e.title, e.weighted_score::DOUBLE AS points,
            CASE WHEN t.refusal NOTNULL THEN 'refused' WHEN t.tier = 'established' THEN 'ready' ELSE 'below' END state
        FROM entities e LEFT JOIN triggers t ON t.entity_type = e.entity_type AND t.subject = e.canonical
        WHERE e.entity_type = 'role' ORDER BY points DESC, e.canonical LIMIT {_ROLES}
    """)
    scale = _SPAN / math.log1p(max([bar, 1, *(role["points"] for role in roles)]))
    height, line = _TOP + _ROW * len(roles) + 8, _LEFT + scale * math.log1p(bar)
    shapes = [f'<path d="M{line:.0f} 20V{height}" stroke="#475569" stroke-dasharray="4 3"/>']
    shapes.append(f'<text x="{line:.0f}" y="14" text-anchor="middle">threshold: {bar:g} points (log scale)</text>')
    for index, role in enumerate(roles):
        top, width = _TOP + _ROW * index, scale * math.log1p(role["points"])
        title = escape(one_line(role["title"])[:_LONGEST_TITLE])
        points = f"{role['points']:,.1f}".removesuffix(".0")
        note = ", not written" if role["state"] == "refused" else ""
        shapes += [
            f'<text x="{_LEFT - 8}" y="{top + 12}" text-anchor="end">{title}</text>',
            f'<rect x="{_LEFT}" y="{top}" width="{width:.0f}" height="16" rx="2" fill="{_COLOURS[role["state"]]}"/>',
            f'<text x="{_LEFT + width + 6:.0f}" y="{top + 12}">{points}{note}</text>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{height}" font-family="sans-serif" '
        f'font-size="12" fill="#1e293b"><rect width="100%" height="100%" fill="#fff"/>{"".join(shapes)}</svg>'
    )
