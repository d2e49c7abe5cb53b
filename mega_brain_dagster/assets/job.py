"""The main job."""

import dagster as dg

refresh_brain = dg.define_asset_job(
    "refresh_brain",
    selection=dg.AssetSelection.all(),
    description="Bring everything up to date with the inbox, the config and the journal.",
)
