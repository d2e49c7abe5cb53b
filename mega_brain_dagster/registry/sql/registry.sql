-- One view for each table of schema.yaml. Each is wholly ordered, so that equal inputs give equal rows.

CREATE VIEW registry_sources AS FROM counted_sources ORDER BY path, source_id;

CREATE TABLE indexed AS SELECT source_key, source_id, position FROM counted_sources WHERE status = 'indexed';

CREATE VIEW registry_chunks AS
SELECT source_id || ':' || ordinal AS chunk_id, source_id, e.*, c.repeated, c.quotable, c.revised_by,
    p.speaker_part, p.person, coalesce(p.speaker, e.label) AS speaker
FROM evidence_chunks e JOIN counted_chunks c USING (source_key, ordinal) JOIN indexed USING (source_key)
LEFT JOIN (
    SELECT speaker_key, speaker_part, canonical AS person,
        coalesce(regexp_replace(canonical, ' \(in .+\)$', ''), speaker_entities.person) AS speaker
    FROM speaker_entities
) p USING (speaker_key)
ORDER BY position, ordinal;

CREATE VIEW resolved_mentions AS
SELECT m.source_key, m.ordinal, n.entity, m.entity_type, n.canonical, m.surface, m.detection_type, m.weight,
    m.start_offset, m.end_offset, coalesce(introducer.canonical, m.detail) AS detail
FROM counted_mentions m JOIN names n USING (entity_type, name)
LEFT JOIN (
    SELECT source_key, detail, 'concept' AS entity_type, canonical
    FROM (SELECT DISTINCT source_key, detail FROM evidence_mentions WHERE detail NOTNULL AND entity_type = 'concept') d
    LEFT JOIN (SELECT source_key, name AS detail, full_name FROM source_names) USING (source_key, detail)
    JOIN names ON entity_type = 'person' AND name = coalesce(full_name, detail)
) introducer USING (source_key, entity_type, detail)
UNION ALL
SELECT source_key, ordinal, entity, 'theme', theme, array_to_string(keywords, ', '), 'direct', 1.0, 0, 0, NULL
FROM chunk_themes;

CREATE VIEW registry_mentions AS
SELECT source_id || ':' || ordinal AS chunk_id, * FROM resolved_mentions JOIN indexed USING (source_key)
ORDER BY entity, position, ordinal, start_offset, end_offset, detection_type, surface;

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
        SELECT canonical, lower(surface) AS alias, count(*) AS uses
        FROM counted_mentions JOIN names USING (entity_type, name)
        WHERE entity_type = 'role' AND detection_type <> 'inferred' GROUP BY ALL
    ) GROUP BY alias
    UNION
    SELECT entity_type, n.canonical, unnest(d.aliases) FROM declared d JOIN names n USING (entity_type, name)
)
SELECT DISTINCT * FROM spellings WHERE alias <> canonical ORDER BY ALL;

CREATE VIEW registry_merges AS FROM name_merges ORDER BY entity_type, canonical, name, other;

CREATE VIEW registry_imports AS FROM resolved_imports ORDER BY entity_type, canonical, entity;

CREATE VIEW registry_theme_assignments AS
SELECT source_id || ':' || ordinal AS chunk_id, * FROM chunk_themes JOIN indexed USING (source_key)
ORDER BY position, ordinal, confidence DESC, entity;

CREATE VIEW registry_voices AS FROM theme_voices ORDER BY theme, rank;

CREATE VIEW registry_jobs AS FROM role_jobs ORDER BY role;

-- Only a pin has the score 1.
CREATE VIEW registry_quotes AS
SELECT source_id || ':' || ordinal AS chunk_id, *, NULL AS related
FROM (
    SELECT source_key, ordinal, entity, facet, least(score, 0.999) AS score, is_good, text, q.text_hash, context,
        start_offset, end_offset
    FROM evidence_quotes p
    JOIN (FROM counted_quotes JOIN (SELECT DISTINCT entity, entity_type FROM names) USING (entity)) q
        USING (source_key, ordinal, start_offset, end_offset, entity_type, name)
    UNION ALL BY NAME
    SELECT *, 1.0::DOUBLE AS score, true AS is_good, 0 AS start_offset, length(text) AS end_offset FROM pinned_quotes
    UNION ALL BY NAME
    SELECT *, true AS is_good FROM further_uses
)
JOIN (SELECT DISTINCT entity, entity_type, canonical FROM names) USING (entity) JOIN indexed USING (source_key)
ORDER BY entity, facet, score DESC, position, ordinal, start_offset, end_offset;

CREATE VIEW registry_frameworks AS
SELECT canonical, i.source_id || ':' || ordinal AS chunk_id, explained_by, credited_to, is_own AS self_named,
    credit.source_id || ':' || credit_ordinal AS credit_chunk_id
FROM explained JOIN indexed i USING (source_key) LEFT JOIN indexed credit ON credit.source_key = credit_key
ORDER BY canonical;

CREATE VIEW registry_triggers AS
FROM (FROM agent_triggers UNION ALL FROM dossier_triggers) ORDER BY kind, entity_type, subject;

CREATE VIEW registry_review_queue AS
WITH doubted AS (
    FROM names SEMI JOIN (SELECT entity_type, unnest([name, candidate]) AS canonical FROM review_pairs)
    USING (entity_type, canonical)
),
places AS (
    SELECT source_key, ordinal, entity_type, canonical, end_offset
    FROM counted_mentions JOIN doubted USING (entity_type, name)
    UNION ALL
    SELECT source_key, ordinal, 'theme', theme, 0 FROM chunk_themes SEMI JOIN doubted USING (entity)
),
-- A chunk that names them tells more than one that they speak, and a long one more than a short one.
shown AS MATERIALIZED (
    SELECT entity_type, canonical,
        arg_min(source_id || ':' || ordinal, (end_offset = 0, -least(word_count, 40), position, ordinal)) AS chunk_id
    FROM places JOIN indexed USING (source_key) JOIN evidence_chunks USING (source_key, ordinal)
    ANTI JOIN (FROM counted_chunks WHERE NOT quotable) USING (source_key, ordinal)
    GROUP BY ALL
)
SELECT d.*, i.impact, a.chunk_id AS name_chunk_id, b.chunk_id AS candidate_chunk_id
FROM review_pairs d JOIN impacts i USING (review_id)
LEFT JOIN shown a ON a.entity_type = d.entity_type AND a.canonical = d.name
LEFT JOIN shown b ON b.entity_type = d.entity_type AND b.canonical = d.candidate
ORDER BY i.impact DESC, d.score DESC, d.review_id;
