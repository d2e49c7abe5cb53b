-- What is counted beside each wanted subject: one row for each subject, relation and other thing, the closest first.
-- A tie says only that two things are named in the same chunks, or who speaks there. It states no relationship.
CREATE OR REPLACE TEMP TABLE ties AS
WITH wanted AS (SELECT unnest($types::VARCHAR[]) AS entity_type, unnest($names::VARCHAR[]) AS canonical),
-- An inferred role is a guess from a task, and is not named in its chunk.
named AS MATERIALIZED (
    SELECT DISTINCT chunk_id, source_id, entity_type, coalesce(job, canonical) AS canonical
    FROM mentions LEFT JOIN jobs ON entity_type = 'role' AND role = canonical
    WHERE entity_type <> 'person' AND detection_type <> 'inferred'
),
spoken AS MATERIALIZED (
    SELECT chunk_id, source_id, 'person' AS entity_type, person AS canonical, speaker_part FROM chunks
    WHERE NOT repeated AND person NOTNULL
),
own AS MATERIALIZED (
    FROM named SEMI JOIN wanted USING (entity_type, canonical)
    UNION ALL SELECT * EXCLUDE (speaker_part) FROM spoken SEMI JOIN wanted USING (entity_type, canonical)
),
totals AS (SELECT entity_type AS relation, canonical AS other, count(*) AS total FROM named GROUP BY ALL),
together AS (
    SELECT o.entity_type, o.canonical, n.entity_type AS relation, n.canonical AS other,
        count(*) AS chunks, count(DISTINCT o.source_id) AS sources
    FROM own o JOIN named n USING (chunk_id)
    WHERE (o.entity_type <> n.entity_type OR o.canonical <> n.canonical)
        AND NOT (o.entity_type = 'person' AND n.entity_type = 'theme')
    GROUP BY ALL
),
counted AS (
    -- Dividing by the other's total keeps what is named everywhere from leading every list.
    SELECT t.*, NULL::INTEGER AS rank, chunks * sources / sqrt(total) AS closeness
    FROM together t JOIN totals USING (relation, other)
    UNION ALL
    SELECT entity_type, canonical, 'source', source_id, count(*), 1, NULL, count(*) FROM own GROUP BY 1, 2, 4
    UNION ALL
    -- A host asks about everything, so is no voice on a role.
    SELECT o.entity_type, o.canonical, 'person', s.canonical, count(*), count(DISTINCT o.source_id), NULL, count(*)
    FROM own o JOIN spoken s USING (chunk_id)
    WHERE o.entity_type = 'role' AND s.speaker_part IS DISTINCT FROM 'host' GROUP BY 1, 2, 4
    UNION ALL
    SELECT 'theme', theme, 'person', person, chunk_count, source_count, rank, -rank FROM voices
    UNION ALL
    SELECT 'person', person, 'theme', theme, chunk_count, source_count, rank, -place FROM known_for
)
SELECT entity_type, canonical, relation, other, chunks, sources, rank,
    count(*) OVER alike AS out_of, (sum(chunks) OVER alike)::BIGINT AS all_chunks,
    row_number() OVER (alike ORDER BY closeness DESC, other) AS place
FROM counted SEMI JOIN wanted USING (entity_type, canonical)
WINDOW alike AS (PARTITION BY entity_type, canonical, relation)
QUALIFY place <= $most
