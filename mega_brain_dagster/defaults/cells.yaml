# The parts that act. In config/cells.yaml, give only the keys that you change, such as autonomy_default or owner.
# Autonomy: observe_only, recommend_only, human_approval or controlled. Moving or changing your files and running
# commands need approval at every level. A planned cell only recommends, and an experimental one needs approval.
# A cell that could not keep its contract does not act.
version: 1

cells:
  name_resolver:
    cell_id: cell.name_resolver
    name: Merges names that are nearly the same, and derives themes
    domain: entities
    status: active
    primary_srpvdal_role: REASON
    secondary_roles: [DECIDE, ACT, LEARN]
    autonomy_default: controlled
    action_permissions: &unasked [observe, recommend, mutate_with_approval, mutate]
    source_contract:
      merges: [entity_type, canonical, name, other, method, score]
      review_queue: [review_id, entity_type, name, candidate, score]
      theme_candidates: [canonical, title, derived, source_count, chunk_count]
    canonical_events: [merge_names, derive_theme]
    evaluation_gates: [schemas, references, canonical_names, segments_exist] # the registry's blocking checks
    audit_outputs: &audited [raw_payload_hash, action_id, approval_record_id, before, after]
    owner: &owner the owner of this home
    runbook: >-
      `mega-brain log --cell name_resolver` lists its merges and themes, and `mega-brain undo ID` vetoes one for good.
      If many merges are wrong, `mega-brain cells tune` gives a better threshold.

  agent_writer: &writer
    cell_id: cell.agent_writer
    name: Creates and retires agent files
    domain: documents
    status: active
    primary_srpvdal_role: ACT
    secondary_roles: [PLAN, VALIDATE]
    autonomy_default: controlled
    action_permissions: *unasked
    source_contract:
      triggers: [kind, entity_type, subject, tier, refusal, policy_version]
      quotes: [chunk_id, entity_type, canonical, facet, text]
      entities: [entity_type, canonical, title, slug, reason]
      aliases: [entity_type, canonical, alias]
      merges: [entity_type, canonical, name, other]
      sources: [source_id, path, title, url, warnings]
      chunks: [chunk_id, speaker, person, start_seconds, line, page]
      mentions: [chunk_id, entity_type, canonical]
      theme_assignments: [chunk_id, theme]
      voices: [theme, person, rank, chunk_count]
      jobs: [role, job, quote_count]
      frameworks: [canonical, chunk_id, credited_to, self_named, credit_chunk_id]
      insights: [insight_id, source_id, kind, claim, name, person]
      insight_quotes: [insight_id, step, chunk_id, text]
      insight_steps: [insight_id, step, claim]
      insight_subjects: [insight_id, entity_type, canonical]
      insight_coverage: [source_id, unread_words]
      positions: [entity_type, canonical, question, stance, insight_id]
    canonical_events: [create_document, retire_document]
    evaluation_gates: [inside_home, unchanged_since_proposed]
    audit_outputs: *audited
    owner: *owner
    runbook: >-
      `mega-brain why NAME` says why a document is written or not. Undo its creation to withhold it for good.
      After a failure, mend what the log names and run again.

  dossier_writer:
    <<: *writer
    cell_id: cell.dossier_writer
    name: Creates and retires dossiers and their index

  inbox_organizer:
    cell_id: cell.inbox_organizer
    name: Files loose inbox files by person or theme
    domain: inbox
    status: active
    primary_srpvdal_role: PLAN
    secondary_roles: [SENSE, VALIDATE, ACT, LEARN]
    autonomy_default: human_approval
    action_permissions: &approved [observe, recommend, mutate_with_approval]
    source_contract:
      sources: [source_id, path, status, layer, date]
      chunks: [source_id, speaker, speaker_part, word_count]
      theme_assignments: [source_id, theme, confidence]
      entities: [entity_type, canonical, slug]
    canonical_events: [move_file]
    evaluation_gates: [inside_inbox, same_layer, never_overwrites, unchanged_since_proposed]
    audit_outputs: *audited
    owner: *owner
    runbook: >-
      `mega-brain proposals run` proposes moves; approve or decline them. `mega-brain undo ID` moves a file back.
      A move that was cut short is finished by the next `proposals run`.

  threshold_tuner:
    cell_id: cell.threshold_tuner
    name: Recommends merge thresholds from your answers
    domain: policy
    status: active
    primary_srpvdal_role: LEARN
    secondary_roles: [PLAN, ACT]
    autonomy_default: human_approval
    action_permissions: *approved
    source_contract:
      merges: [entity_type, name, other, method, score]
    other_inputs: Your answers to reviews, and the merges that you undid.
    canonical_events: [set_threshold]
    evaluation_gates: [inside_home, unchanged_since_proposed]
    audit_outputs: *audited
    owner: *owner
    runbook: >-
      `mega-brain cells outcomes` shows the rates behind a recommendation, and `mega-brain cells tune` writes it to
      config/trigger_config.yaml. `mega-brain undo` restores the file.

  task_runner:
    cell_id: cell.task_runner
    name: Runs the scripts and hooks of tasks
    domain: tasks
    status: active
    primary_srpvdal_role: ACT
    secondary_roles: [PLAN, VALIDATE]
    autonomy_default: human_approval
    action_permissions: *approved
    source_contract: {}
    other_inputs: The task's file in tasks/, and the inputs that it is given.
    canonical_events: [run_script]
    evaluation_gates: [unchanged_since_proposed]
    audit_outputs: *audited
    compensation: A command cannot be undone. The log keeps its arguments and result, so that you can reverse it by hand.
    owner: *owner
    runbook: Read a task's file before you approve it. After a failure, see `mega-brain log --cell task_runner`.

  delegate:
    cell_id: cell.delegate
    name: Hands a prompt to the delegate command
    domain: tasks
    status: active
    primary_srpvdal_role: ACT
    secondary_roles: [REASON]
    autonomy_default: human_approval
    action_permissions: *approved
    source_contract: {}
    other_inputs: The task's prompt, and `delegate` in the settings.
    canonical_events: [run_delegate]
    evaluation_gates: [unchanged_since_proposed]
    audit_outputs: *audited
    compensation: A prompt that was sent cannot be taken back. Remove `delegate` from the settings to send no more.
    owner: *owner
    runbook: Set `delegate` in config/settings.yaml. After a failure, see `mega-brain log --cell delegate`.

  importer:
    cell_id: cell.importer
    name: Imports entities and scans existing documents
    domain: exchange
    status: active
    primary_srpvdal_role: SENSE
    secondary_roles: [VALIDATE, ACT]
    autonomy_default: controlled
    action_permissions: *unasked
    source_contract:
      sources: [source_id, status, layer]
    other_inputs: An ENTITY-REGISTRY.json file, and existing agents, dossiers and notes.
    canonical_events: [import_entities]
    evaluation_gates: [nothing_private]
    audit_outputs: *audited
    compensation: An import is a journal entry, which `mega-brain undo` takes back.
    owner: *owner
    runbook: Try an import with `--dry-run` first. `mega-brain undo` takes it back.

  hygiene:
    cell_id: cell.hygiene
    name: Creates tasks for what needs tidying
    domain: hygiene
    status: active
    primary_srpvdal_role: VALIDATE
    secondary_roles: [SENSE, PLAN, ACT]
    autonomy_default: controlled
    action_permissions: *unasked
    source_contract:
      mentions: [chunk_id, entity_type, canonical]
    other_inputs: Failed runs and checks, and the questions, searches and feedback in memory/.
    canonical_events: [mint_task]
    evaluation_gates: [inside_home, unchanged_since_proposed]
    audit_outputs: *audited
    owner: *owner
    runbook: Work through the tasks that it creates. Undo one, and it is not created again.
