-- Who stands behind each speaker label, and who is a host, by what all the sources show together.
-- In: accounts. Out: speakers.

CREATE TABLE speakers AS
WITH labels AS (
    SELECT source_key, label, person, person AS own_name, speaker_part AS part,
        count(DISTINCT coalesce(person, label)) OVER (PARTITION BY source_key) > 1 AS in_dialogue
    FROM evidence_speakers
    SEMI JOIN (FROM accounts WHERE status = 'indexed') USING (source_key)
),
-- A host is "First" in some files and "First Last" in others.
full_names AS (
    SELECT split_part(person, ' ', 1) AS first_name, min(person) AS full_name, count(*) AS hosted
    FROM labels WHERE part = 'host' AND contains(person, ' ')
    GROUP BY first_name HAVING count(DISTINCT person) = 1
),
named AS (
    SELECT l.* REPLACE (
        CASE WHEN l.part = 'host' OR (l.part IS NULL AND f.hosted >= 3) THEN coalesce(f.full_name, l.person)
        ELSE l.person END AS person
    )
    FROM labels l LEFT JOIN full_names f ON f.first_name = l.person
),
-- One episode may not show it: a co-host asks little, and a host may do most of the talking.
regular_hosts AS (
    SELECT person FROM named WHERE in_dialogue AND person NOTNULL
    GROUP BY person HAVING count_if(part = 'host') >= greatest(2, 0.3 * count(*))
)
SELECT row_number() OVER (ORDER BY source_key, label)::INTEGER AS speaker_key, source_key, label, own_name, person,
    CASE
        WHEN NOT in_dialogue THEN nullif(part, 'host')
        WHEN person IN (FROM regular_hosts) AND NOT list_contains(coalesce(s.guests, []), person) THEN 'host'
        ELSE part
    END AS speaker_part
FROM named JOIN (SELECT source_key, guests FROM evidence_sources) s USING (source_key);
