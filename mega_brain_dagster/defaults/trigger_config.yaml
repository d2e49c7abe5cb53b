# The policy. A change here re-extracts nothing, and gives a new policy version.
version: 1

thresholds:
  agent_creation_cargo:
    established:
      min_weighted_score: 10
      min_sources: 2
    emerging:
      min_weighted_score: 5
      min_sources: 1
      # What a role with no direct mention needs, to be established.
      promotion_rules:
        min_weighted_score: 15
        min_sources: 2

  entity_canonicalization:
    fuzzy_threshold: 0.85 # from here, two names go to review
    auto_merge_threshold: 0.95 # from here, they merge unasked
    min_occurrences_to_confirm: 3 # an emergent role or a concept is a candidate below this

  dossier_creation:
    deep_source_chunks: 3 # a source with this many chunks on a theme is deep
    theme:
      min_deep_sources: 2
      min_chunks: 8
    person:
      top_voices: 3
      min_chunks: 5
      min_quotes: 8 # whoever has this many usable quotes gets a dossier, on any theme or none

agents:
  min_quotes: 3 # for a role or a topic
  min_expert_quotes: 25 # for a person
  domains: [] # write agent files only for roles of these domains; empty means all

counting:
  set_aside_near_copies: true
  set_aside_repeats: true
