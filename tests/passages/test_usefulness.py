"""All of this text is invented, and none of it was trained on."""

import pytest

from mega_brain_dagster.core.records import Chunk
from mega_brain_dagster.detection.source_text import SourceText
from mega_brain_dagster.passages.cutter import cut_passages
from mega_brain_dagster.passages.models import PassageScorer

ADVICE = {
    "en": [
        "Don't hire a salesperson until you have closed ten customers yourself, because you can't teach a pitch that "
        "you haven't found. If you hire earlier and nothing sells, you won't know whether the person or the product "
        "failed.",
        "When a customer cancels, call them within a day and ask what they will use instead. Surveys give you polite "
        "reasons, but the replacement tells you which problem you never solved, and that is what you should fix first.",
    ],
    "pt": [
        "Nunca dê desconto sem pedir algo em troca, porque o cliente aprende que o seu preço é mentira. Se ele quer "
        "pagar menos, tire escopo ou peça um contrato mais longo, e a sua margem continua de pé.",
        "Antes de contratar um gerente, escreva o que ele precisa entregar em noventa dias. Se você não consegue "
        "escrever isso, o problema é de processo, e nenhuma contratação vai resolver.",
    ],
}
NOISE = {
    "en": [
        "Thousands of teams already love Brightmoth, the all-in-one platform for modern support. Try it free for "
        "thirty days, no credit card required. Head to brightmoth.com/show and get started today.",
        "Oh wow, thank you so much for having me, it's so great to be here. I've been a fan for ages, and I was just "
        "telling my wife this morning how excited I was.",
        "Sorry, can you hear me now? I think my microphone cut out for a second there. Okay, great, where were we?",
    ],
    "pt": [
        "Conheça a Nuvelha, a plataforma completa para o seu negócio. Acesse nuvelha.com.br, faça o seu teste grátis "
        "por trinta dias e garanta a sua vaga hoje mesmo.",
        "Boa noite, pessoal, tudo bem? Que alegria estar aqui com vocês, muito obrigado pelo convite. Vocês estão me "
        "ouvindo bem aí no fundo?",
    ],
}


def usefulness(*chunks):
    source = SourceText.of(chunks)
    return PassageScorer(source, cut_passages(source)).usefulness().tolist()


@pytest.mark.parametrize("language", ["en", "pt"])
def test_advice_scores_far_above_advertising_and_banter(language):
    advice, noise = ([usefulness(Chunk(text, "Ana"))[0] for text in texts[language]] for texts in (ADVICE, NOISE))
    assert 0 <= 2 * max(noise) < min(advice) <= max(advice) <= 1


def test_a_sponsor_read_scores_nothing_to_the_end_of_its_turn():
    read = [Chunk("This episode is brought to you by Brightmoth.", "Host"), Chunk(ADVICE["en"][0], "Host")]
    *sponsored, guest = usefulness(*read, Chunk(ADVICE["en"][1], "Ana"))
    assert sponsored == [0, 0]
    assert guest > 0
