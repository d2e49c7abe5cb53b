telemetry:
  enabled: false
nux:
  enabled: false

# The sensor ticks every few seconds, and months of ticks would slow the UI.
retention:
  sensor:
    purge_after_days:
      skipped: 1
      failure: 30
      success: 30
  schedule:
    purge_after_days: 90

# There is no limit on concurrent runs: a lock in the home has writers take turns, which holds for runs from the
# command line too, and which a killed run cannot leave behind.
