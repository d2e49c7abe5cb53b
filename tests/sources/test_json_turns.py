"""Random conversations in JSON of any depth, keys and units read back as the same turns."""

import json
import random
import re

import pytest

from tests.sources.talks import assert_read_back, conversation, hms

SEEDS = range(12)
FIRST = "from the first"

WHO = [
    *(lambda t, key=key: {key: t.name} for key in ("speaker", "speakerName", "Falante", "author", "name", "who")),
    lambda t: {"speaker": {"id": len(t.name), "name": t.name}},
    lambda t: {"participant": {"user": {"displayName": t.name}}},
]
WHEN = [
    (lambda t: {"start": t.start, "end": t.end}, "elapsed"),
    (lambda t: {"start": t.start * 1000, "end": t.end * 1000}, "elapsed"),
    (lambda t: {"startMs": t.start * 1000}, "elapsed"),
    (lambda t: {"inicio": t.hms, "fim": hms(t.end)}, "elapsed"),
    (lambda t: {"offset": f"PT{t.start}S", "duration": "PT4S"}, "elapsed"),
    (lambda t: {"offsetInTicks": t.start * 10**7}, "elapsed"),
    (lambda t: {"time": {"start": t.start, "end": t.end}}, "elapsed"),
    (lambda t: {"timestamp": [t.start, t.end]}, "elapsed"),
    (lambda t: {"startTime": {"seconds": str(t.start), "nanos": 0}}, "elapsed"),
    (lambda t: {"timestamp": t.epoch * 1000}, FIRST),
    (lambda t: {"created_at": f"{t.at.isoformat()}Z"}, FIRST),
]


def composed(seed):
    draw, talk = random.Random(seed), conversation(seed)
    who, (when, times) = draw.choice(WHO), draw.choice(WHEN)
    key = draw.choice(["text", "content", "texto", "message", "sentence", "words", "transcript"])
    value = [{**who(turn), **when(turn), key: turn.text} for turn in talk]
    for _ in range(draw.randrange(4)):
        value = {"status": "done", draw.choice(["data", "result", "entries", "falas", "items"]): value}
        value |= draw.choice([{}, {"summary": [{"text": "A short call about the forecast."}]}])
    return talk, json.dumps(value, indent=draw.choice([None, 2])), times


@pytest.mark.parametrize("first", range(10))
def test_turns_are_found_at_any_depth_under_any_keys(first):
    for seed in range(first, 20 * len(SEEDS), 10):
        talk, text, times = composed(seed)
        assert_read_back(talk, text, ".json", times)


def words(turn):
    return [(word, turn.start + at / 4, turn.start + at / 4 + 0.2) for at, word in enumerate(turn.text.split())]


def number(talk, turn):
    return sorted({turn.name for turn in talk}).index(turn.name)


def roster(talk):
    return list(enumerate(sorted({turn.name for turn in talk})))


def aws_items(turn):
    for word, start, end in words(turn):
        said, mark = re.fullmatch(r"(.+?)([.,?]?)", word).groups()
        yield {"start_time": str(start), "end_time": str(end), "alternatives": [{"content": said}]}
        yield from [{"type": "punctuation", "alternatives": [{"content": mark}]}] * bool(mark)


def rev_elements(turn):
    for word, start, end in words(turn):
        yield {"type": "text", "value": word, "ts": start, "end_ts": end}
        yield {"type": "punct", "value": " "}


def whole(talk):
    return " ".join(turn.text for turn in talk)


EXPORTS = {
    "words, with the speakers in another list": lambda talk: {
        "results": {
            "transcripts": [{"transcript": whole(talk)}],
            "speaker_labels": {
                "segments": [
                    {"start_time": str(t.start), "end_time": str(t.end), "speaker_label": t.name} for t in talk
                ]
            },
            "items": [item for t in talk for item in aws_items(t)],
        }
    },
    "utterances beside words, in milliseconds": lambda talk: {
        "text": whole(talk),
        "words": [{"text": w, "start": int(s * 1000), "end": int(e * 1000)} for t in talk for w, s, e in words(t)],
        "utterances": [{"speaker": t.name, "text": t.text, "start": t.start * 1000, "end": t.end * 1000} for t in talk],
    },
    "words and spaces": lambda talk: {
        "words": [
            {"text": text, "start": s, "end": e, "speaker_id": t.name}
            for t in talk
            for w, s, e in words(t)
            for text in (w, " ")
        ]
    },
    "monologues of elements": lambda talk: {
        "speakers": [{"id": id_, "name": name} for id_, name in roster(talk)],
        "monologues": [{"speaker": number(talk, t), "elements": list(rev_elements(t))} for t in talk],
    },
    "words under each participant": lambda talk: [
        {
            "participant": {"id": number(talk, t), "name": t.name},
            "words": [{"text": w, "start_timestamp": {"relative": s}} for w, s, _ in words(t)],
        }
        for t in talk
    ],
    "sentences under each speaker's id": lambda talk: {
        "parties": [{"id": f"p{id_}", "speakerId": f"81234567{id_}", "name": name} for id_, name in roster(talk)],
        "callTranscripts": [
            {
                "callId": "7",
                "transcript": [
                    {
                        "speakerId": f"81234567{number(talk, t)}",
                        "topic": "Pricing",
                        "sentences": [{"start": t.start * 1000, "end": t.end * 1000, "text": t.text}],
                    }
                    for t in talk
                ],
            }
        ],
    },
    "phrases with alternatives": lambda talk: {
        "combinedRecognizedPhrases": [{"channel": 0, "display": whole(talk)}],
        "recognizedPhrases": [
            {"speaker": t.name, "offset": f"PT{t.start}S", "duration": "PT2S", "nBest": [{"display": t.text}] * 2}
            for t in talk
        ],
    },
    "a list for each speaker": lambda talk: {
        "speakers": [
            {
                "name": name,
                "segments": [{"start": t.start, "end": t.end, "text": t.text} for t in talk if t.name == name],
            }
            for _, name in roster(talk)
        ]
    },
    "turns under their numbers": lambda talk: {
        "transcript": {str(at): {"speaker": t.name, "start": t.start, "text": t.text} for at, t in enumerate(talk)}
    },
    "a transcript in one string": lambda talk: {
        "title": "Weekly call",
        "transcript": "\n".join(f"[{t.hms}] {t.name}: {t.text}" for t in talk),
    },
    "speakers in a map": lambda talk: {
        "speaker_names": {f"S{id_}": name for id_, name in roster(talk)},
        "segments": [{"speaker": f"S{number(talk, t)}", "start": t.start, "end": t.end, "text": t.text} for t in talk],
    },
}
CHATS = {
    "Slack": lambda talk: [
        {
            "type": "message",
            "subtype": "channel_join",
            "user": "U9",
            "ts": f"{talk[0].epoch}.0",
            "text": "<@U9> joined",
        },
        *(
            {"user": f"U04AB{number(talk, t)}", "ts": f"{t.epoch}.0", "text": t.text}
            | {"blocks": [{"type": "rich_text", "elements": [{"elements": [{"type": "text", "text": t.text}]}]}]}
            | {"user_profile": {"real_name": t.name, "display_name": "", "name": "handle", "first_name": "First"}}
            for t in talk
        ),
    ],
    "Telegram": lambda talk: {
        "chats": {
            "list": [
                {
                    "name": "Sales",
                    "id": 7,
                    "messages": [
                        {"id": t.start, "type": "message", "date": t.at.isoformat(), "from": t.name}
                        | {"text": [t.text[:2], {"type": "bold", "text": t.text[2:]}]}
                        | {"text_entities": [{"type": "plain", "text": part} for part in (t.text[:2], t.text[2:])]}
                        for t in talk
                    ],
                }
            ]
        }
    },
    "newest first": lambda talk: {
        "messages": [{"sender_name": t.name, "timestamp_ms": t.epoch * 1000, "content": t.text} for t in talk[::-1]]
    },
    "messages in HTML": lambda talk: {
        "value": [
            {"createdDateTime": f"{t.at.isoformat()}Z", "from": {"user": {"id": "a-1", "displayName": t.name}}}
            | {"body": {"contentType": "html", "content": f"<p>{t.text}</p>"}}
            for t in talk
        ]
    },
}


@pytest.mark.parametrize("name", EXPORTS | CHATS)
def test_the_export_of_a_tool(name):
    for seed in SEEDS:
        talk = conversation(seed)
        assert_read_back(
            talk, json.dumps((EXPORTS | CHATS)[name](talk)), ".json", FIRST if name in CHATS else "elapsed"
        )
