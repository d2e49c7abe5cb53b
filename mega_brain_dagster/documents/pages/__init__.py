"""The HTML that the reader and `report.html` share: what the pages show, their templates, and their look."""
