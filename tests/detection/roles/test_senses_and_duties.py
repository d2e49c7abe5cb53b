"""Words that only look like jobs, and jobs that are only implied. All text is invented."""

import pytest

PADDING = ["The group then went over the agenda for the spring meeting and agreed on a date for it."] * 20


@pytest.mark.parametrize(
    "text",
    [
        "In JavaScript, our setter runs on each assignment. The setters cannot be async.",
        "The setter is responsible for validation, and each getter returns a copy.",
        "Setters on the prototype throw, so the setter is never reached.",
        "Our controllers return JSON, and the controller is responsible for the status code.",
    ],
)
def test_talk_of_code_names_no_job(names, text):
    assert names(text) == []


def test_a_long_source_must_show_that_setters_are_a_job(names):
    uses = ["Our setters were judged on coat and gait.", "The setter won a ribbon."]
    assert names(*PADDING, *uses) == []
    assert names(*PADDING, "Our setters book demos with inbound leads.") == ["SETTER"]
    assert names(*PADDING, "We hired a setter.", *uses) == ["SETTER"] * 3


def test_a_hired_setter_is_a_job_beside_talk_of_code(names):
    assert names("The page needs some JavaScript.", "We will hire a setter.") == ["SETTER"]


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Ela cuida do tráfego pago da empresa.", "PAID-MEDIA-SPECIALIST"),
        ("Ele é responsável pela mídia paga.", "PAID-MEDIA-SPECIALIST"),
        ("She handles paid search for the shop.", "PAID-MEDIA-SPECIALIST"),
        ("Quem cuida das redes sociais da loja?", "SOCIAL-MEDIA-MANAGER"),
    ],
)
def test_whoever_is_in_charge_of_a_field_has_its_role(find, text, role):
    assert [(mention.name, mention.detection_type) for mention in find(text)] == [(role, "inferred")]


def test_another_kind_of_traffic_implies_no_role(names):
    assert names("Ele cuida do tráfego aéreo da região.") == []
