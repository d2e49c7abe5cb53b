"""The conversion of a BERT or RoBERTa cross-encoder from safetensors to CTranslate2 in int8, without torch."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from numpy.typing import NDArray
from safetensors.numpy import load_file

# The prefix of the encoder's weights, the two layers of the head, and the row of the first position.
_LAYOUTS = {
    "bert": ("bert", "bert.pooler.dense", "classifier", 0),
    **dict.fromkeys(("roberta", "xlm-roberta"), ("roberta", "classifier.dense", "classifier.out_proj", 2)),
}
_Weights = Mapping[str, NDArray[np.float32]]


def convert(config_file: Path, weights_file: Path, tokenizer_file: Path, folder: Path) -> None:
    """Fill `folder` with the encoder, `head.npz` and the tokenizer. Raises `ValueError` for another kind of model."""
    config = json.loads(config_file.read_bytes())
    if config.get("model_type") not in _LAYOUTS or config.get("hidden_act") != "gelu":
        raise ValueError(f"it is a {config.get('model_type')} model, and only {', '.join(_LAYOUTS)} can be run")
    prefix, pooler, classifier, first_position = _LAYOUTS[config["model_type"]]
    weights = {name: values.astype(np.float32, copy=False) for name, values in load_file(weights_file).items()}
    if len(weights.get(f"{classifier}.bias", ())) != 1:
        raise ValueError("it is no cross-encoder, since it does not give one score")

    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    embeddings = f"{prefix}.embeddings"
    encoder.embeddings[0].weight = weights[f"{embeddings}.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights[f"{embeddings}.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights[f"{embeddings}.position_embeddings.weight"][first_position:]
    _set_norm(encoder.layernorm_embedding, weights, f"{embeddings}.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        name = f"{prefix}.encoder.layer.{number}"
        projections = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        _set_linear(layer.self_attention.linear[0], weights, *projections)
        _set_linear(layer.self_attention.linear[1], weights, f"{name}.attention.output.dense")
        _set_norm(layer.self_attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")
        _set_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
        _set_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
        _set_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")

    model = transformer_spec.TransformerEncoderModelSpec(encoder, pooling_layer=True)
    _set_linear(model.pooler_dense, weights, pooler)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The encoder is given ids, so its vocabulary need only be of the right size.
    model.register_vocabulary([model.config.unk_token, *map(str, range(1, model.get_vocabulary_size()))])
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(folder))
    np.savez(folder / "head.npz", weight=weights[f"{classifier}.weight"][0], bias=weights[f"{classifier}.bias"][0])
    shutil.copyfile(tokenizer_file, folder / "tokenizer.json")


def _set_linear(spec: Any, weights: _Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _set_norm(spec: Any, weights: _Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
