-- The themes of each chunk, after merges and renames. A theme that joined a listed one takes that one's code.

CREATE TABLE chunk_themes AS
SELECT t.chunk_id, t.source_id, t.ordinal, n.canonical AS theme,
    coalesce(any_value(listed.theme_code), min(t.theme_code)) AS theme_code,
    max(t.confidence) AS confidence,
    arg_max(t.keywords, (t.confidence, t.name)) AS keywords
FROM unresolved_themes t
JOIN names n ON n.entity_type = 'theme' AND n.name = t.name
LEFT JOIN listed_themes listed ON listed.slug = n.canonical
GROUP BY t.chunk_id, t.source_id, t.ordinal, n.canonical;
