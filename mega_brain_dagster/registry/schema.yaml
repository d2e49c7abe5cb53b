# The registry's tables. The tables, their comments, the schema check and docs/registry.md all follow this file.
sources:
  about: One row for each source in the inbox, and one for each file that gave none.
  columns:
    source_id: [VARCHAR, "The id that the file declares, else one made from its content. Unique."]
    path: [VARCHAR, "The file, relative to the inbox, with forward slashes."]
    status: [VARCHAR, "indexed, duplicate, skipped or failed."]
    reason: [VARCHAR, "Why it is not indexed, and the remedy."]
    layer: [VARCHAR, "L1 public, L2 team or L3 private."]
    format: [VARCHAR, "The format in which it was read."]
    kind: [VARCHAR, "prose, agent_log or adr. Only prose gives mentions."]
    title: [VARCHAR, "The declared title or first heading, else the name of the file or its folder."]
    date: [VARCHAR, "The declared date, as 2025-03-04, 2025-03 or 2025, unless it was withheld."]
    url: [VARCHAR, "The declared link, unless it was withheld."]
    guests: ["VARCHAR[]", "The declared guests."]
    duplicate_of: [VARCHAR, "For a duplicate, the source that was kept."]
    version_of: [VARCHAR, "Where it is one of several versions of a text, the newest of them, which may be itself."]
    version_rank: [INTEGER, "Its place among those versions, from 1 for the newest. Equal where nothing tells which is newer."]
    warnings: ["VARCHAR[]", "What is doubtful about it."]
    facts: [JSON, "The `layout` of its turns, its `left_out_words` and why (`left_out`), and the status of an ADR."]
    chunk_count: [INTEGER, "Its chunks."]
    word_count: [INTEGER, "Its words."]
    repeated_chunks: [INTEGER, "Its chunks that were set aside, because they are counted elsewhere."]
    source_key: [BIGINT, "The key of its evidence in the segments."]
chunks:
  about: One row for each turn or paragraph of an indexed source. The text is in the view chunk_text.
  columns:
    chunk_id: [VARCHAR, "The source's id, a colon and the ordinal. This is the citation."]
    source_id: [VARCHAR, "Its source."]
    ordinal: [INTEGER, "Its place in the source, from 1."]
    speaker: [VARCHAR, "The person who speaks, or the label where it names nobody."]
    person: [VARCHAR, "The speaker's entity. It tells apart speakers who are known by the same first name alone."]
    speaker_part: [VARCHAR, "host or guest, where the sources show it."]
    start_seconds: [DOUBLE, "When it begins."]
    line: [INTEGER, "The line on which it begins."]
    page: [INTEGER, "The page on which it begins."]
    heading: [VARCHAR, "The headings above it."]
    declared_id: [VARCHAR, "The id that a ready-made chunk declares."]
    word_count: [INTEGER, "Its words."]
    repeated: [BOOLEAN, "Its text is counted in another chunk, so it gives no mentions."]
    has_secret: [BOOLEAN, "It holds a key or a password."]
    quotable: [BOOLEAN, "It holds no secret, is not widespread (by default, in three or more sources), and is no mere copy or teaser."]
    revised_by: [VARCHAR, "In an older version, the chunk of a newer one that has other words for it."]
mentions:
  about: One row for each place where a counted chunk names or implies an entity.
  columns:
    chunk_id: [VARCHAR, "Its chunk."]
    source_id: [VARCHAR, "Its source."]
    entity_type: [VARCHAR, "role, person, theme or concept."]
    canonical: [VARCHAR, "Its entity."]
    surface: [VARCHAR, "The words as they stand; for a theme, its keywords."]
    detection_type: [VARCHAR, "How it was found. For a role: direct, inferred or emergent."]
    weight: ["DECIMAL(2,1)", "Its points. For a role, by default: 2.0 strong, 1.0 direct, 0.7 inferred, 0.5 emergent."]
    start_offset: [INTEGER, "Where it begins in the chunk's text, from 0."]
    end_offset: [INTEGER, "Where it ends. A speaker, a theme and a concept in a heading have an empty span."]
    detail: [VARCHAR, "For a role, its seniority. For a concept, who introduces it."]
entities:
  about: One row for each role, person, theme and concept.
  columns:
    entity_type: [VARCHAR, "role, person, theme or concept."]
    canonical: [VARCHAR, "Its name. Unique within its type."]
    title: [VARCHAR, "Its name as running text shows it."]
    slug: [VARCHAR, "The name of its document. Unique within its type."]
    status: [VARCHAR, "active, tracking or emergent_candidate."]
    mention_count: [BIGINT, "Its mentions, imported ones included."]
    weighted_score: ["DECIMAL(18,1)", "The exact sum of their weights."]
    source_count: [BIGINT, "The sources that they are in."]
    direct_count: [BIGINT, "Its mentions that are neither inferred nor emergent."]
    inferred_count: [BIGINT, "Its inferred mentions."]
    emergent_count: [BIGINT, "Its emergent mentions."]
    quote_count: [BIGINT, "Its distinct usable quotes. For a role or a theme, only the good ones count."]
    domains: ["VARCHAR[]", "Its domains."]
    reason: [VARCHAR, "Why it has this status, and what it lacks."]
aliases:
  about: One row for each other name of an entity.
  columns:
    entity_type: [VARCHAR, "role, person, theme or concept."]
    canonical: [VARCHAR, "The entity."]
    alias: [VARCHAR, "The other name."]
merges:
  about: One row for each link that made two names one entity.
  columns:
    entity_type: [VARCHAR, "role, person, theme or concept."]
    canonical: [VARCHAR, "The entity that holds both."]
    name: [VARCHAR, "One name."]
    other: [VARCHAR, "The other."]
    method: [VARCHAR, "human, alias, taxonomy or fuzzy."]
    score: [DOUBLE, "Their similarity for a fuzzy link, else 1."]
imports:
  about: One row for each entity that the journal adds, by an import or through the Python API.
  columns:
    entity_type: [VARCHAR, "role, person, theme or concept."]
    canonical: [VARCHAR, "The entity that it joined."]
    mention_count: [BIGINT, "The mentions that it adds."]
    weighted_score: ["DECIMAL(18,1)", "The points that it adds."]
    sources: ["VARCHAR[]", "The sources that it names."]
    entity: [JSON, "All that was given."]
theme_assignments:
  about: One row for each counted chunk and each theme that it is about.
  columns:
    chunk_id: [VARCHAR, "The chunk."]
    source_id: [VARCHAR, "Its source."]
    theme_code: [VARCHAR, "The theme's code, such as 07-PRICING."]
    theme: [VARCHAR, "The theme's entity."]
    confidence: [DOUBLE, "From 0 to 1."]
    keywords: ["VARCHAR[]", "The terms that matched."]
theme_candidates:
  about: One row for each topic outside the taxonomy that became a theme, or that `themes suggest` offers.
  columns:
    canonical: [VARCHAR, "Its name as a theme."]
    title: [VARCHAR, "Its name as the sources or the model write it."]
    origin: [VARCHAR, "sources, or insights where a model named it."]
    derived: [BOOLEAN, "The build made it a theme."]
    source_count: [BIGINT, "The sources that dwell on it, or that have an insight on it."]
    chunk_count: [BIGINT, "Their chunks on it."]
    chunk_ids: ["VARCHAR[]", "Up to three chunks that show it."]
voices:
  about: One row for each person and each theme on which they speak. A host who interviews a guest is not counted.
  columns:
    theme: [VARCHAR, "The theme's entity."]
    person: [VARCHAR, "The person's entity."]
    rank: [INTEGER, "Their place on this theme, from 1."]
    chunk_count: [BIGINT, "Their chunks on it."]
    source_count: [BIGINT, "The sources that these are in."]
jobs:
  about: One row for each role. The titles of one job share an agent file.
  columns:
    role: [VARCHAR, "The role."]
    job: [VARCHAR, "The role that names the file: the commonest established title of the job, or else the role itself."]
    quote_count: [BIGINT, "The distinct good quotes on all titles of the job."]
quotes:
  about: One row for each passage that can be quoted, and the entity and facet that it is about.
  columns:
    chunk_id: [VARCHAR, "Its chunk, which is its citation."]
    source_id: [VARCHAR, "Its source."]
    entity_type: [VARCHAR, "role, theme, concept, or the person who says it."]
    canonical: [VARCHAR, "The entity that it is about."]
    facet: [VARCHAR, "What it tells of the entity."]
    score: [DOUBLE, "Its rank among quotes, from 0 to 1. A pinned one has 1."]
    is_good: [BOOLEAN, "It scores high enough for a document to show it."]
    text: [VARCHAR, "The verbatim words."]
    text_hash: [VARCHAR, "Their key, by which a quote is excluded."]
    context: [VARCHAR, "The question or heading above it."]
    related: [VARCHAR, "Always null. It is kept for queries that name it."]
    start_offset: [INTEGER, "Where it begins in the chunk's text, from 0."]
    end_offset: [INTEGER, "Where it ends."]
frameworks:
  about: One row for each concept that a source explains as a method or a model.
  columns:
    canonical: [VARCHAR, "The concept."]
    chunk_id: [VARCHAR, "Where its best explanation begins."]
    explained_by: [VARCHAR, "The person who speaks there."]
    credited_to: [VARCHAR, "Whom a quote credits with it."]
    self_named: [BOOLEAN, "That person is the quote's speaker, who gives it its name."]
    credit_chunk_id: [VARCHAR, "The chunk of that quote."]
triggers:
  about: One row for each recommendation to write a document, or to keep watching.
  columns:
    kind: [VARCHAR, "agent or dossier."]
    entity_type: [VARCHAR, "role for an agent; theme, person or concept for a dossier."]
    subject: [VARCHAR, "The entity."]
    tier: [VARCHAR, "established or emerging."]
    action: [VARCHAR, "create_agent, create_dossier or track."]
    reason: [VARCHAR, "The figures against the bar."]
    needs: [JSON, "What still lacks for the established tier."]
    refusal: [VARCHAR, "Why nothing is written, though the trigger stands."]
    policy_version: [VARCHAR, "The policy that decided."]
review_queue:
  about: One row for each open question on whether two entities are one.
  columns:
    review_id: [VARCHAR, "Stable while both names are there."]
    entity_type: [VARCHAR, "role, person, theme or concept."]
    name: [VARCHAR, "The entity with fewer mentions."]
    candidate: [VARCHAR, "The entity that it may be."]
    score: [DOUBLE, "The similarity of their names."]
    impact: [DOUBLE, "The points that a merge would move, plus 100 where it would change a tier and 1,000 where it would change a document."]
    name_chunk_id: [VARCHAR, "A chunk that shows the one."]
    candidate_chunk_id: [VARCHAR, "A chunk that shows the other."]
insights:
  about: One row for each claim that a model wrote, and whose quotes stand in a source.
  columns:
    insight_id: [VARCHAR, "Made from its claim and its quotes. Unique."]
    source_id: [VARCHAR, "Its source."]
    chunk_id: [VARCHAR, "The chunk of its longest quote."]
    kind: [VARCHAR, "principle, method, figure, mistake, definition or recommendation."]
    claim: [VARCHAR, "One model-written sentence."]
    name: [VARCHAR, "What the source calls the method, the term or the thing that it recommends."]
    speaker: [VARCHAR, "Who speaks in that chunk."]
    person: [VARCHAR, "The speaker's entity."]
    question: [VARCHAR, "The model-written question that it answers."]
    credited_to: [VARCHAR, "Whom the source credits with it."]
    ordered: [BOOLEAN, "It has steps, and their order matters."]
    model: [VARCHAR, "The label of the model."]
    read_at: [VARCHAR, "When the model's reply was stored."]
insight_steps:
  about: One row for each step or part of a method.
  columns:
    insight_id: [VARCHAR, "The method."]
    step: [INTEGER, "Its place, from 1."]
    claim: [VARCHAR, "One model-written sentence."]
insight_quotes:
  about: One row for each quote of an insight. A quote that runs through several chunks has a row for each.
  columns:
    insight_id: [VARCHAR, "The insight."]
    step: [INTEGER, "The step that it supports, or 0 for the claim itself."]
    position: [INTEGER, "Its place among the quotes of that step, from 1."]
    chunk_id: [VARCHAR, "Its chunk, which is its citation."]
    text: [VARCHAR, "The verbatim words."]
    context: [VARCHAR, "The question or heading above it."]
    start_offset: [INTEGER, "Where it begins in the chunk's text, from 0."]
    end_offset: [INTEGER, "Where it ends."]
insight_subjects:
  about: One row for each insight and each entity that it is filed under.
  columns:
    insight_id: [VARCHAR, "The insight."]
    entity_type: [VARCHAR, "role, theme, concept, or the person who says it, unless that is the host."]
    canonical: [VARCHAR, "The entity."]
insight_coverage:
  about: One row for each source that a model has read, in whole or in part.
  columns:
    source_id: [VARCHAR, "The source."]
    read_words: [INTEGER, "Its words that were read."]
    unread_words: [INTEGER, "Its words that are still to be read. Advertising, secrets and excluded text never are."]
    insight_count: [INTEGER, "Its insights."]
positions:
  about: One row for each insight that holds a position on a question, as a model compared them.
  columns:
    entity_type: [VARCHAR, "role, theme or concept."]
    canonical: [VARCHAR, "The entity whose insights were compared."]
    question_id: [VARCHAR, "The same in all rows of one question."]
    question: [VARCHAR, "The model-written question."]
    disputed: [BOOLEAN, "Different voices take different positions on it. Otherwise several share one."]
    position: [INTEGER, "The position's place among those on the question, from 1."]
    stance: [VARCHAR, "The position, in one model-written sentence."]
    insight_id: [VARCHAR, "An insight that states it."]
    model: [VARCHAR, "The label of the model that compared."]
