-- What stands beside each subject: one row for each subject, relation and other thing, the closest first.
WITH wanted AS (SELECT unnest($types::VARCHAR[]) AS entity_type, unnest($names::VARCHAR[]) AS canonical),
named AS (
    SELECT DISTINCT chunk_id, source_id, entity_type, canonical FROM mentions
    WHERE entity_type <> 'person' AND detection_type <> 'inferred'
),
-- A host asks about everything, and is an authority on none of it.
spoken AS (
    SELECT c.chunk_id, c.source_id, e.entity_type, e.canonical
    FROM chunks c JOIN entities e ON e.entity_type = 'person' AND e.canonical = c.speaker
    WHERE NOT c.repeated AND (c.speaker_part IS DISTINCT FROM 'host' OR e.canonical IN (
        SELECT canonical FROM wanted WHERE entity_type = 'person'
    ))
),
own AS (
    SELECT DISTINCT chunk_id, source_id, entity_type, canonical
    FROM mentions SEMI JOIN wanted USING (entity_type, canonical) WHERE entity_type <> 'person'
    UNION ALL FROM spoken SEMI JOIN wanted USING (entity_type, canonical)
),
totals AS (SELECT entity_type AS relation, canonical AS other, count(*) AS total FROM named GROUP BY ALL),
together AS (
    SELECT o.entity_type, o.canonical, n.entity_type AS relation, n.canonical AS other,
        count(*) AS chunks, count(DISTINCT o.source_id) AS sources
    FROM own o JOIN named n USING (chunk_id)
    WHERE (o.entity_type, o.canonical) <> (n.entity_type, n.canonical)
        AND NOT (o.entity_type = 'person' AND n.entity_type = 'theme')
    GROUP BY ALL
),
ties AS (
    -- Dividing by the other's total keeps what is named everywhere from leading every list.
    SELECT t.* , NULL::INTEGER AS rank, chunks * sources / sqrt(total) AS closeness
    FROM together t JOIN totals USING (relation, other)
    UNION ALL
    SELECT entity_type, canonical, 'source', source_id, count(*), 1, NULL, count(*) FROM own GROUP BY 1, 2, 4
    UNION ALL
    SELECT o.entity_type, o.canonical, 'person', s.canonical, count(*), count(DISTINCT o.source_id), NULL, count(*)
    FROM own o JOIN spoken s USING (chunk_id) JOIN chunks c USING (chunk_id)
    WHERE o.entity_type = 'role' AND c.speaker_part IS DISTINCT FROM 'host' GROUP BY 1, 2, 4
    UNION ALL
    SELECT 'theme', theme, 'person', person, chunk_count, source_count, rank, -rank FROM voices
    UNION ALL
    SELECT 'person', person, 'theme', theme, chunk_count, source_count, rank, chunk_count FROM voices
)
SELECT entity_type, canonical, relation, other, chunks, sources, rank,
    count(*) OVER (PARTITION BY entity_type, canonical, relation) AS out_of,
    sum(chunks) OVER (PARTITION BY entity_type, canonical, relation)::BIGINT AS all_chunks
FROM ties SEMI JOIN wanted USING (entity_type, canonical)
QUALIFY row_number() OVER (PARTITION BY entity_type, canonical, relation ORDER BY closeness DESC, other) <= $most
ORDER BY entity_type, canonical, relation, closeness DESC, other
