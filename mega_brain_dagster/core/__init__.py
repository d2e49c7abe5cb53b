"""The ground floor: home paths, records, errors, logging, config files and text folding."""
