"""Keep a home of this release for later ones to open: `python -m tests.releases.make_home`. Run it once per release."""

import io
import json
import os
import sys
import tarfile
import tempfile
import wave
from importlib.metadata import version
from pathlib import Path

from mega_brain_dagster import normalize_entity
from mega_brain_dagster.core.config import DEFAULTS
from mega_brain_dagster.core.home import HOME_VARIABLE, Home
from mega_brain_dagster.core.setup import SAMPLE
from mega_brain_dagster.sources.recordings import Heard, hash_recording, save_transcript
from tests.support import add_note, cli, cli_json, configure, distil, put

HAND_EDIT = "Our own closers also join the kickoff."
ADR = (
    "# 1. Use one queue\n\n## Status\n\nAccepted\n\n## Context\n\nJobs get lost.\n\n## Decision\n\nWe use one queue.\n"
)
TASK = "---\nversion: 1\nname: Call the buyer\nexecution_type: Manual\n---\nCall the buyer.\n"
HEARD = (
    "A founder should answer every support ticket herself for the first year, because that teaches her what to build."
)
INSIGHT = {"kind": "recommendation", "claim": "A founder should do the support in the first year.", "quotes": [HEARD]}


def add_recording(home):
    """A second of silence, with an invented transcript that a user has corrected."""
    sound = io.BytesIO()
    with wave.open(sound, "wb") as writer:
        writer.setparams((1, 2, 8000, 0, "NONE", ""))
        writer.writeframes(bytes(16000))
    put(home, {"calls/support.wav": sound.getvalue()})
    recording = hash_recording(home.inbox / "calls/support.wav")
    save_transcript(home, "calls/support.wav", recording, [Heard(0, 1, f"Irene Costa: {HEARD}")])


def fill(home):
    cli("init")
    put(home, {path.name: path.read_bytes() for path in SAMPLE.iterdir()})
    put(home, {"private/plan.txt": "Hire a recruiter in spring.", "adr/0001-use-one-queue.md": ADR})
    add_recording(home)
    configure(home, "trigger_config.yaml", "version: 1\nagents: {min_quotes: 2}\n")
    (home.tasks / "CALL.md").write_text(TASK)
    with tempfile.TemporaryDirectory() as folder:
        titles, entities = Path(folder, "titles.csv"), Path(folder, "ENTITY-REGISTRY.json")
        titles.write_text("title\nLighthouse Keeper\n")
        entities.write_text(json.dumps({"concepts": {"Farm System": {"canonical": "Farm System", "mention_count": 4}}}))
        cli("vocabulary", "import", titles)
        cli("run")
        cli("import", entities)
    distil(home, INSIGHT)
    cli("checkpoint", "start")
    cli("review", "accept", cli_json("review", "list")[0]["review_id"])
    cli("rename", "Fair Trade Rule", "Trade Rule")
    cli("exclude", "Our SDRs report to the sales manager")
    cli("pin", "SAMPLE-01:6", "--to", "closer", "--facet", "metrics")
    cli("themes", "add", "Lighthouses", "lamp room", "fog horn")
    cli("ignore", "copywriter")
    cli("undo")
    normalize_entity("Nora Quillfeather", "person", source_id="CG001", auto_save=True)
    cli("remember", "The referral fee is 10%")
    cli("supersede", "referral fee", "The referral fee is 12%")
    cli("ask", "My name is Robin")
    cli("ask", "What do I pay a VP of sales?")
    cli("task", "run", "TSK-020", "--input", "person=Marta Quintela")
    add_note(home.agents / "closer.md", HAND_EDIT)
    cli("run")
    # A task's event names its command and outputs, with the paths of the machine that made this home.
    events = home.logs / "events.jsonl"
    text = events.read_text().replace(sys.executable, "python")
    events.write_text(text.replace(f"{home.root}/", "").replace(f"{DEFAULTS}/", "defaults/"))


def _anonymous(member):
    # Neither is a stored format of ours: each run writes the report anew, and Dagster's history names this machine.
    left_out = member.name.endswith(("report.html", "logs/dagster"))
    return None if left_out else member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place:
        os.environ[HOME_VARIABLE] = place
        fill(Home.locate())
        with tarfile.open(Path(__file__).with_name(f"home-{version('mega-brain-dagster')}.tar.xz"), "w:xz") as archive:
            archive.add(place, ".", filter=_anonymous)
