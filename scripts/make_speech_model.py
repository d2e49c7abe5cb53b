"""Fetch a Whisper model and convert it for faster-whisper, without torch. The tests transcribe with it.

python scripts/make_speech_model.py openai/whisper-tiny FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer


def convert(name, folder):
    config, generation = (
        json.loads(Path(hf_hub_download(name, file)).read_bytes()) for file in ("config.json", "generation_config.json")
    )
    weights, tokenizer = load_file(hf_hub_download(name, "model.safetensors")), hf_hub_download(name, "tokenizer.json")

    def linear(spec, *names):
        parts = [weights[f"{name}.weight"] for name in names]
        spec.weight = np.concatenate(parts)
        none = np.zeros(len(parts[0]), np.float32)
        spec.bias = np.concatenate([weights.get(f"{name}.bias", none) for name in names])

    def norm(spec, name):
        spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(spec, name, *groups):
        for target, group in zip(spec.linear, (*groups, ["out"]), strict=True):
            linear(target, *(f"{name}.{part}_proj" for part in group))
        norm(spec.layer_norm, f"{name}_layer_norm")

    sides = ("encoder", "decoder")
    model = WhisperSpec(*(config[f"{side}_{size}"] for side in sides for size in ("layers", "attention_heads")))
    for side in sides:
        stack = getattr(model, side)
        stack.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"model.{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            prefix = f"model.{side}.layers.{number}"
            attention(layer.self_attention, f"{prefix}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{prefix}.encoder_attn", "q", "kv")
            linear(layer.ffn.linear_0, f"{prefix}.fc1")
            linear(layer.ffn.linear_1, f"{prefix}.fc2")
            norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
    linear(model.encoder.conv1, "model.encoder.conv1")
    linear(model.encoder.conv2, "model.encoder.conv2")
    model.decoder.embeddings.weight = model.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]

    ids = Tokenizer.from_file(tokenizer).get_vocab()
    times = (f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(ids)))
    model.register_vocabulary([*sorted(ids, key=ids.get), *times])
    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.alignment_heads = generation["alignment_heads"]
    model.config.lang_ids = sorted(generation["lang_to_id"].values())
    model.validate()
    model.optimize(quantization="int8")
    folder.mkdir(parents=True, exist_ok=True)
    model.save(str(folder))
    shutil.copyfile(tokenizer, folder / "tokenizer.json")


if __name__ == "__main__":
    convert(sys.argv[1], Path(sys.argv[2]))
