"""What people read: agent files, dossiers and the report."""
