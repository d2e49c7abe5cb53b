-- All the mentions that count, before their names are resolved. A lone first name is nobody in particular.

CREATE TABLE unresolved_mentions AS
-- A host whose full name only other sources give has it in all of this source's mentions.
WITH completed AS (
    SELECT source_key, m.entity_type, m.name, min(c.person) AS full_name
    FROM evidence_mentions m JOIN counted_chunks c USING (source_key, ordinal)
    WHERE m.detection_type = 'speaker' AND m.name <> c.person GROUP BY ALL
)
FROM role_mentions
UNION ALL BY NAME
SELECT c.chunk_id, c.source_id, m.* EXCLUDE (name, weight, detail), coalesce(f.full_name, l.local_name, m.name) AS name,
    m.weight::DECIMAL(2, 1) AS weight, coalesce(introducer.local_name, m.detail) AS detail
FROM evidence_mentions m JOIN counted_chunks c USING (source_key, ordinal)
LEFT JOIN completed f USING (source_key, entity_type, name)
LEFT JOIN local_names l ON l.source_id = c.source_id AND l.name = if(m.entity_type = 'person', m.name, NULL)
LEFT JOIN local_names introducer ON introducer.source_id = c.source_id AND introducer.name = m.detail
WHERE m.entity_type <> 'role' AND m.detection_type <> 'unresolved' AND NOT c.repeated;

CREATE TABLE unresolved_themes AS
SELECT c.chunk_id, c.source_id, h.*
FROM evidence_theme_hits h JOIN counted_chunks c USING (source_key, ordinal)
WHERE NOT c.repeated;

CREATE TABLE name_counts AS
SELECT entity_type, name, count(*) AS mentions FROM unresolved_mentions GROUP BY ALL
UNION ALL
SELECT 'theme', name, count(*) FROM unresolved_themes GROUP BY ALL;
