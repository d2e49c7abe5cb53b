"""Ready-made chunks: a list of them, or one or more objects with `chunks`."""

from mega_brain_dagster.core.records import Source
from mega_brain_dagster.sources.fields import fields_of, key_of
from mega_brain_dagster.sources.formats.json_records import JsonFile, Record, text_rows
from mega_brain_dagster.sources.rows import read_rows


def read(file: JsonFile) -> list[Source] | None:
    sources: list[Source] = []
    loose = []
    for record in file.records:
        if (items := _chunks_in(record.value)) is None:
            loose.append(record)
        elif found := text_rows([Record(item, record.line if len(file.records) > 1 else None) for item in items]):
            rows, warnings = found
            # Whisper under Hugging Face Transformers calls its segments chunks, too.
            segments = any(isinstance(row.fields.get("timestamp"), list) for row in rows)
            sources += read_rows(rows, "json", fields_of(record.value), file.warnings + warnings, segments=segments)
        else:
            return None
    header = {}
    if len(loose) > 1 and isinstance(loose[0].value, dict) and text_rows(loose[:1]) is None:
        # JSON Lines has no outer object, so a first line without text may speak for the file.
        fields = fields_of(loose[0].value)
        header = fields if fields.keys() & {"sourceid", "layer", "title"} else {}
    if not (found := text_rows(loose[1:] if header else loose)):
        return None
    return sources + read_rows(found[0], "json", header, file.warnings + found[1])


def _chunks_in(value: object) -> list[object] | None:
    entries = value.items() if isinstance(value, dict) else ()
    return next((items for key, items in entries if key_of(key) == "chunks" and isinstance(items, list)), None)
