"""Random conversations in the layouts of recorders and chat programs read back as the same turns."""

import random
import re
import textwrap

import pytest

from tests.sources.talks import assert_read_back, conversation, hms

SEEDS = range(12)
FIRST, MINUTES = "from the first", "minutes"

TIMES = [
    lambda t: t.hms,
    lambda t: t.ms,
    lambda t: f"{t.start // 60:02}:{t.start % 60:02}",
    lambda t: f"{t.hms}.000",
    lambda t: f"{t.hms} - {hms(t.end)}",
    lambda t: f"{t.start}.00s",
    lambda t: f"{t.start}.00 - {t.end}.50",
    lambda t: f"{t.start // 60}m {t.start % 60}s",
    lambda t: t.spoken(),
    lambda t: t.spoken("minuto", "segundo", " e "),
]
HEADERS = [
    *("[{time}] {name}: ", "({time}) {name}: ", "{time} {name}: ", "{time} - {name}: ", "{time} | {name} | "),
    *("{time}\t{name}\t", "{time}   {name}   ", "[{time}] [{name}] ", "[{time}] {name} - ", "{time} - {name}\n"),
    *("{time} {name}\n", "[{time}] {name}:\n", "{time}\n{name}\n", "{time}\n{name}: ", "{name} ({time}): "),
    *("{name} [{time}]: ", "{name} [{time}] ", "{name}  {time}\n", "{name} - {time}\n", "{name} | {time}\n"),
    *("{name} • {time}\n", "[{name}] {time}\n", "{name}\n{time}\n", "{name}\t{time}\t", "{name} @ {time}\n"),
    *("{name}: [{time}] ", "{name}: {time}\n", "[{name}, {time}] ", "{name}\n[{time}] ", "{name}:\n{time}\n"),
]


def composed(seed):
    draw = random.Random(seed)
    talk, time, header = conversation(seed), draw.choice(TIMES), HEADERS[seed % len(HEADERS)]
    turns = (header.format(name=turn.name, time=time(turn)) + turn.text for turn in talk)
    return talk, draw.choice(["", "Weekly call\n\n"]) + draw.choice(["\n", "\n\n"]).join(turns)


@pytest.mark.parametrize("first", range(len(HEADERS)), ids=HEADERS)
def test_any_header_with_any_form_of_time(first):
    for seed in range(first, len(SEEDS) * len(HEADERS), len(HEADERS)):
        talk, text = composed(seed)
        assert_read_back(talk, text, ".txt", above="Weekly call")


def reflowed(seed):
    """Turns of several paragraphs, or wrapped."""
    draw = random.Random(seed)
    talk, time, header = conversation(seed), draw.choice(TIMES), [*HEADERS, "{name}: "][seed % (len(HEADERS) + 1)]
    end = draw.choice([None, "\n", "\n\n"])
    texts = (re.sub(r"(?<=[.?]) ", end, turn.text) if end else textwrap.fill(turn.text, 45) for turn in talk)
    turns = (header.format(name=turn.name, time=time(turn)) + text for turn, text in zip(talk, texts, strict=True))
    return talk, "\n\n".join(turns)


def test_each_word_of_a_long_turn_keeps_its_speaker(read):
    for seed in range(200):
        talk, text = reflowed(seed)
        assert by_word((chunk.speaker, chunk.text) for chunk in read(text).chunks) == by_word(
            (turn.name, turn.text) for turn in talk
        )


def by_word(turns):
    """A dash that opens a wrapped line may be taken for a bullet."""
    return [(name, word) for name, text in turns for word in text.split() if word != "-"]


def each(turn, between="\n", before="", after=""):
    return lambda talk: before + between.join(map(turn, talk)) + after


def initials(turn):
    return "".join(word[0] for word in turn.name.split()[:2]).upper()


def half_day(turn, seconds=""):
    return f"{turn.at.hour % 12 or 12}:{turn.at:%M{seconds}}\u202f{'AM' if turn.at.hour < 12 else 'PM'}"


def pane(turn):
    said = turn.spoken("minuto", "segundo", " ")
    return f"{initials(turn)}\n\n{turn.name}\n{said}{turn.ms}\n{turn.name} {said}\n{turn.text}"


def cue(turn, text):
    return f"{turn.hms}.000 --> {hms(turn.end)}.000\n{text}"


EXPORTS = {
    "pane in Portuguese.txt": (each(pane, before="O conteúdo gerado por IA pode estar incorreto\n\n"), "elapsed"),
    "seconds with an arrow.txt": (each(lambda t: f"[{t.start}.00s -> {t.end}.20s] {t.name}: {t.text}"), "elapsed"),
    "seconds with commas.txt": (each(lambda t: f"{t.start},00\t{t.end},20\t{t.name}\t{t.text}"), "elapsed"),
    "name before a range.txt": (each(lambda t: f"{t.name} {t.start}.00 {t.end}.20 {t.text}"), "elapsed"),
    "whisper.cpp.txt": (each(lambda t: f"[{t.hms}.000 --> {hms(t.end)}.000]  ({t.name}) {t.text}"), "elapsed"),
    "frames.txt": (each(lambda t: f"{t.hms}:00 - {hms(t.end)}:12\n{t.name}\n{t.text}", "\n\n"), "elapsed"),
    "names in parentheses.txt": (each(lambda t: f"({t.name}) {t.text}"), None),
    "names in angles.txt": (each(lambda t: f"<{t.name}> {t.text}"), None),
    "names and dashes.txt": (each(lambda t: f"{t.name} – {t.text}", "\n\n"), None),
    "names and tabs.txt": (each(lambda t: f"{t.name}\t{t.text}"), None),
    "one line.txt": (each(lambda t: f"{t.name}: {t.text}", "  "), None),
    "footer.txt": (
        each(
            lambda t: f"{t.name}: {t.text}",
            after="\nA reunião terminou depois de 00:31:02 👋\n\nEsta transcrição editável foi gerada por computador "
            "e pode conter erros. As pessoas também podem alterar o texto depois que ele for criado.",
        ),
        None,
    ),
    "notices.txt": (
        each(
            lambda t: f"{t.name}   {t.ms}\n{t.text}",
            "\n\n",
            "Nina Vale started transcription\n\n",
            "\n\nNina Vale stopped transcription\n\nTranscribed by https://example.com",
        ),
        "elapsed",
    ),
    "inline notes.txt": (
        each(lambda t: f"{t.ms} - {t.name} (Acme)\n  {t.text}\n  BOOKMARK - WATCH: https://example.com/1", "\n\n"),
        "elapsed",
    ),
    "saved captions.txt": (each(lambda t: f"[{t.name}] {t.at:%H:%M:%S}\n{t.text}", "\n\n"), FIRST),
    "linked times.md": (
        each(lambda t: f"**{t.name}** [{t.ms}](https://example.com/?t=1)\n{t.text}", "\n\n"),
        "elapsed",
    ),
    "listed turns.md": (each(lambda t: f"- **{t.name}** ({t.hms}): {t.text}"), "elapsed"),
    "quoted turns.md": (each(lambda t: f"**{t.name}** · `{t.ms}`\n> {t.text}", "\n\n"), "elapsed"),
    "names as headings.md": (each(lambda t: f"## {t.name}\n\n{t.text}", "\n\n", "# Call\n\n"), None),
    "headers as headings.md": (each(lambda t: f"#### [{t.ms}] {t.name}\n{t.text}", "\n\n", "# Call\n"), "elapsed"),
    "dates in headings.md": (each(lambda t: f"### {t.name} — {t.at:%d/%m/%Y %H:%M:%S}\n{t.text}", "\n\n"), FIRST),
    "times as headings.md": (each(lambda t: f"### {t.hms}\n\n**{t.name}:** {t.text}", "\n\n"), "elapsed"),
    "table.md": (
        each(lambda t: f"| {t.name} | {t.ms} | {t.text} |", before="| Falante | Tempo | Fala |\n|---|---|---|\n"),
        "elapsed",
    ),
    "table without times.md": (
        each(lambda t: f"| {t.name} | {t.text} |", before="| Speaker | Text |\n|---|---|\n"),
        None,
    ),
    "table with the text in the middle.md": (
        each(lambda t: f"| {t.name} | {t.text} | {t.hms} |", before="| Speaker | Text | Start |\n|---|---|---|\n"),
        "elapsed",
    ),
    "table.html": (
        each(lambda t: f"<tr><td>{t.hms}<td>{hms(t.end)}<td>{t.name}<td><p>{t.text}</p></tr>", before="<table>"),
        "elapsed",
    ),
    "cite.html": (each(lambda t: f"<cite>{t.name}:</cite>\n<time>{t.ms}</time>\n<p>{t.text}</p>"), "elapsed"),
    "cite without a colon.html": (
        each(lambda t: f"<time>{t.ms}</time><cite>{t.name}</cite><p>{t.text}</p>"),
        "elapsed",
    ),
    "spans.html": (
        each(lambda t: f"<div><span>{t.name}</span><span>{t.hms}</span><div>{t.text}</div></div>"),
        "elapsed",
    ),
    "definitions.html": (each(lambda t: f"<dt>{t.name}</dt><dd>{t.text}</dd>", before="<dl>"), None),
    "arrows.vtt": (each(lambda t: cue(t, f"&gt;&gt; {t.name}: {t.text}"), "\n\n", "WEBVTT\n\n"), "elapsed"),
    "brackets.vtt": (each(lambda t: cue(t, f"- [{t.name}] {t.text}"), "\n\n", "WEBVTT\n\n"), "elapsed"),
    "parentheses.srt": (each(lambda t: "1\n" + cue(t, f"({t.name}) {t.text}"), "\n\n"), "elapsed"),
    "agents.ttml": (
        lambda talk: (
            '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:m="http://www.w3.org/ns/ttml#metadata"><head><metadata>'
            + "".join(f'<m:agent xml:id="a{t.start}"><m:name>{t.name}</m:name></m:agent>' for t in talk)
            + "</metadata></head><body>"
            + "".join(f'<div m:agent="a{t.start}" begin="{t.start}s"><p>{t.text}</p></div>' for t in talk)
            + "</body></tt>"
        ),
        "elapsed",
    ),
    "WhatsApp on Android.txt": (
        each(
            lambda t: f"3/4/25, {half_day(t)} - {t.name}: {t.text}\n3/4/25, {half_day(t)} - {t.name}: <Media omitted>",
            before="3/4/25, 11:57\u202fAM - Messages and calls are end-to-end encrypted. Learn more.\n",
        ),
        MINUTES,
    ),
    "WhatsApp on Android in Portuguese.txt": (
        each(
            lambda t: f"{t.at:%d/%m/%Y %H:%M} - {t.name}: {t.text.replace('. ', '.' + chr(10))} <Mensagem editada>",
            after="\n04/03/2025 13:00 - \u200eNina Vale mudou o nome do grupo para “Vendas”",
        ),
        MINUTES,
    ),
    "WhatsApp on iOS.txt": (
        each(
            lambda t: (
                f"[3/4/25, {half_day(t, ':%S')}] ~\u202f{t.name}: {t.text}\r\n"
                f"\u200e[3/4/25, {half_day(t, ':%S')}] ~\u202f{t.name}: \u200eimage omitted"
            ),
            "\r\n",
        ),
        FIRST,
    ),
    "WhatsApp copied.txt": (each(lambda t: f"[{t.at:%H:%M, %d/%m/%Y}] {t.name}: {t.text}"), MINUTES),
    "Telegram copied.txt": (each(lambda t: f"{t.name}, [{t.at:%d.%m.%Y %H:%M}]\n{t.text}", "\n\n"), MINUTES),
    "Telegram.html": (
        each(
            lambda t: (
                f'<div class="message"><div class="userpic"><div>{initials(t)}</div></div><div class="body">'
                f'<div class="date">{t.at:%H:%M}</div><div>{t.name}</div><div>{t.text}</div></div></div>'
            )
        ),
        MINUTES,
    ),
    "Slack copied.txt": (each(lambda t: f"{t.name}\n  {half_day(t)}\n{t.text}", "\n\n"), MINUTES),
    "Discord copied.txt": (each(lambda t: f"{t.name} — Today at {half_day(t)}\n{t.text}"), MINUTES),
    "Zoom chat.txt": (each(lambda t: f"{t.at:%H:%M:%S} From {t.name} to Everyone:\n\t{t.text}"), FIRST),
    "Zoom chat in Portuguese.txt": (
        each(lambda t: f"{t.at:%Y-%m-%d %H:%M:%S} De  {t.name}  para  Todos:\n\t{t.text}", "\n\n"),
        FIRST,
    ),
    "Zoom chat of a recording.txt": (each(lambda t: f"{t.hms}\t{t.name}:\t{t.text}"), "elapsed"),
    "Meet chat.sbv": (each(lambda t: f"{t.hms}.000,{hms(t.end)}.000\n{t.name}: {t.text}", "\n\n"), "elapsed"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_the_export_of_a_tool(name):
    write, times = EXPORTS[name]
    for seed in SEEDS:
        talk = conversation(seed)
        assert_read_back(talk, write(talk), name[name.rindex(".") :], times)
