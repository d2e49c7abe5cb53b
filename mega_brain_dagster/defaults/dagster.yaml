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

# Dagster's queue starts up to 10 runs at once, which is its default. A lock in the home has the writers among them
# take turns. That holds for runs from the command line too, and a killed run cannot leave it behind.
