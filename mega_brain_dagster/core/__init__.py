"""What every other package stands on: the home's paths, config files, records, errors, logs and file writing."""
