-- Which insights each subject's documents may show, and how much of the subject's sources a model has read.

-- A thing is known by its name, without case, accents, signs and a leading article.
CREATE OR REPLACE TEMP TABLE recommended AS
SELECT insight_id, source_id, name, speaker,
    regexp_replace(strip_accents(lower(name)), '^(the|an?|[oa]s?) |[^\pL\pN+#]', '', 'g') AS thing
FROM insights WHERE kind = 'recommendation' AND thing <> '';

CREATE OR REPLACE TEMP TABLE tallies AS
SELECT thing, min(name) AS name, count(DISTINCT source_id) AS sources,
    coalesce(list(DISTINCT speaker ORDER BY speaker) FILTER (speaker NOTNULL), []) AS speakers
FROM recommended GROUP BY thing;

-- An insight fits a subject better if its passages name the subject or score as useful, if the model filed it under no
-- other, and if it has steps or a tally. The pages of one folder, such as a handbook, are one voice.
CREATE OR REPLACE TEMP TABLE filed AS
WITH subjects AS (
    SELECT DISTINCT insight_id, entity_type, coalesce(job, canonical) AS canonical
    FROM (FROM insight_subjects UNION ALL FROM on_methods) LEFT JOIN jobs ON entity_type = 'role' AND role = canonical
),
named AS (
    SELECT DISTINCT insight_id, entity_type, coalesce(job, canonical) AS canonical
    FROM insight_quotes JOIN mentions USING (chunk_id) LEFT JOIN jobs ON entity_type = 'role' AND role = canonical
    WHERE entity_type IN ('role', 'theme')
),
steps AS (SELECT insight_id, count(*) AS steps FROM insight_steps GROUP BY ALL),
useful AS (SELECT insight_id, max(score) AS score FROM insight_quotes JOIN quotes USING (chunk_id) GROUP BY ALL),
folders AS (SELECT source_id, regexp_replace(path, '/[^/]*$', '') AS folder FROM sources WHERE status = 'indexed')
SELECT entity_type, canonical, insight_id, kind, source_id, coalesce(person, folder) AS voice, thing,
    (named.insight_id NOTNULL)::INTEGER + 2 * coalesce(score, 0) + 1 / count(*) OVER (PARTITION BY insight_id, entity_type)
        + least(coalesce(steps, 0), 3) / 3 + coalesce(tallies.sources, 0) AS fit
FROM subjects JOIN insights USING (insight_id) JOIN folders USING (source_id)
LEFT JOIN named USING (insight_id, entity_type, canonical)
LEFT JOIN useful USING (insight_id) LEFT JOIN steps USING (insight_id)
LEFT JOIN recommended USING (insight_id, source_id) LEFT JOIN tallies USING (thing)
WHERE entity_type <> 'concept' OR canonical IN (SELECT canonical FROM frameworks UNION SELECT canonical FROM on_methods);

-- Within each kind, every voice has its turn before any has a second. A thing is recommended once.
CREATE OR REPLACE TEMP TABLE shortlisted AS
WITH turns AS (
    SELECT *, row_number() OVER (PARTITION BY entity_type, canonical, kind, voice, thing ORDER BY fit DESC, insight_id) turn
    FROM filed
    QUALIFY thing IS NULL
        OR row_number() OVER (PARTITION BY entity_type, canonical, thing ORDER BY fit DESC, insight_id) = 1
)
SELECT entity_type, canonical, insight_id, thing,
    row_number() OVER (PARTITION BY entity_type, canonical, kind ORDER BY turn, fit DESC, insight_id) AS place
FROM turns
QUALIFY place <= CASE kind WHEN 'principle' THEN 14 WHEN 'definition' THEN 5 ELSE 8 END;

CREATE OR REPLACE TEMP TABLE compared AS
SELECT entity_type, coalesce(job, canonical) AS canonical, question_id, question, disputed, position, stance, insight_id,
    row_number() OVER (PARTITION BY entity_type, coalesce(job, canonical) ORDER BY positions.rowid) AS place
FROM positions LEFT JOIN jobs ON entity_type = 'role' AND role = canonical;

-- A subject's sources are those that name it or have an insight on it, and a person's those in which they speak.
CREATE OR REPLACE TEMP TABLE coverage AS
WITH own AS (
    SELECT entity_type, coalesce(job, canonical) AS canonical, source_id
    FROM mentions LEFT JOIN jobs ON entity_type = 'role' AND role = canonical WHERE entity_type <> 'person'
    UNION SELECT 'person', person, source_id FROM chunks WHERE person NOTNULL AND NOT repeated
    UNION SELECT entity_type, canonical, source_id FROM filed
),
counts AS (SELECT entity_type, canonical, count(*) AS insights FROM filed GROUP BY ALL)
SELECT entity_type, canonical, count(*) AS sources, count(*) FILTER (unread_words = 0) AS read,
    count(*) FILTER (unread_words > 0) AS begun, coalesce(any_value(insights), 0) AS insights
FROM own LEFT JOIN insight_coverage USING (source_id) LEFT JOIN counts USING (entity_type, canonical)
GROUP BY entity_type, canonical HAVING read + begun > 0;
