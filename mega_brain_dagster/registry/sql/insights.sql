-- The registry's insights, from those that were placed in the sources. They count for no entity and fire no trigger.

-- An insight stands while each of its chunks is quotable. Where two sources hold it, the less private one has it.
CREATE TABLE standing_insights AS
SELECT p.*, s.source_id, s.position, e.canonical AS person, c.by_host,
    coalesce(regexp_replace(e.canonical, ' \(in .+\)$', ''), e.person, e.label) AS speaker
FROM placed_insights p
JOIN (FROM counted_sources WHERE status = 'indexed') s USING (source_key)
JOIN counted_chunks c USING (source_key, ordinal)
LEFT JOIN speaker_entities e USING (source_key, speaker_key)
ANTI JOIN (
    FROM placed_quotes JOIN counted_chunks USING (source_key, ordinal) WHERE NOT quotable
) USING (source_key, insight_id)
QUALIFY row_number() OVER (PARTITION BY insight_id ORDER BY s.layer, c.repeated, s.position) = 1;

CREATE VIEW registry_insights AS
SELECT source_id || ':' || ordinal AS chunk_id, * FROM standing_insights
ORDER BY position, ordinal, start_offset, insight_id;

CREATE VIEW registry_insight_steps AS
FROM placed_steps SEMI JOIN standing_insights USING (source_key, insight_id) ORDER BY insight_id, step;

CREATE VIEW registry_insight_quotes AS
SELECT source_id || ':' || q.ordinal AS chunk_id, q.*
FROM placed_quotes q JOIN standing_insights USING (source_key, insight_id) ORDER BY insight_id, step, q.position;

-- A role or topic that the model gives counts only if it is an entity already.
CREATE VIEW registry_insight_subjects AS
WITH given AS (FROM placed_subjects SEMI JOIN standing_insights USING (source_key, insight_id))
SELECT insight_id, entity_type, canonical FROM given JOIN names USING (entity_type, name)
UNION
SELECT insight_id, g.entity_type, canonical
FROM given g JOIN judged j ON j.entity_type = g.entity_type AND lower(j.title) = lower(g.written)
UNION
-- An insight belongs to each framework that its quotes name, and a method also to the one that they explain.
SELECT insight_id, 'concept', canonical
FROM placed_quotes q SEMI JOIN standing_insights USING (source_key, insight_id)
JOIN (FROM evidence_mentions WHERE entity_type = 'concept') m USING (source_key, ordinal)
JOIN (FROM names SEMI JOIN explained USING (entity)) USING (entity_type, name)
WHERE m.start_offset >= q.start_offset AND m.start_offset < q.end_offset
UNION
SELECT insight_id, 'concept', canonical
FROM placed_quotes JOIN explained USING (source_key, ordinal)
SEMI JOIN (FROM standing_insights WHERE kind = 'method' AND name IS NULL) USING (source_key, insight_id)
UNION
SELECT insight_id, 'person', person FROM standing_insights WHERE person NOTNULL AND NOT by_host
ORDER BY ALL;

-- The topics of the sources, and those that a model gave to several insights and that are no theme.
CREATE VIEW registry_theme_candidates AS
WITH quotable AS (FROM counted_chunks WHERE quotable AND NOT (repeated OR by_host)),
places AS (
    SELECT topic, 'sources' AS origin, derived, t.title, source_key, ordinal, confidence AS score
    FROM evidence_topic_hits JOIN topic_names t USING (name) SEMI JOIN quotable USING (source_key, ordinal)
    UNION ALL
    SELECT p.name, 'insights', false, upper(written[1]) || written[2:], source_key, ordinal, 1
    FROM placed_subjects p JOIN standing_insights USING (source_key, insight_id)
    WHERE entity_type = 'theme' AND p.name <> '' AND p.name NOT IN (SELECT name FROM topic_names)
        AND p.name NOT IN (SELECT name FROM names WHERE entity_type = 'theme')
        AND lower(written) NOT IN (SELECT lower(title) FROM judged WHERE entity_type = 'theme')
),
ranked AS (
    SELECT *, row_number() OVER (PARTITION BY topic, source_key ORDER BY score DESC, ordinal, title) AS turn
    FROM places JOIN indexed USING (source_key)
)
SELECT topic AS canonical, coalesce(any_value(t.title), min(ranked.title)) AS title, origin, ranked.derived,
    count(DISTINCT source_key) AS source_count, count(DISTINCT (source_key, ordinal)) AS chunk_count,
    list(source_id || ':' || ordinal ORDER BY turn, score DESC, position)[:3] AS chunk_ids
FROM ranked LEFT JOIN (FROM topic_names WHERE name = topic) t USING (topic)
WHERE NOT ranked.derived OR topic IN (SELECT name FROM names WHERE entity_type = 'theme')
GROUP BY topic, origin, ranked.derived HAVING chunk_count > 1
ORDER BY ranked.derived DESC, origin, source_count DESC, chunk_count DESC, canonical;

CREATE VIEW registry_insight_coverage AS
SELECT source_id, read_words, coalesce(unread_words, 0) AS unread_words, coalesce(insight_count, 0) AS insight_count
FROM placed_readings JOIN (FROM counted_sources WHERE status = 'indexed') USING (source_key)
LEFT JOIN (
    SELECT source_key, sum(words) AS unread_words
    FROM unread_chunks JOIN counted_chunks USING (source_key, ordinal) WHERE quotable GROUP BY ALL
) USING (source_key)
LEFT JOIN (SELECT source_key, count(*) AS insight_count FROM standing_insights GROUP BY ALL) USING (source_key)
ORDER BY source_id;

-- A question stands while all of its insights do, and while different voices hold it, which a merge can change.
CREATE VIEW registry_positions AS
WITH held AS (
    SELECT p.*, i.source_id, coalesce(i.person, i.source_id) AS voice
    FROM placed_positions p LEFT JOIN standing_insights i USING (insight_id)
), questions AS (
    SELECT question_id, max(position) > 1 AS disputed FROM held GROUP BY ALL
    HAVING count(source_id) = count(*) AND count(DISTINCT voice) > 1
        AND count(DISTINCT voice) = count(DISTINCT (position, voice))
), subjects AS (
    -- A subject that was renamed or merged is found again by its insights.
    SELECT question_id, first(canonical ORDER BY canonical <> name, canonical) AS canonical FROM (
        SELECT question_id, name, canonical, count(*) AS filed
        FROM held JOIN registry_insight_subjects USING (insight_id, entity_type) GROUP BY ALL
    ) SEMI JOIN (SELECT question_id, count(*) AS filed FROM held GROUP BY ALL) USING (question_id, filed)
    GROUP BY question_id
)
FROM held JOIN questions USING (question_id) JOIN subjects USING (question_id)
ORDER BY entity_type, canonical, disputed DESC, place, question_id, position, insight_id;
