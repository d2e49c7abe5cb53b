# The policy. A change here re-extracts nothing, and gives a new policy version.
version: 1

# The points of one mention of a role.
weights:
  strong: 2.0
  direct: 1.0
  inferred: 0.7
  emergent: 0.5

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
    domain_boost: 0.10 # added where a name's domain_hint fits the other name; it never leads to a merge

  dossier_creation:
    deep_source_chunks: 3 # a source with this many chunks on a theme is deep
    theme:
      min_deep_sources: 2
      min_chunks: 8
    person:
      top_voices: 3
      min_chunks: 5
      min_own_quotes: 8 # whoever has this many usable quotes gets a dossier, on any theme or none

agents:
  min_quotes: 3 # for a role or a topic
  min_expert_quotes: 1 # for a person who has a dossier
  domains: [] # write agent files only for roles of these domains; empty means all
  # The head, VP, director and lead of one function share an agent file. So do the titles in each of these lists.
  same_job:
    - [HEAD-OF-MARKETING, CMO]
    - [HEAD-OF-PRODUCT, CPO]
    - [HEAD-OF-PEOPLE, HEAD-OF-HR, HEAD-OF-PEOPLE-OPERATIONS, CHRO]
    - [HEAD-OF-CUSTOMER-SUCCESS, CCO]
    - [HEAD-OF-TALENT, HEAD-OF-RECRUITING]
    - [SALES-REP, ACCOUNT-EXECUTIVE, STRATEGIC-ACCOUNT-LEADER]
    - [SDR, BDR]
    - [SALES-ENGINEER, SOLUTIONS-ARCHITECT, CUSTOMER-ENGINEER]
    - [CUSTOMER-SUCCESS-MANAGER, CUSTOMER-SUCCESS]
    - [SUPPORT-AGENT, SUPPORT-ENGINEER]
    - [IMPLEMENTATION-SPECIALIST, IMPLEMENTATION-ENGINEER, PROFESSIONAL-SERVICES-ENGINEER]
    - [MARKETER, MARKETING-MANAGER]
    - [GROWTH-MARKETER, GROWTH-MANAGER, GROWTH-SPECIALIST]
    - [SOFTWARE-ENGINEER, DEVELOPER]
    - [DEVOPS-ENGINEER, SRE]
    - [MACHINE-LEARNING-ENGINEER, AI-ENGINEER]
    - [PRODUCT-DESIGNER, DESIGNER]
    - [HR-BUSINESS-PARTNER, HR-SPECIALIST]
  own_job: [TECH-LEAD, EXECUTIVE-DIRECTOR, PROJECT-LEAD] # these sound like the leader of a function, and are not

counting:
  set_aside_near_copies: true
  set_aside_repeats: true
  near_copy_share: 0.5 # a source is a version of another where this much of its text stands in that one,
  near_copy_spread: 0.93 # and this many of its stretches hold some of that
  repeat_share: 0.6 # a chunk is a repeat where this much of it is counted elsewhere,
  widespread_share: 0.3 # or this much of it is widespread text, such as a sponsor read
  widespread_sources: 3 # text in this many sources is widespread, and is never quoted

# The share of its score that a knowledge item keeps in a search, by its status.
decay:
  superseded: 0.5
  partly_superseded: 0.8
  deprecated: 0.5
  rejected: 0.7

# When `mega-brain task sweep` creates a task.
sweep:
  min_recalls: 3 # for a subject that was recalled this often,
  min_failures: 2 # and failed this often
  min_unanswered: 3 # for a question that found no evidence this often
