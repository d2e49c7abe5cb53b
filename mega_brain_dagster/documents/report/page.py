"""The page, put together from its parts."""

import json
import re
from importlib.util import find_spec
from pathlib import Path

from mega_brain_dagster.documents.inventory import Stamp, read_stamp
from mega_brain_dagster.documents.profiles import Catalogue
from mega_brain_dagster.documents.report.content import report_content
from mega_brain_dagster.foundation.errors import MegaBrainError
from mega_brain_dagster.foundation.files import write_file
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.store.registry import Registry, open_registry

_PARTS = Path(__file__).parent
_SLOT = re.compile(rb"\{\{ (\w+) \}\}")


def write_report(home: Home) -> bool:
    """Write the report of the shared (L2) registry. Returns whether it changed."""
    if home.report.is_file():
        with home.report.open(encoding="utf-8", errors="replace") as file:
            read_stamp(file.read(4096), home.report)  # Refuses a newer format.
    with open_registry(home, private=False) as registry:
        return write_file(home.report, render_report(registry, home))


def render_report(registry: Registry, folder: Home) -> bytes:
    """The page. It links to the documents that are in `folder`."""
    catalogue = Catalogue(registry)
    # With no "<" in it, no text can end the script element that holds it.
    content = json.dumps(report_content(catalogue, folder), separators=(",", ":")).replace("<", "\\u003c")
    parts = {
        b"stamp": str(Stamp(registry.facts.policy_version, catalogue.layer)).encode(),
        b"language": catalogue.language.encode(),
        b"content": content.encode(),
        b"plotly": _plotly_script(),
        **{name.encode(): (_PARTS / f"{name}.js").read_bytes() for name in ("reader", "charts")},
        b"styles": (_PARTS / "styles.css").read_bytes(),
    }
    return _SLOT.sub(lambda slot: parts[slot[1]], (_PARTS / "page.html").read_bytes())


def _plotly_script() -> bytes:
    """Found without importing Plotly's Python side, which the page has no use for."""
    package = find_spec("plotly")
    if not (package and package.origin):
        raise MegaBrainError("The report needs the package plotly. Run `pip install plotly`.")
    return (Path(package.origin).parent / "package_data" / "plotly.min.js").read_bytes()
