"""Keys are put together at run time, so that no file of ours holds one."""

import base64
import subprocess
import sys
from pathlib import Path

import pytest

import mega_brain_dagster
from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.detection.secrets import chunks_with_secrets, secret_lines
from mega_brain_dagster.detection.source_text import SourceText


def noise(length):
    return ("q7Lm2Xv9" + "Rk4Tz8Wb") * (length // 16) + "h3Np6Ys1Gd5Jc0Fa"[: length % 16]


def web_token():
    parts = (b'{"alg":"HS256"}', b'{"sub":"someone"}', b"not a real signature")
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def flagged(*texts):
    return chunks_with_secrets(SourceText.of([Chunk(text) for text in texts]))


WORD = "pass" + "word"
SECRETS = [
    ("AK" + "IA" + noise(16).upper(), "AWS Access Key"),
    ("gh" + "p_" + noise(36), "GitHub Token"),
    ("gl" + "pat-" + noise(20), "GitLab Token"),
    ("s" + "k_live_" + noise(24), "Stripe Access Key"),
    ("xo" + "xb-" + "12345-67890-" + noise(24), "Slack Token"),
    ("-----BEGIN RSA " + "PRIVATE KEY-----", "Private Key"),
    ("postgres:/" + "/ana:" + noise(10) + "@db.internal/app", "Basic Auth Credentials"),
    (web_token(), "JSON Web Token"),
    ("s" + "k-proj-" + noise(40), "API Key"),
    ("the API key is " + noise(20) + ".", "API Key or Token"),
    ("a chave da API é " + noise(20), "API Key or Token"),
    ("SERVICE_TOKEN=" + noise(32), "API Key or Token"),
    ("AWS_SECRET_ACCESS_KEY=" + noise(40), "API Key or Token"),
    ("Authorization: Bearer " + noise(30), "API Key or Token"),
    (f"the {WORD} for the router is " + "tulip" + "42", "Password"),
    (f'"{WORD}": "' + "open" + 'sesame"', "Password"),
    ("a sen" + "ha é " + "918273", "Password"),
]


@pytest.mark.parametrize(("secret", "kind"), SECRETS, ids=[kind for _, kind in SECRETS])
def test_a_secret_is_found_by_place_and_kind(secret, kind):
    assert secret_lines(f"Notes da reunião\r\n\r\nUse {secret} for now\nThe end\n") == [(3, kind)]
    assert flagged("Nothing here.", f"Use {secret} for now", "Nor here.") == {1}


@pytest.mark.parametrize(
    "text",
    [
        f"source_id: {digest('a')} policy_version: {digest('b') * 4}",
        "https://example.com/watch?v=q7Lm2Xv9Rk4&t=754s and ana@example.com",
        "The key is 10 calls a day, and the secret is consistency.",
        f"The {WORD} is required, and a {WORD} is never shared.",
        "A senha é obrigatória.",
        "A risk-adjusted-return-on-capital-2024 plan for Asia-Pacific-and-Japan-2024",
        "API_KEY=${API_KEY}",
        "api_key: your-api-key-goes-here-123",
        f"{WORD} = settings.{WORD}",
        f"postgres://user:{WORD}@localhost/db",
        "token = tokenizer.encode(text1)",
    ],
)
def test_ordinary_text_is_no_secret(text):
    assert secret_lines(text) == []
    assert flagged(text) == set()


def test_a_plain_word_spoken_as_a_password_is_not_quoted_but_fails_no_audit():
    text = f"The wifi {WORD} is swordfish."
    assert flagged(text) == {0}
    assert secret_lines(text) == []


def test_our_own_files_hold_no_secret():
    package = Path(mega_brain_dagster.__file__).parent
    for path in (Path(__file__), *package.rglob("*.py"), *package.rglob("*.yaml")):
        assert secret_lines(path.read_text(encoding="utf-8")) == [], path


def test_ordinary_text_does_not_load_the_scanner():
    script = (
        "import sys; from mega_brain_dagster.detection.secrets import secret_lines;"
        "secret_lines('Write to ana@example.com about the Asia task-force.');"
        "sys.exit('detect_secrets' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize(
    ("question", "reply", "is_secret"),
    [
        ("What is the wifi password?", "Kx9!mPq27z, and the network is the one called Guest.", True),
        ("Qual é a senha do servidor?", "É girassol2024 desde ontem.", True),
        ("Can you send me the API key for staging?", "Sure, use 9fK2mQ7xLp4Zr8Tb for now.", True),
        ("And the passcode?", "48213, as always.", True),
        ("And the PIN for the door?", "884213, but keep it to yourself.", True),
        ("Qual é o código de acesso?", "É 40917.", True),
        ("Can you read me the passcode?", "It's zebra-Lamp-9921 for now.", True),
        ("When did you join the team at pinterest?", "2014, in the spring.", False),
        ("Did you reset the password?", "Yes, in 2024, when we moved to 1Password.", False),
        ("Who has the password?", "Write to ana2@firm.com after 10:30am.", False),
        ("What is the secret?", "Selling to Fortune500Companies first.", False),
    ],
)
def test_a_secret_that_is_given_in_the_next_turn(question, reply, is_secret):
    assert chunks_with_secrets(SourceText.of([Chunk(question), Chunk(reply)])) == ({1} if is_secret else set())
