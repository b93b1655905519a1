"""Downloads a Llama-shaped instruct model from Hugging Face and writes it as GGUF, for llama.cpp.

Usage: to_gguf.py ORGANISATION/MODEL OUTPUT.gguf

llama.cpp's own converter needs PyTorch. This one covers only the families below and copies the weights as they are.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

# By `model_type`: llama.cpp's architecture, and its name for the way that the tokenizer splits text.
FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"),
}
FILES = ["config.json", "token*.json", "chat_template.jinja", "model*.safetensors"]


def read_tensors(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Yields bfloat16 weights as their bits, since NumPy has no such type."""
    for file in sorted(folder.glob("model*.safetensors")):
        data = np.memmap(file, dtype=np.uint8, mode="r")
        start = 8 + int(data[:8].view("<u8")[0])
        header = json.loads(bytes(data[8:start]))
        header.pop("__metadata__", None)
        for name, entry in header.items():
            if entry["dtype"] != "BF16":
                sys.exit(f"{name} is {entry['dtype']}; only BF16 weights are supported")
            first, last = entry["data_offsets"]
            yield name, data[start + first : start + last].view("<u2").reshape(entry["shape"])


def interleave(weights: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a head, where Hugging Face rotates its two halves."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_shape(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_BF16)


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int, splitter: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = [f"[PAD{number}]" for number in range(size)]
    types = [gguf.TokenType.UNUSED] * size
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], types[number] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict, architecture: gguf.MODEL_ARCH) -> None:
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, bits in read_tensors(folder):
        if name.endswith("q_proj.weight"):
            bits = interleave(bits, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            bits = interleave(bits, config["num_key_value_heads"])
        target = names.get_name(name, try_suffixes=(".weight",))
        if bits.ndim == 1:
            writer.add_tensor(target, (bits.astype("<u4") << 16).view("<f4"))
        else:
            writer.add_tensor(target, np.asarray(bits), raw_dtype=gguf.GGMLQuantizationType.BF16)


def convert(model: str, output: str) -> None:
    folder = Path(snapshot_download(model, allow_patterns=FILES))
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] not in FAMILIES:
        sys.exit(f"{model} is of type {config['model_type']}; the supported ones are {', '.join(FAMILIES)}")
    architecture, splitter = FAMILIES[config["model_type"]]
    writer = gguf.GGUFWriter(output, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_name(model)
    add_shape(writer, config)
    add_tokenizer(writer, folder, config["vocab_size"], splitter)
    add_weights(writer, folder, config, architecture)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    convert(*sys.argv[1:])
