-- What the documents of each subject are made from, as a hash. A sum of hashes is the same in any order of the rows.

-- A quote is shown with the words around it, so all of its source counts: the content, and what other sources change.
CREATE OR REPLACE TEMP TABLE source_keys AS
SELECT source_id, hash(source_key, title, path, date, url, warnings, chunks) AS source
FROM sources
JOIN (
    SELECT source_id, sum(hash(ordinal, speaker, person, quotable, repeated)) AS chunks FROM chunks GROUP BY ALL
) USING (source_id)
WHERE status = 'indexed';

-- A concept's quote also counts with the themes of its chunk.
CREATE OR REPLACE TEMP TABLE quoted AS
SELECT entity_type, coalesce(job, canonical) AS canonical, sum(hash(q, source, struck, themes, framework)) AS quotes
FROM (SELECT q.*, {replaced} AS is_replaced FROM quotes q WHERE is_good) q
JOIN source_keys USING (source_id)
LEFT JOIN (
    SELECT chunk_id, sum(hash(s.ordinal, struck)) AS struck
    FROM struck_chunks s JOIN chunks c USING (source_id)
    WHERE abs(s.ordinal - c.ordinal) <= if(c.speaker NOTNULL, {reach}, 0) GROUP BY ALL
) USING (chunk_id)
LEFT JOIN jobs ON entity_type = 'role' AND role = canonical
LEFT JOIN (
    SELECT chunk_id, 'concept' AS entity_type, sum(hash(theme)) AS themes FROM theme_assignments GROUP BY ALL
) USING (chunk_id, entity_type)
LEFT JOIN (SELECT canonical, 'concept' AS entity_type, f AS framework FROM frameworks f) USING (canonical, entity_type)
GROUP BY 1, 2;

-- A tie counts with all that a document shows of the other end: its title, its link, or the quotes that define it.
-- A person's rank on a theme moves with almost any new source, and only a home's own template can show it.
WITH tied AS (
    SELECT entity_type, canonical, sum(hash(tie)) AS ties FROM (
        SELECT t.* REPLACE (if(t.entity_type <> 'person' OR $own_templates, t.rank, NULL) AS rank),
            e.title, e.slug, t.relation || ':' || t.other IN (SELECT unnest($ready::VARCHAR[])), d.quotes,
            (s.title, s.path, s.url, s.warnings), k.source, o.struck
        FROM ties t
        LEFT JOIN entities e ON e.entity_type = t.relation AND e.canonical = t.other
        LEFT JOIN quoted d ON t.relation = 'concept' AND d.entity_type = 'concept' AND d.canonical = t.other
        LEFT JOIN sources s ON t.relation = 'source' AND s.source_id = t.other AND s.status = 'indexed'
        -- A person's sources introduce them.
        LEFT JOIN source_keys k ON t.entity_type = 'person' AND k.source_id = s.source_id
        LEFT JOIN (
            SELECT source_id, sum(hash(ordinal, struck)) AS struck FROM struck_chunks WHERE ordinal <= {opening} GROUP BY ALL
        ) o ON o.source_id = k.source_id
    ) tie GROUP BY ALL
)
SELECT entity_type, canonical, coalesce(quotes, 0)::VARCHAR || '/' || coalesce(ties, 0)::VARCHAR
FROM quoted FULL JOIN tied USING (entity_type, canonical)
