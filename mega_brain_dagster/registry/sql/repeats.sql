-- Which chunks repeat text that is counted elsewhere, and which are too widespread to quote.
-- In: accounts, standing, version_chunks, shared_grams, speakers. Out: counted_sources, counted_chunks.

-- A place orders the chunks that share a text, and the first one counts. Inside a source that is the last chunk,
-- since a teaser comes before the talk that it is cut from. The versions of one text are one family.
CREATE TABLE long_chunks AS
SELECT s.rank, s.family, source_key, c.ordinal, c.words_hash, (s.turn << 32) + (2147483647 - c.ordinal) AS place
FROM evidence_chunks c JOIN standing s USING (source_key)
WHERE c.word_count >= getvariable('fewest_words') AND getvariable('set_aside_repeats');

-- `adds_nothing`: its very words, or the talk that it is cut from, can be quoted in its stead.
CREATE TABLE repeats AS
WITH grams AS (
    SELECT c.family, c.source_key, c.ordinal, c.place, g.gram
    FROM shared_grams g JOIN long_chunks c USING (rank, ordinal)
),
holders AS (
    SELECT gram, min(place) AS first_place, count(DISTINCT family) >= getvariable('widespread_sources') AS widespread
    FROM grams GROUP BY gram
),
shared AS (
    SELECT source_key, ordinal,
        count_if(place > first_place) AS elsewhere,
        count_if(place > first_place AND place >> 32 = first_place >> 32) AS in_own_source,
        count_if(widespread) AS widespread,
        count_if(widespread AND place > first_place) AS widespread_elsewhere
    FROM grams JOIN holders USING (gram)
    GROUP BY ALL
),
sizes AS (
    SELECT source_key, ordinal, count(*) AS grams
    FROM evidence_fingerprints SEMI JOIN shared USING (source_key, ordinal)
    GROUP BY ALL
),
-- A sponsor read is reworded each time, so less of it need match than of a text that stands in one other place.
in_part AS (
    SELECT source_key, ordinal,
        elsewhere >= getvariable('repeat_share')::DECIMAL(7, 6) * grams
            OR widespread_elsewhere >= getvariable('widespread_share')::DECIMAL(7, 6) * grams AS repeated,
        in_own_source >= getvariable('repeat_share')::DECIMAL(7, 6) * grams AS adds_nothing,
        widespread >= getvariable('widespread_share')::DECIMAL(7, 6) * grams AS widespread
    FROM shared JOIN sizes USING (source_key, ordinal)
),
in_whole AS (
    SELECT source_key, ordinal, place > first_place AS repeated, repeated AS adds_nothing, widespread
    FROM long_chunks JOIN (
        SELECT words_hash, min(place) AS first_place,
            count(DISTINCT family) >= getvariable('widespread_sources') AS widespread
        FROM long_chunks SEMI JOIN (SELECT words_hash FROM long_chunks GROUP BY ALL HAVING count(*) > 1) USING (words_hash)
        GROUP BY words_hash
    ) USING (words_hash)
)
SELECT source_key, ordinal, bool_or(repeated) AS repeated, bool_or(adds_nothing) AS adds_nothing,
    bool_or(widespread) AS widespread
FROM (FROM in_part UNION ALL FROM in_whole)
GROUP BY ALL;

-- A repeat in other words gives no mentions, yet can be quoted: the one word that differs may be the figure.
CREATE TABLE counted_chunks AS
SELECT source_key, ordinal, p.speaker_key, p.speaker_part IS NOT DISTINCT FROM 'host' AS by_host,
    r.repeated IS TRUE OR v.ordinal NOTNULL AS repeated,
    NOT (c.has_secret OR r.widespread IS TRUE OR if(v.ordinal NOTNULL, v.newer_key IS NULL, r.adds_nothing IS TRUE))
        AS quotable,
    v.revised_by
FROM evidence_chunks c
JOIN (FROM accounts WHERE status = 'indexed') a USING (source_key)
LEFT JOIN repeats r USING (source_key, ordinal)
LEFT JOIN (
    SELECT v.*, newer.source_id || ':' || v.newer_ordinal AS revised_by
    FROM version_chunks v LEFT JOIN (FROM accounts WHERE status = 'indexed') newer ON newer.source_key = v.newer_key
) v USING (source_key, ordinal)
LEFT JOIN speakers p USING (source_key, label);

-- The later steps join and sort by numbers, such as `position`, since that is several times as fast as by ids.
CREATE TABLE counted_sources AS
SELECT a.source_id, a.path, a.status, a.reason, a.layer, e.format, e.kind,
    a.title, a.date, a.url, coalesce(e.guests, []) AS guests, a.duplicate_of,
    a.version_of, a.version_rank,
    a.warnings, coalesce(e.facts, '{}') AS facts,
    coalesce(e.chunk_count, 0) AS chunk_count, coalesce(e.word_count, 0) AS word_count,
    coalesce(r.chunks, 0) AS repeated_chunks, a.source_key,
    row_number() OVER (ORDER BY a.source_id)::INTEGER AS position
FROM accounts a
LEFT JOIN evidence_sources e USING (source_key)
LEFT JOIN (SELECT source_key, count(*) AS chunks FROM counted_chunks WHERE repeated GROUP BY ALL) r
    ON r.source_key = a.source_key AND a.status = 'indexed';
