"""Which entity a passage is filed under. All text is invented."""

from tests.support import build, query

OWNS = "is responsible for the roadmap, and should talk to ten customers every week before planning anything."


def filed(home, text):
    build(home, {"note.md": text})
    return set(query(home, "SELECT canonical, text FROM quotes WHERE entity_type = 'role'"))


def test_a_quote_is_filed_only_under_the_title_that_it_names(home):
    head, vp = f"The head of product {OWNS}", "The VP of product owns the budget and is accountable for each launch."
    assert filed(home, f"{head}\n\n{vp}\n") == {("HEAD-OF-PRODUCT", head), ("VP-OF-PRODUCT", vp)}


def test_a_mind_map_is_quoted_as_a_list_and_a_list_of_bare_topics_not_at_all(home):
    topics = "- Product manager\n  - Responsibilities\n    - Roadmap\n    - Pricing\n  - Skills\n    - Empathy\n"
    tree = "Product manager\n├── is responsible for the roadmap\n└── owns the pricing of each plan\n"
    as_list = "Product manager\nis responsible for the roadmap\nowns the pricing of each plan"
    sentence = f"The product manager {OWNS}"
    assert filed(home, f"{topics}\n---\n\n{tree}\n{sentence}\n") == {
        ("PRODUCT-MANAGER", sentence),
        ("PRODUCT-MANAGER", as_list),
    }


def test_the_aims_worksheets_and_pitches_of_a_course_are_not_quoted(home):
    def told(what):
        return (
            f"The product manager is responsible for the {what}, and should talk to ten customers about it every week."
        )

    files = {
        "lesson.md": f"# Lesson 3\n\n## Objectives\n\n{told('aims')}\n\n## The job\n\n{told('roadmap')}\n\n"
        f"{told('blank')[:-1]}: ________.\n\nBy the end of this lesson you will know it. {told('promise')}\n",
        "aula.md": f"---\ntitle: Aula 4\n---\nRita Queluz (00:00:05):\n{told('budget')} {told('launch')}\n\n"
        f"Aluno 1 (00:01:00):\n{told('homework')}\n\nRui Seixas (00:02:00):\nMy startup sells socks. {told('socks')}\n",
        "plan.md": f"# Our year\n\n## Objectives\n\n{told('backlog')}\n",
    }
    build(home, files)
    quoted = {text for (text,) in query(home, "SELECT text FROM quotes WHERE entity_type = 'role'")}
    assert quoted == {told("roadmap"), f"{told('budget')} {told('launch')}", told("backlog")}


def test_a_heading_needs_a_strong_cue_that_is_tied_to_the_role(home):
    hired = "Hire a recruiter once you have five open jobs, because founders cannot keep up with more."
    hires = "The recruiter is responsible for the pipeline, and you should make sure that we hire the best candidates."
    build(home, {"note.txt": f"{hired}\n\n{hires}\n"})
    facets = dict(query(home, "SELECT text, facet FROM quotes WHERE canonical = 'RECRUITER'"))
    assert facets[hired] == "hiring"
    assert facets[hires] != "hiring"
