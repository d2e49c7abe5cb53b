-- The concepts that a source explains as a method, each with its best explanation and whom a quote credits with it.
-- In: counted_quotes, counted_mentions, speaker_entities. Out: explained.

CREATE TABLE explained AS
WITH quoted AS MATERIALIZED (
    SELECT source_key, ordinal, start_offset, end_offset, entity, name, facet, score, position, canonical AS speaker
    FROM (FROM evidence_quotes WHERE entity_type = 'concept')
    JOIN counted_quotes USING (source_key, ordinal, start_offset, end_offset, name)
    SEMI JOIN (FROM names WHERE entity_type = 'concept') USING (entity)
    JOIN (FROM counted_sources WHERE status = 'indexed') USING (source_key)
    JOIN counted_chunks USING (source_key, ordinal) LEFT JOIN speaker_entities USING (source_key, speaker_key)
),
credits AS (
    SELECT q.entity, q.source_key, q.ordinal, position, detection_type = 'coined' AS is_own,
        if(is_own, coalesce(speaker, detail), coalesce(person.canonical, detail)) AS credited_to
    FROM (FROM evidence_mentions WHERE entity_type = 'concept' AND detail NOTNULL) m
    JOIN quoted q ON (m.source_key, m.ordinal, m.name) = (q.source_key, q.ordinal, q.name)
        AND m.start_offset >= q.start_offset AND m.start_offset < q.end_offset
    LEFT JOIN (FROM names WHERE entity_type = 'person') person ON person.name = detail
    -- A label such as "Speaker 1" names nobody.
    WHERE speaker NOTNULL OR NOT is_own
),
-- Whom a speaker credits goes before a speaker who only says "I call it".
credited AS (
    SELECT entity, credited_to, is_own, source_key AS credit_key, ordinal AS credit_ordinal
    FROM (SELECT *, count(*) OVER (PARTITION BY entity, credited_to) AS times FROM credits)
    QUALIFY row_number() OVER (PARTITION BY entity ORDER BY is_own, times DESC, position, ordinal, credited_to) = 1
)
SELECT entity, canonical, source_key, ordinal, speaker AS explained_by, credited.* EXCLUDE (entity),
    count(DISTINCT source_key) OVER (PARTITION BY entity) AS explaining_sources
FROM quoted JOIN (SELECT DISTINCT entity, canonical FROM names) USING (entity) LEFT JOIN credited USING (entity)
WHERE facet = 'method'
QUALIFY row_number() OVER (
    PARTITION BY entity ORDER BY coalesce(speaker = credited_to, false) DESC, score DESC, position, ordinal
) = 1;
