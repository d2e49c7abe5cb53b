"""From the inbox to the published registry: the scan, and the SQL steps."""
