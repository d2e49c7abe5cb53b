"""Starting a registry."""

from typing import Any

from mega_brain_dagster._api.protocol import reported
from mega_brain_dagster.exchange.bootstrapping import bootstrap
from mega_brain_dagster.foundation.home import Home


@reported
def bootstrap_registry(force: bool = False) -> dict[str, Any]:
    """Publish a registry with the taxonomy's entities and those of existing agents, dossiers and notes.

    `status` is `skipped` where a registry exists and `force` is not given. `findings` lists the files not scanned.
    """
    result = bootstrap(Home.locate(), force=force)
    return {
        "status": "skipped" if result.skipped else "success",
        "findings": [{"path": file.path, "message": f"{file.path}: {file.reason}"} for file in result.unread],
        "actions": list(result.actions),
    }
