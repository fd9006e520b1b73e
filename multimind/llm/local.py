"""A model on this computer, run through `transformers`, which answers one-word questions."""

import re
import time
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from inspect import signature
from os.path import commonprefix
from typing import Any, NamedTuple

from multimind.extras import need
from multimind.llm.choosing import TOP_TOKENS, as_chances
from multimind.llm.ledger import LLMError, Reply
from multimind.llm.protocol import Messages

LOCAL = "TRANSFORMERS"  # as the name of a server
ATTENTION = {"full_attention", "sliding_attention"}
TODAY = date(2026, 1, 1)  # some templates tell the model the date, which would change its answers
ASKS_THE_DATE = re.compile(r"""strftime_now\(["']([^"']*)["']\)""")


class Branches(NamedTuple):
    """Several prompts as one tree of tokens, in which what they share is there once."""

    tokens: list[int]
    paths: list[list[int]]  # for each prompt, its places in `tokens`


def branches(prompts: Sequence[Sequence[int]]) -> Branches:
    places: dict[tuple[int, int], int] = {}  # by the place before, and the token
    paths = []
    for prompt in prompts:
        path = [-1]
        for token in prompt:
            path.append(places.setdefault((path[-1], token), len(places)))
        paths.append(path[1:])
    return Branches([token for _, token in places], paths)


class LocalModel:
    """It keeps the keys and values of its last prompt, so a shared beginning is read once."""

    def __init__(self, name: str) -> None:
        import torch

        library = need("transformers", "llm", f"server={LOCAL}")
        try:
            self.tokenizer = library.AutoTokenizer.from_pretrained(name)
            network = library.AutoModelForCausalLM.from_pretrained(name, use_safetensors=True)
        except (OSError, ValueError) as error:
            raise LLMError(f"transformers cannot load it ({str(error).splitlines()[0]})") from None
        layers = getattr(network.config, "layer_types", None) or ()
        if not self.tokenizer.chat_template or not ATTENTION.issuperset(layers):
            raise LLMError("only a chat model made of attention can run here: use a server")
        self.network = network.to("cuda" if torch.cuda.is_available() else "cpu")
        arguments = signature(network.forward).parameters  # transformers 5 renames this one
        self._cache_argument = "cache" if "cache" in arguments else "past_key_values"
        self._new_cache = library.DynamicCache
        self._cache, self._cached = self._new_cache(), list[int]()

    def choose(self, conversations: Sequence[Messages], options: Sequence[str]) -> list[Reply]:
        """The chance of each option, after each conversation."""
        start, prompts = time.perf_counter(), list(map(self.prompt, conversations))
        top = self.next_tokens(prompts).topk(TOP_TOKENS)
        seconds, replies = round((time.perf_counter() - start) / len(prompts), 3), []
        for prompt, tokens, chances in zip(prompts, top.indices, top.values, strict=True):
            words = self.tokenizer.batch_decode(tokens[:, None], clean_up_tokenization_spaces=False)
            no_answer = Reply("", "invalid", len(prompt), 1, seconds)
            replies.append(
                as_chances(no_answer, zip(words, chances.tolist(), strict=True), options)
            )
        return replies

    def prompt(self, messages: Messages) -> list[int]:
        template = ASKS_THE_DATE.sub(
            lambda found: repr(TODAY.strftime(found[1])), self.tokenizer.get_chat_template()
        )
        settings = {"chat_template": template, "enable_thinking": False, "return_dict": False}
        return self.tokenizer.apply_chat_template(messages, add_generation_prompt=True, **settings)

    def next_tokens(self, prompts: Sequence[list[int]]) -> Any:
        """[prompt, token]: the chance of each next token, from one pass over all the prompts."""
        import torch

        known = len(commonprefix([self._cached, *(prompt[:-1] for prompt in prompts)]))
        cache = self._cache if known else self._new_cache()
        if surplus := cache.get_seq_length() - known:
            cache.crop(-surplus)
        self._cached = []  # until the pass has succeeded
        tokens, paths = branches([prompt[known:] for prompt in prompts])
        sees = torch.zeros(len(tokens), known + len(tokens), dtype=torch.bool)
        sees[:, :known] = True
        for path in map(torch.tensor, paths):  # a token sees its own path, as far as itself
            sees[path[:, None], known + path] = path[:, None] >= path
        inputs = {
            "input_ids": torch.tensor([tokens]),
            "position_ids": sees.sum(1)[None] - 1,
            "attention_mask": torch.where(sees, 0, -torch.inf)[None, None].to(self.network.dtype),
            "logits_to_keep": torch.tensor([path[-1] for path in paths]),
        }
        with torch.inference_mode():
            inputs = {name: value.to(self.network.device) for name, value in inputs.items()}
            logits = self.network(**inputs, **{self._cache_argument: cache}).logits[0]
        self._cache, self._cached = cache, prompts[0]  # whose tokens come first in the tree
        return logits.float().softmax(-1).cpu()


local_model = lru_cache(maxsize=1)(LocalModel)
