-- What the policy judges: the quotes and voices of each entity, and its figures.

CREATE TABLE source_figures AS
WITH uses AS (
    SELECT entity_type, canonical, source_key, mention_count, weighted_score, inferred, emergent
    FROM name_uses JOIN names USING (entity_type, name)
    UNION ALL
    SELECT 'theme', theme, source_key, count(*), count(*)::DECIMAL(18, 1), 0, 0 FROM chunk_themes GROUP BY ALL
)
SELECT * EXCLUDE (source_key)
FROM uses JOIN (SELECT source_key, source_id FROM counted_sources WHERE status = 'indexed') USING (source_key);

-- Which rows of the evidence are quotes, without their text. A host's words are the context of a guest's, and never
-- evidence.
CREATE TABLE counted_quotes AS
WITH short AS (
    SELECT source_key FROM evidence_sources WHERE word_count < if(
        source_key IN (SELECT source_key FROM evidence_speakers), getvariable('short_talk'), getvariable('short_note')
    )
),
counted AS (
    SELECT source_key, p.ordinal, p.start_offset, p.end_offset, p.name, n.entity, p.text_hash,
        p.score >= (getvariable('bars')::JSON ->> p.entity_type)::DOUBLE
            OR (p.entity_type = 'role' AND p.facet <> 'general' AND p.score >= getvariable('on_facet')) AS clears_bar,
        source_key IN (FROM short) AND (p.entity_type <> 'role' OR p.facet <> 'general')
            AND NOT contains(p.text, chr(10)) AS is_plain_statement
    FROM evidence_quotes p
    SEMI JOIN (FROM counted_chunks WHERE quotable AND NOT (repeated OR by_host)) USING (source_key, ordinal)
    ANTI JOIN excluded_quotes USING (text_hash)
    LEFT JOIN source_names own USING (source_key, entity_type, name)
    JOIN names n ON n.entity_type = p.entity_type AND n.name = coalesce(own.full_name, p.name)
    ANTI JOIN pinned_quotes USING (source_key, ordinal, entity, text_hash)
    -- Two names of one entity may both stand in a passage.
    QUALIFY row_number() OVER (
        PARTITION BY source_key, p.ordinal, p.start_offset, p.end_offset, n.entity ORDER BY p.score DESC, p.name
    ) = 1
)
-- Small inboxes work: until a subject has several quotes over the bar, the plain statements of short sources are good.
SELECT * EXCLUDE (clears_bar, is_plain_statement),
    clears_bar OR (is_plain_statement AND count_if(clears_bar) OVER (PARTITION BY entity) < getvariable('several'))
        AS is_good
FROM counted;

-- The scores were trained on business advice, and are lower on technical talk. So the six best quotes of a theme that
-- the sources cover at length need only a role's bar.
UPDATE counted_quotes SET is_good = true WHERE rowid IN (
    SELECT q.rowid
    FROM counted_quotes q JOIN evidence_quotes USING (source_key, ordinal, start_offset, end_offset, name)
    SEMI JOIN (SELECT entity FROM chunk_themes GROUP BY entity HAVING count(*) >= 50) USING (entity)
    WHERE entity_type = 'theme' AND score >= (getvariable('bars')::JSON ->> 'role')::DOUBLE
    QUALIFY row_number() OVER (PARTITION BY entity ORDER BY score DESC, q.text_hash, source_key, ordinal) <= 6
);

DELETE FROM pinned_quotes WHERE text_hash IN (FROM excluded_quotes);

-- What the inbox already gives for the sources that an import names is taken off, so that nothing counts twice.
CREATE TABLE resolved_imports AS
WITH given AS MATERIALIZED (
    SELECT d.*, n.canonical, row_number() OVER () AS id FROM declared d JOIN names n USING (entity_type, name)
),
counted AS (
    SELECT id, sum(mention_count) AS mention_count, sum(weighted_score) AS weighted_score,
        sum(inferred) AS inferred, sum(emergent) AS emergent
    FROM (SELECT id, entity_type, canonical, unnest(list_distinct(sources)) AS source_id FROM given)
    JOIN source_figures USING (entity_type, canonical, source_id)
    GROUP BY id
)
SELECT entity_type, canonical, sources, entity,
    greatest(g.mention_count - coalesce(c.mention_count, 0), 0)::BIGINT AS mention_count,
    greatest(g.inferred - coalesce(c.inferred, 0), 0)::BIGINT AS inferred,
    greatest(g.emergent - coalesce(c.emergent, 0), 0)::BIGINT AS emergent,
    greatest(g.weighted_score::DECIMAL(18, 1) - coalesce(c.weighted_score, 0), 0)::DECIMAL(18, 1) AS weighted_score
FROM given g LEFT JOIN counted c USING (id);

CREATE TABLE figures AS
WITH parts AS (
    SELECT entity_type, canonical, [source_id] AS sources, mention_count, weighted_score, inferred, emergent
    FROM source_figures
    UNION ALL
    SELECT entity_type, canonical, sources, mention_count, weighted_score, inferred, emergent FROM resolved_imports
),
quoted AS (
    SELECT entity_type, canonical, count(DISTINCT text_hash) FILTER (is_good OR entity_type = 'person') AS quotes,
        list(DISTINCT text_hash) FILTER (is_good) AS good_quotes
    FROM (
        SELECT entity, text_hash, is_good FROM counted_quotes
        UNION ALL SELECT entity, text_hash, true FROM pinned_quotes
    )
    JOIN (SELECT DISTINCT entity, entity_type, canonical FROM names) USING (entity)
    GROUP BY ALL
)
SELECT entity_type, canonical, sum(mention_count)::BIGINT AS mention_count, sum(weighted_score) AS weighted_score,
    list_distinct(flatten(list(sources))) AS sources,
    sum(inferred)::BIGINT AS inferred_count, sum(emergent)::BIGINT AS emergent_count,
    greatest(sum(mention_count - inferred - emergent), 0)::BIGINT AS direct_count,
    coalesce(any_value(quotes), 0) AS quote_count, coalesce(any_value(good_quotes), []) AS good_quotes
FROM parts LEFT JOIN quoted USING (entity_type, canonical)
GROUP BY entity_type, canonical;

CREATE TABLE theme_coverage AS
SELECT canonical AS theme, sum(mention_count)::BIGINT AS chunks,
    map_from_entries(list((source_id, mention_count))) AS by_source
FROM source_figures WHERE entity_type = 'theme' GROUP BY canonical;

CREATE TABLE speaker_entities AS
SELECT s.*, n.canonical
FROM speakers s
LEFT JOIN source_names own ON own.source_key = s.source_key AND own.name = s.own_name
LEFT JOIN (FROM names WHERE entity_type = 'person') n ON n.name = coalesce(own.full_name, s.person);

CREATE TABLE theme_voices AS
WITH speaking AS (
    SELECT source_key, ordinal, canonical AS person
    FROM counted_chunks JOIN speaker_entities USING (source_key, speaker_key) WHERE canonical NOTNULL AND NOT by_host
    UNION ALL
    -- Where a ready-made chunk has no speaker, the people that it declares stand in.
    SELECT DISTINCT source_key, ordinal, canonical
    FROM counted_mentions JOIN names USING (entity_type, name) JOIN counted_chunks USING (source_key, ordinal)
    WHERE entity_type = 'person' AND detection_type = 'declared' AND speaker_key IS NULL
)
SELECT theme, person, count(*) AS chunk_count, count(DISTINCT source_key) AS source_count,
    row_number() OVER (PARTITION BY theme ORDER BY chunk_count DESC, source_count DESC, person) AS rank
FROM chunk_themes JOIN speaking USING (source_key, ordinal)
GROUP BY theme, person;
