"""A small open model on this computer: fetched, converted for llama.cpp, and served on loopback."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from multimind.extras import need
from multimind.formats import replacing
from multimind.game import InputError


def server_command(
    size: str = "1.7B", bits: int = 8, port: int = 8080, slots: int = 1
) -> list[str]:
    """The command that serves SmolLM2. The first call for a size downloads and converts it."""
    if not (program := shutil.which("llama-server")):
        raise InputError(
            "there is no llama-server here: install llama.cpp, for instance with "
            "`conda install -c conda-forge llama.cpp` or `brew install llama.cpp`"
        )
    original = f"SmolLM2-{size}-Instruct"
    name = f"{original}-q{bits}_0"
    if not (path := user_cache_path("multimind") / "models" / f"{name}.gguf").exists():
        print(f"Fetching {original} (Apache-2.0), and converting it to {path}", file=sys.stderr)
        with replacing(path) as partial:
            _convert(f"HuggingFaceTB/{original}", bits, partial)
    print(f"Set OPENAI_BASE_URL=http://127.0.0.1:{port}/v1. The model is {name}", file=sys.stderr)
    address = ["--host", "127.0.0.1", "--port", str(port), "--no-webui"]
    sizes = ["--parallel", str(slots), "--ctx-size", str(8192 * slots), "--cache-ram", "2048"]
    return [program, "--model", str(path), "--alias", name, *address, *sizes]


def _convert(repository: str, bits: int, path: Path) -> None:
    """Write a Llama-shaped model of the SmolLM2 family as GGUF. Embeddings keep 8 bits."""
    gguf = need("gguf", "llm", "`multimind serve`")
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    def document(name: str) -> Any:
        return json.loads(Path(hf_hub_download(repository, f"{name}.json")).read_bytes())

    config, tokenizer = document("config"), document("tokenizer")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(path, "llama")
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    kinds = gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([kinds.CONTROL if token in special else kinds.NORMAL for token in tokens])
    out.add_token_merges(tokenizer["model"]["merges"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(document("tokenizer_config")["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(hf_hub_download(repository, "model.safetensors"), "pt") as weights:
        for name in weights.keys():  # noqa: SIM118
            array = weights.get_tensor(name).float().numpy()
            if n := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring rows, where the original rotates a head's halves.
                array = array.reshape(n, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
            kind = "F32" if array.ndim == 1 else "Q8_0" if "embed" in name else f"Q{bits}_0"
            form = gguf.GGMLQuantizationType[kind]
            renamed = str(names.get_name(name, [".weight"]))
            out.add_tensor(renamed, gguf.quantize(array, form), raw_dtype=form)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
