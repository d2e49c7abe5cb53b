"""Models of a few kilobytes in the real file formats, so that no test needs a download."""

import json

import numpy as np
from safetensors.numpy import save_file

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
WIDTH, LAYERS, HEADS = 32, 2, 2


def write_tokenizer(folder, words):
    """BERT's tokenizer, over whole words. Returns the id of each."""
    ids = {word: number for number, word in enumerate([*_SPECIAL, *words])}

    def part(name, type_id):
        return {"SpecialToken" if name in ids else "Sequence": {"id": name, "type_id": type_id}}

    single = [part("[CLS]", 0), part("A", 0), part("[SEP]", 0)]
    tokenizer = {
        **{"version": "1.0", "truncation": None, "padding": None, "added_tokens": [], "decoder": None},
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {
            **{"type": "TemplateProcessing", "single": single, "pair": [*single, part("B", 1), part("[SEP]", 1)]},
            "special_tokens": {name: {"id": name, "ids": [ids[name]], "tokens": [name]} for name in _SPECIAL[2:]},
        },
        "model": {
            **{"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"},
            **{"max_input_chars_per_word": 100, "vocab": ids},
        },
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return ids


def write_cross_encoder(folder, words, *, kind="bert", scores=1, seed=0, bias=0):
    """A BERT or XLM-RoBERTa classifier of random weights. Returns the ids of its words, and the weights."""
    ids, random, weights = write_tokenizer(folder, words), np.random.default_rng(seed), {}
    prefix = "bert" if kind == "bert" else "roberta"

    def linear(name, outputs=WIDTH, inputs=WIDTH):
        weights[f"{name}.weight"] = random.normal(0, inputs**-0.5, (outputs, inputs))
        weights[f"{name}.bias"] = random.normal(0, 0.1, outputs)

    def norm(name):
        weights[f"{name}.weight"], weights[f"{name}.bias"] = random.normal(1, 0.1, WIDTH), random.normal(0, 0.1, WIDTH)

    for name, rows in {"word": len(ids), "position": 260, "token_type": 2}.items():
        weights[f"{prefix}.embeddings.{name}_embeddings.weight"] = random.normal(0, 1, (rows, WIDTH))
    norm(f"{prefix}.embeddings.LayerNorm")
    for layer in (f"{prefix}.encoder.layer.{number}" for number in range(LAYERS)):
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            linear(f"{layer}.attention.{name}")
        # So that the score depends more on the text than on the first token.
        weights[f"{layer}.attention.output.dense.weight"] *= 4
        norm(f"{layer}.attention.output.LayerNorm")
        linear(f"{layer}.intermediate.dense", outputs=2 * WIDTH)
        linear(f"{layer}.output.dense", inputs=2 * WIDTH)
        norm(f"{layer}.output.LayerNorm")
    linear("bert.pooler.dense" if kind == "bert" else "classifier.dense")
    head = "classifier" if kind == "bert" else "classifier.out_proj"
    linear(head, outputs=scores)
    weights[f"{head}.bias"] += bias
    save_file({name: values.astype(np.float32) for name, values in weights.items()}, folder / "model.safetensors")
    config = {"model_type": kind, "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(
        json.dumps(config | {"num_hidden_layers": LAYERS, "num_attention_heads": HEADS})
    )
    return ids, weights


def write_embedder(folder, senses):
    """An ONNX model that looks each word up in a table. The words of one sense share a vector; others have none."""
    ids = write_tokenizer(folder, " ".join(senses).split())
    table = np.zeros((len(ids), len(senses)), "<f4")
    for column, words in enumerate(senses):
        table[[ids[word] for word in words.split()], column] = 1

    # The numbers are those of the fields and element types in onnx.proto.
    def tensor(name, element_type):
        return _message((1, name), (2, _message((1, _message((1, element_type))))))

    graph = _message(
        (1, _message((1, "table"), (1, "input_ids"), (2, "vectors"), (4, "Gather"))),
        (2, "lookup"),
        (5, _message((1, len(ids)), (1, len(senses)), (2, 1), (8, "table"), (9, table.tobytes()))),
        (11, tensor("input_ids", 7)),
        (12, tensor("vectors", 1)),
    )
    (folder / "model.onnx").write_bytes(_message((1, 8), (7, graph), (8, _message((2, 13)))))


def _message(*fields):
    """Protocol Buffers' encoding of numbered fields: whole numbers, and text or bytes."""
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        else:
            data = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(data)) + data
    return encoded


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
