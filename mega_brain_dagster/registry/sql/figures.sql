-- From the staged tables to what the policy judges: mentions, quotes and voices, and each entity's figures.

CREATE TABLE people AS SELECT name, canonical FROM names WHERE entity_type = 'person';

CREATE TABLE resolved_mentions AS
SELECT m.chunk_id, m.source_id, m.ordinal, m.entity_type, n.canonical, m.surface, m.detection_type, m.weight,
    m.start_offset, m.end_offset, coalesce(p.canonical, m.detail) AS detail
FROM unresolved_mentions m JOIN names n USING (entity_type, name)
LEFT JOIN people p ON p.name = CASE WHEN m.entity_type = 'concept' THEN m.detail END
UNION ALL
SELECT chunk_id, source_id, ordinal, 'theme', theme, array_to_string(keywords, ', '), 'direct', 1.0, 0, 0, NULL
FROM chunk_themes;

-- A host's words are the context of a guest's, and never evidence. Only a pin has the score 1.
CREATE TABLE resolved_quotes AS
WITH found AS (
    SELECT c.chunk_id, c.source_id, p.entity_type, n.canonical, p.facet, least(p.score, 0.999) AS score, p.text,
        p.text_hash, p.context, p.start_offset, p.end_offset
    FROM evidence_quotes p
    JOIN counted_chunks c USING (source_key, ordinal)
    LEFT JOIN local_names l ON l.source_id = c.source_id AND l.name = if(p.entity_type = 'person', p.name, NULL)
    JOIN names n ON n.entity_type = p.entity_type AND n.name = coalesce(l.local_name, p.name)
    WHERE c.quotable AND NOT c.repeated AND c.speaker_part IS DISTINCT FROM 'host'
    -- Two names of one entity may both stand in a passage.
    QUALIFY row_number() OVER (
        PARTITION BY c.chunk_id, p.start_offset, p.end_offset, p.entity_type, n.canonical ORDER BY p.score DESC, p.name
    ) = 1
)
FROM (
    FROM found ANTI JOIN pinned_quotes USING (chunk_id, entity_type, canonical)
    UNION ALL BY NAME
    SELECT *, 1.0::DOUBLE AS score, 0 AS start_offset, length(text) AS end_offset FROM pinned_quotes
)
WHERE text_hash NOT IN (SELECT text_hash FROM excluded_quotes);

-- What the inbox already gives for the sources that an import names is taken off, so that nothing counts twice.
CREATE TABLE resolved_imports AS
WITH given AS MATERIALIZED (
    SELECT d.*, n.canonical, row_number() OVER () AS id FROM declared d JOIN names n USING (entity_type, name)
),
counted AS (
    SELECT id, count(*) AS mention_count, sum(weight) AS weighted_score,
        count_if(detection_type = 'inferred') AS inferred, count_if(detection_type = 'emergent') AS emergent
    FROM (SELECT id, entity_type, canonical, unnest(list_distinct(sources)) AS source_id FROM given)
    JOIN resolved_mentions USING (entity_type, canonical, source_id)
    GROUP BY id
)
SELECT entity_type, canonical, sources, entity,
    greatest(g.mention_count - coalesce(c.mention_count, 0), 0) AS mention_count,
    greatest(g.inferred - coalesce(c.inferred, 0), 0)::BIGINT AS inferred,
    greatest(g.emergent - coalesce(c.emergent, 0), 0)::BIGINT AS emergent,
    greatest(g.weighted_score::DECIMAL(18, 1) - coalesce(c.weighted_score, 0), 0)::DECIMAL(18, 1) AS weighted_score
FROM given g LEFT JOIN counted c USING (id);

CREATE TABLE figures AS
WITH parts AS (
    SELECT entity_type, canonical, [source_id] AS sources, count(*) AS mention_count, sum(weight) AS weighted_score,
        count_if(detection_type = 'inferred') AS inferred, count_if(detection_type = 'emergent') AS emergent
    FROM resolved_mentions GROUP BY entity_type, canonical, source_id
    UNION ALL
    SELECT entity_type, canonical, sources, mention_count, weighted_score, inferred, emergent FROM resolved_imports
),
quoted AS (
    SELECT entity_type, canonical, count(DISTINCT text_hash) AS quotes FROM resolved_quotes GROUP BY ALL
)
SELECT entity_type, canonical, sum(mention_count)::BIGINT AS mention_count, sum(weighted_score) AS weighted_score,
    list_distinct(flatten(list(sources))) AS sources,
    sum(inferred)::BIGINT AS inferred_count, sum(emergent)::BIGINT AS emergent_count,
    greatest(sum(mention_count - inferred - emergent), 0)::BIGINT AS direct_count,
    coalesce(any_value(quotes), 0) AS quote_count
FROM parts LEFT JOIN quoted USING (entity_type, canonical)
GROUP BY entity_type, canonical;

CREATE TABLE theme_coverage AS
SELECT theme, sum(chunks)::BIGINT AS chunks, map_from_entries(list((source_id, chunks))) AS by_source
FROM (SELECT theme, source_id, count(*) AS chunks FROM chunk_themes GROUP BY ALL)
GROUP BY theme;

CREATE TABLE theme_voices AS
-- Where a ready-made chunk has no speaker, the people that it declares stand in.
WITH speaking AS (
    SELECT DISTINCT m.chunk_id, m.canonical AS person
    FROM resolved_mentions m JOIN counted_chunks c USING (chunk_id)
    WHERE m.entity_type = 'person'
        AND (m.detection_type = 'speaker' OR (m.detection_type = 'declared' AND c.label IS NULL))
        AND c.speaker_part IS DISTINCT FROM 'host'
)
SELECT theme, person, count(*) AS chunk_count, count(DISTINCT source_id) AS source_count,
    row_number() OVER (PARTITION BY theme ORDER BY chunk_count DESC, source_count DESC, person) AS rank
FROM chunk_themes JOIN speaking USING (chunk_id)
GROUP BY theme, person;
