-- The role mentions that count, under the names that their own source gave them.
-- The evidence marks a strong mention by a weight above 1. What each level is worth is policy.

CREATE TABLE role_mentions AS
SELECT c.chunk_id, c.source_id, m.* EXCLUDE (weight),
    CASE
        WHEN m.detection_type = 'inferred' THEN getvariable('inferred')
        WHEN m.detection_type = 'emergent' THEN getvariable('emergent')
        WHEN m.weight > 1 THEN getvariable('strong')
        ELSE getvariable('direct')
    END::DECIMAL(2, 1) AS weight
FROM evidence_mentions m JOIN counted_chunks c USING (source_key, ordinal)
WHERE m.entity_type = 'role' AND NOT c.repeated;
