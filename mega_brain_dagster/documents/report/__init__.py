"""`report.html`: one file with its data, styles and plotting library inside, so that it works offline."""

from mega_brain_dagster.documents.report.page import render_report, write_report

__all__ = ["render_report", "write_report"]
