"""The script of TSK-020. Like any task's script, it reads JSON from stdin and prints its outputs as JSON."""

import json
import sys

from mega_brain_dagster.core.errors import MegaBrainError, describe_error
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.documents.dna import write_dna

if __name__ == "__main__":
    inputs = json.load(sys.stdin)["inputs"]
    try:
        dna = write_dna(Home.locate(), inputs["person"], most=int(inputs["quotes_per_layer"]))
    except (MegaBrainError, OSError) as error:
        sys.exit(describe_error(error))
    kept = {"kept_edits": str(dna.kept_edits)} if dna.kept_edits else {}
    json.dump({"dna_config": str(dna.path), "layer_counts": dna.layer_counts, **kept}, sys.stdout)
