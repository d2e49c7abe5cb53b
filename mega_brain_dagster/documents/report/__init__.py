"""`report.html`: the reader's pages and the documents in one file, which works offline and can be passed on."""

from mega_brain_dagster.documents.report.page import render_report, write_report

__all__ = ["render_report", "write_report"]
