-- The mentions that count, under the names that their own sources give them. A lone first name is nobody in particular.
-- It is a view, since reading the evidence again costs less than storing a copy.
-- In: counted_sources, counted_chunks, source_names. Out: counted_mentions.

CREATE OR REPLACE VIEW counted_mentions AS
SELECT source_key, m.ordinal, m.entity_type, coalesce(own.full_name, m.name) AS name, m.surface, m.detection_type,
    -- The evidence marks a strong mention of a role by a weight above 1. What each level is worth is policy.
    CASE
        WHEN m.entity_type <> 'role' THEN (10 * m.weight)::TINYINT
        WHEN m.detection_type = 'inferred' THEN (10 * getvariable('inferred'))::TINYINT
        WHEN m.detection_type = 'emergent' THEN (10 * getvariable('emergent'))::TINYINT
        WHEN m.weight > 1 THEN (10 * getvariable('strong'))::TINYINT
        ELSE (10 * getvariable('direct'))::TINYINT
    END * 0.1 AS weight,
    m.start_offset, m.end_offset, m.detail
FROM evidence_mentions m
SEMI JOIN (FROM counted_sources WHERE status = 'indexed') USING (source_key)
ANTI JOIN (FROM counted_chunks WHERE repeated) USING (source_key, ordinal)
LEFT JOIN source_names own USING (source_key, entity_type, name)
WHERE m.detection_type <> 'unresolved';
