-- How far the counted sources cover each topic. What a host says, such as the name of a segment, does not count.
-- In: counted_sources, counted_chunks. Out: covered_topics.

CREATE TABLE covered_topics AS
WITH by_source AS MATERIALIZED (
    SELECT key, name, title, listed, titled, subject_share, source_key, count(*) AS chunks
    FROM evidence_topic_hits
    SEMI JOIN (FROM counted_sources WHERE status = 'indexed') USING (source_key)
    SEMI JOIN (FROM counted_chunks WHERE quotable AND NOT (repeated OR by_host)) USING (source_key, ordinal)
    GROUP BY ALL HAVING count(*) >= 3
),
spelled AS (
    SELECT key, list({'name': name, 'title': title, 'chunks': chunks} ORDER BY chunks DESC, -len(name), name)
        AS spellings
    FROM (
        SELECT key, name, first(title ORDER BY chunks DESC, title) AS title, sum(chunks)::BIGINT AS chunks
        FROM by_source GROUP BY ALL
    ) GROUP BY key
),
counted AS (
    SELECT key, bool_or(listed) AS listed, count(*) AS sources, sum(chunks)::BIGINT AS chunks, count_if(titled) AS titles,
        sum(subject_share::DECIMAL(4, 2)) / count(*) AS subject_share,
        -- Many sources that dwell on it weigh more than many that touch it, and a title more than either.
        sum((ln(chunks - 1) + 2 * titled::INTEGER)::DECIMAL(8, 2)) * if(bool_or(listed), 2, 1) AS weight
    FROM by_source GROUP BY key HAVING sources >= 2
)
FROM counted JOIN spelled USING (key);
