-- The role mentions that count, under the names that their own source gave them.

CREATE TABLE role_mentions AS
SELECT c.chunk_id, c.source_id, m.* EXCLUDE (weight), m.weight::DECIMAL(2, 1) AS weight
FROM evidence_mentions m JOIN counted_chunks c USING (source_key, ordinal)
WHERE m.entity_type = 'role' AND NOT c.repeated;
