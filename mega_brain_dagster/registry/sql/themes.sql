-- The themes of each chunk, after merges and renames. A theme that joined a listed one takes that one's code.

CREATE TABLE chunk_themes AS
SELECT t.source_key, t.ordinal, n.canonical AS theme, n.entity, coalesce(listed.theme_code, t.theme_code) AS theme_code,
    t.confidence, t.keywords, t.name
FROM (
    FROM evidence_theme_hits
    UNION ALL
    SELECT source_key, ordinal, upper(topic), confidence, keywords, name
    FROM evidence_topic_hits JOIN topic_names USING (name) WHERE derived
) t
SEMI JOIN (FROM counted_sources WHERE status = 'indexed') USING (source_key)
ANTI JOIN (FROM counted_chunks WHERE repeated) USING (source_key, ordinal)
JOIN names n ON n.entity_type = 'theme' AND n.name = t.name
LEFT JOIN listed_themes listed ON listed.slug = n.canonical;

-- Two names of one theme may both stand in a chunk.
DELETE FROM chunk_themes WHERE rowid IN (
    SELECT rowid FROM chunk_themes
    QUALIFY row_number() OVER (PARTITION BY source_key, ordinal, entity ORDER BY confidence DESC, name DESC) > 1
);
