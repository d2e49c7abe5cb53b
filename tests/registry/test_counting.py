"""Each thing that was said counts once."""

import random
import unicodedata

from tests.support import build, configure, query

WORDS = "apple river window quiet orange ladder garden silver paper cloud engine forest pocket candle bridge".split()
READ = (
    "This episode comes to you thanks to Larkspur, the tool with which a busy recruiter finds every candidate in one "
    "place. Try it free for thirty days, with no card needed, and tell them that we sent you along today."
)


def prose(seed, words=60):
    chosen = random.Random(seed).choices(WORDS, k=words)
    return " ".join(chosen).capitalize() + "."


def talk(seed, paragraphs=8):
    return "\n\n".join(prose(f"{seed}{n}") for n in range(paragraphs))


def statuses(home):
    return dict(query(home, "SELECT path, status FROM sources"))


def recruiter_mentions(home):
    return query(home, "SELECT count(*) FROM mentions WHERE canonical = 'RECRUITER'")[0][0]


def test_of_three_formats_the_one_with_times_and_speakers_is_kept(home):
    srt = "1\n00:00:01,000 --> 00:00:02,000\nWe hire a sales\n\n2\n00:00:02,000 --> 00:00:04,000\nmanager in May.\n"
    vtt = "WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ana Lima>We hire a sales manager in May.\n"
    build(home, {"t.txt": "We hire a sales\nmanager in May", "t.srt": srt, "talk.vtt": vtt})
    assert statuses(home) == {"t.txt": "duplicate", "t.srt": "duplicate", "talk.vtt": "indexed"}
    assert query(home, "SELECT canonical FROM mentions WHERE entity_type = 'role'") == [("SALES-MANAGER",)]


def test_each_encoding_of_a_text_is_a_duplicate(home):
    text = "A comissão do closer é 10%"
    files = {f"{encoding}.txt": text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")}
    build(home, files | {"nfd.txt": unicodedata.normalize("NFD", text)})
    assert sorted(statuses(home).values()) == ["duplicate"] * 4 + ["indexed"]
    assert query(home, "SELECT text FROM chunk_text") == [(text,)]


def test_texts_in_another_script_are_told_apart(home):
    build(home, {"a.txt": "Кот спит тут", "b.txt": "Пёс ждёт там"})
    assert set(statuses(home).values()) == {"indexed"}


def test_a_second_transcription_is_a_near_copy_but_a_filled_in_template_is_not(home):
    heard = talk("a").split(" ")
    misheard = " ".join("um" if n % 40 == 20 else word for n, word in enumerate(heard))
    files = {"a.txt": talk("a"), "again.txt": misheard, "template.txt": talk("a", 6) + "\n\n" + talk("b", 2)}
    build(home, files)
    versions = "SELECT path FROM sources WHERE version_of NOTNULL"
    assert query(home, versions) == [("a.txt",), ("again.txt",)]
    assert query(home, "SELECT repeated_chunks FROM sources WHERE path = 'again.txt'") == [(8,)]
    assert query(home, "SELECT repeated_chunks FROM sources WHERE path = 'template.txt'") == [(6,)]
    configure(home, "trigger_config.yaml", "counting: {set_aside_near_copies: false}")
    assert build(home) == []
    assert query(home, versions) == []


def test_a_reworded_sponsor_read_counts_once_and_is_never_quoted(home):
    reads = [READ, READ.replace("thirty", "sixty"), READ.replace("This episode", "Today's show"), READ]
    build(home, {f"{n}.txt": f"{talk(n)}\n\n{read}" for n, read in enumerate(reads)})
    assert recruiter_mentions(home) == 1
    quotable = "SELECT quotable FROM chunks JOIN chunk_text USING (chunk_id) WHERE text LIKE '%Larkspur%'"
    assert query(home, quotable) == [(False,)] * 4
    configure(home, "trigger_config.yaml", "counting: {set_aside_repeats: false}")
    build(home)
    assert recruiter_mentions(home) == 4


def test_a_teaser_counts_where_it_stands_in_the_talk(home):
    build(home, {"a.txt": f"{READ}\n\n{talk('a', 3)}\n\n{prose('b')} {READ}"})
    assert query(home, "SELECT ordinal FROM chunks WHERE repeated") == [(1,)]
    assert recruiter_mentions(home) == 1


def test_short_sentences_may_recur(home):
    build(home, {f"{n}.txt": f"Hire a recruiter.\n\n{prose(n)}" for n in range(3)})
    assert recruiter_mentions(home) == 3


def test_a_video_link_in_doubt_is_withheld(home):
    def linked(seed, link, title="Hiring"):
        return f"---\ntitle: {title}\nurl: {link}\n---\n{talk(seed, 2)}"

    watch, short = "https://www.youtube.com/watch?v=", "https://youtu.be/"
    files = {
        "one.txt": linked(1, f"{watch}aaaaaaaaaaa"),
        "other.txt": linked(2, f"{short}aaaaaaaaaaa"),
        "cut.txt": linked(3, f"{watch}aaaa"),
        "sure.txt": linked(4, f"{short}bbbbbbbbbbb"),
        "sure copy.txt": linked(4, f"{short}bbbbbbbbbbb"),
    }
    build(home, files)
    rows = query(home, "SELECT path, title, url, len(warnings) FROM sources WHERE status = 'indexed' ORDER BY path")
    assert rows == [
        ("cut.txt", "cut", None, 1),
        ("one.txt", "one", None, 1),
        ("other.txt", "other", None, 1),
        ("sure.txt", "Hiring", f"{short}bbbbbbbbbbb", 0),
    ]
