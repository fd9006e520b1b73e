"""The one place that talks to a language model, on any OpenAI-compatible server."""

from multimind.llm.asker import Asker
from multimind.llm.client import Client
from multimind.llm.ledger import Ledger, LLMError, Reply
from multimind.llm.prompts import load_prompts, quote
from multimind.llm.protocol import Model, parse_options
from multimind.llm.rehearsal import Rehearsal, example
from multimind.llm.replies import FLAG, NUMBER, Schema, Unreadable, choice, fields, many, read, text

__all__ = [
    "Asker",
    "Client",
    "FLAG",
    "LLMError",
    "Ledger",
    "Model",
    "NUMBER",
    "Rehearsal",
    "Reply",
    "Schema",
    "Unreadable",
    "choice",
    "example",
    "fields",
    "load_prompts",
    "many",
    "parse_options",
    "quote",
    "read",
    "text",
]
