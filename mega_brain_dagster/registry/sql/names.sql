-- How often each source uses each name, before the names are resolved.
-- In: counted_mentions. Out: name_uses, name_counts.

CREATE TABLE name_uses AS
SELECT entity_type, name, source_key, count(*) AS mention_count, sum(weight)::DECIMAL(18, 1) AS weighted_score,
    count_if(detection_type = 'inferred')::BIGINT AS inferred, count_if(detection_type = 'emergent')::BIGINT AS emergent
FROM counted_mentions GROUP BY ALL;

CREATE TABLE name_counts AS
SELECT entity_type, name, sum(mention_count)::BIGINT AS mentions FROM name_uses GROUP BY ALL
UNION ALL
SELECT 'theme', name, count(*) FROM evidence_theme_hits
SEMI JOIN (FROM counted_sources WHERE status = 'indexed') USING (source_key)
ANTI JOIN (FROM counted_chunks WHERE repeated) USING (source_key, ordinal)
GROUP BY ALL;
