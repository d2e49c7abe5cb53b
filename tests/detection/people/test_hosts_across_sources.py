"""A host is one person in all episodes, and never a voice. The episodes are invented."""

from tests.support import build, query

ASKED = ["How do you hire for {}?", "Who do you recruit for {}?", "What goes wrong in {}?", "And next, in {}?"]
ANSWERS = [
    "We hire slowly for {}, and every candidate for {} gets the same job interview, with a written scorecard.",
    "Our hiring process for {} starts with referrals, since a bad hire in {} costs us a whole year of work.",
    "Never skip the reference check in {}, because each candidate in {} looks good in a first job interview.",
    "Recruiting for {} takes three months, so start the hiring for {} well before you feel the need for it.",
]


def episode(host, guest, subject, asked=ASKED):
    turns = (f"{host}: {question}\n\n{guest}: {answer}\n\n" for question, answer in zip(asked, ANSWERS, strict=True))
    return "".join(turns).replace("{}", subject)


def test_a_host_is_one_person_by_first_or_full_name_and_is_never_a_voice(home):
    remarks = ["So, hiring for {}.", "Recruiting for {}, then.", "The hiring process in {}.", "More on {} now."]
    episodes = {
        "1.txt": episode("Nora Tilden", "Roy Ashgrove", "bakeries"),
        "2.txt": episode("Nora Tilden", "Ana Lima", "garages"),
        "3.txt": episode("Nora", "Ivo Prado", "hotels"),
        "4.txt": episode("Nora Tilden", "Lia Reis", "clinics", remarks),
        "5.txt": episode("Nora Tilden", "Nora Quill", "farms"),
    }
    build(home, episodes)
    parts = query(home, "SELECT speaker, speaker_part, count(DISTINCT source_id) FROM chunks GROUP BY ALL")
    assert sorted(row for row in parts if row[0].startswith("Nora")) == [
        ("Nora Quill", "guest", 1),
        ("Nora Tilden", "host", 5),
    ]
    people = {name for (name,) in query(home, "SELECT canonical FROM entities WHERE entity_type = 'person'")}
    voices = {name for (name,) in query(home, "SELECT person FROM voices")}
    assert "Nora" not in people
    assert "Roy Ashgrove" in voices and "Nora Tilden" not in voices
    quoted = query(home, "SELECT DISTINCT speaker_part FROM quotes JOIN chunks USING (chunk_id)")
    assert quoted and ("host",) not in quoted
