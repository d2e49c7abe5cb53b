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
