-- Which sources have much of their text in one that ranks before them, and which of these are near copies.
-- In: ranked_prose, repeated_grams. Out: source_overlaps, and shared_grams for the repeats.

-- Most grams occur once, and can tell nothing.
CREATE TABLE shared_grams AS
WITH live AS (
    SELECT r.rank::INTEGER AS rank, f.ordinal, f.stretch, f.gram
    FROM evidence_fingerprints f JOIN ranked_prose r USING (source_key)
)
FROM live SEMI JOIN repeated_grams USING (gram);

CREATE TABLE source_overlaps AS
WITH sizes AS (
    SELECT r.rank, source_key, f.grams
    FROM (SELECT source_key, count(*) AS grams FROM evidence_fingerprints GROUP BY source_key) f
    JOIN ranked_prose r USING (source_key)
    SEMI JOIN (FROM evidence_sources WHERE word_count >= getvariable('fewest_words')) USING (source_key)
    WHERE getvariable('set_aside_near_copies')
),
-- Pairing each gram with its first holder alone keeps a template in a thousand files from making a million pairs.
first_holders AS (
    SELECT gram, min(rank) AS original FROM shared_grams GROUP BY gram
),
candidates AS (
    SELECT g.rank, h.original
    FROM shared_grams g JOIN first_holders h USING (gram) JOIN sizes s USING (rank)
    WHERE h.original < g.rank
    GROUP BY g.rank, h.original, s.grams
    HAVING count(*) >= 0.4 * getvariable('near_copy_share')::DECIMAL(7, 6) * s.grams
),
in_common AS (
    SELECT c.rank, c.original, count(*) AS grams, count(DISTINCT g.stretch) AS stretches
    FROM candidates c JOIN shared_grams g USING (rank)
    SEMI JOIN shared_grams o ON o.rank = c.original AND o.gram = g.gram
    GROUP BY c.rank, c.original
),
spreads AS (
    SELECT rank, count(DISTINCT stretch) AS stretches
    FROM evidence_fingerprints JOIN (FROM sizes SEMI JOIN candidates USING (rank)) USING (source_key)
    GROUP BY rank
)
-- A revision or a second transcription differs a little here and there. A filled-in template differs wholly somewhere.
SELECT o.rank, o.original,
    o.grams >= getvariable('near_copy_share')::DECIMAL(7, 6) * s.grams
        AND o.stretches >= getvariable('near_copy_spread')::DECIMAL(7, 6) * p.stretches AS is_near_copy
FROM in_common o JOIN sizes s USING (rank) JOIN spreads p USING (rank);
