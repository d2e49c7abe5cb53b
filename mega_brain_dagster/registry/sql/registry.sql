-- One view for each table of schema.yaml. Each is wholly ordered, so that equal inputs give equal rows.

CREATE VIEW registry_sources AS FROM counted_sources ORDER BY path, source_id;

CREATE VIEW registry_chunks AS
SELECT c.* EXCLUDE (person), p.canonical AS person,
    coalesce(regexp_replace(p.canonical, ' \(in .+\)$', ''), c.person, c.label) AS speaker
FROM counted_chunks c
LEFT JOIN local_names l ON l.source_id = c.source_id AND l.name = c.person
LEFT JOIN people p ON p.name = coalesce(l.local_name, c.person)
ORDER BY c.source_id, c.ordinal;

CREATE VIEW registry_mentions AS
FROM resolved_mentions
ORDER BY entity_type, canonical, source_id, ordinal, start_offset, end_offset, detection_type, surface;

CREATE VIEW registry_entities AS
SELECT f.*, len(f.sources) AS source_count, j.title, j.slug, j.status, j.domains, j.reason
FROM figures f JOIN judged j USING (entity_type, canonical)
ORDER BY f.entity_type, f.weighted_score DESC, f.canonical;

CREATE VIEW registry_aliases AS
WITH spellings AS (
    SELECT entity_type, canonical, name AS alias FROM names WHERE entity_type <> 'role'
    UNION
    SELECT entity_type, canonical, lower(replace(name, '-', ' ')) FROM names WHERE entity_type = 'role' AND name <> canonical
    UNION
    -- One source may define an acronym in its own way; as an alias it goes to the role for which it stands most.
    SELECT 'role', first(canonical ORDER BY uses DESC, canonical), alias FROM (
        SELECT canonical, lower(surface) AS alias, count(*) AS uses FROM resolved_mentions
        WHERE entity_type = 'role' AND detection_type <> 'inferred' GROUP BY ALL
    ) GROUP BY alias
    UNION
    SELECT entity_type, n.canonical, unnest(d.aliases) FROM declared d JOIN names n USING (entity_type, name)
)
SELECT DISTINCT * FROM spellings WHERE alias <> canonical ORDER BY ALL;

CREATE VIEW registry_merges AS FROM name_merges ORDER BY entity_type, canonical, name, other;

CREATE VIEW registry_imports AS FROM resolved_imports ORDER BY entity_type, canonical, entity;

CREATE VIEW registry_theme_assignments AS FROM chunk_themes ORDER BY source_id, ordinal, confidence DESC, theme;

CREATE VIEW registry_voices AS FROM theme_voices ORDER BY theme, rank;

CREATE VIEW registry_quotes AS
FROM resolved_quotes ORDER BY entity_type, canonical, facet, score DESC, chunk_id, start_offset, end_offset;

CREATE VIEW registry_triggers AS
FROM (FROM agent_triggers UNION ALL FROM dossier_triggers) ORDER BY kind, entity_type, subject;

CREATE VIEW registry_review_queue AS
WITH doubted AS (
    SELECT entity_type, unnest([name, candidate]) AS canonical FROM review_pairs
),
-- A chunk that names them tells more than one that they speak, and a long one more than a short one.
shown AS (
    SELECT m.entity_type, m.canonical,
        arg_min(m.chunk_id, (m.end_offset = 0, -least(c.word_count, 40), m.source_id, m.ordinal)) AS chunk_id
    FROM resolved_mentions m SEMI JOIN doubted USING (entity_type, canonical) JOIN counted_chunks c USING (chunk_id)
    WHERE c.quotable
    GROUP BY ALL
)
SELECT d.*, i.impact, a.chunk_id AS name_chunk_id, b.chunk_id AS candidate_chunk_id
FROM review_pairs d JOIN impacts i USING (review_id)
LEFT JOIN shown a ON a.entity_type = d.entity_type AND a.canonical = d.name
LEFT JOIN shown b ON b.entity_type = d.entity_type AND b.canonical = d.candidate
ORDER BY i.impact DESC, d.score DESC, d.review_id;
