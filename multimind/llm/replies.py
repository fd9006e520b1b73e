"""The shape of an answer, as a JSON Schema, and a tolerant reading of what comes back."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from multimind.llm.prompts import quote, quote_name

Schema = dict[str, Any]
FLAG: Schema = {"type": "boolean"}
NUMBER: Schema = {"type": "integer", "minimum": 0, "maximum": 100}
MOST_STARTS = 50  # opening braces tried in one reply
# How models mark their reasoning, where a server passes it on: in tags, in Mistral's brackets, in
# Kimi's triangles, or as a channel of Gemma's or gpt-oss's, with or without its special tokens.
_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
_THINKING_STARTS = (
    rf"<{_TAG}>|\[THINK]|◁think▷|<\|channel\|?>(?:analysis|thought)|^analysis(?![\s:])"
)
_THINKING_ENDS = rf"</{_TAG}>|\[/THINK]|◁/think▷|<channel\|>|<\|channel\|>final|assistantfinal"


class Unreadable(ValueError):
    """A reply cannot be used. The message says why, in words that the model is then shown."""


def text(most: int) -> Schema:
    """The schema of at most so many characters."""
    return {"type": "string", "maxLength": most}


def choice(options: Iterable[str]) -> Schema:
    """The schema of one word from a list."""
    return {"type": "string", "enum": list(map(str, options))}


def many(item: Schema, most: int) -> Schema:
    """The schema of a list of at most so many items."""
    return {"type": "array", "items": item, "maxItems": most}


def fields(**parts: Schema) -> Schema:
    """The schema of an object with just these fields."""
    closed = {"required": list(parts), "additionalProperties": False}
    return {"type": "object", "properties": parts} | closed


def without_bounds(schema: Schema) -> Schema:
    """The same shape with no bound on a length or a number, since Anthropic's server takes none."""
    plain = {key: value for key, value in schema.items() if not key.startswith(("min", "max"))}
    if "items" in schema:
        plain["items"] = without_bounds(schema["items"])
    if "properties" in schema:
        plain["properties"] = {k: without_bounds(v) for k, v in schema["properties"].items()}
    return plain


def sketch(schema: Schema) -> str:
    """The shape in words, for servers that do not enforce it."""
    match schema["type"]:
        case "object":
            named = schema["properties"].items()
            parts = (f"{quote(name, ensure_ascii=True)}: {sketch(part)}" for name, part in named)
            return f"{{{', '.join(parts)}}}"
        case "array":
            return f"[{sketch(schema['items'])}, ...]"
        case "string" if "enum" in schema:
            return " | ".join(map(quote, schema["enum"]))
    return {"string": "text", "integer": "0 to 100", "boolean": "true | false"}[schema["type"]]


def read(reply: str, schema: Schema, optional: Collection[str] = ()) -> dict[str, Any]:
    """The last answer in a reply. An `optional` field that is absent or wrong becomes None."""
    reply = without_thinking(reply)
    if not reply.strip():
        raise Unreadable("it was empty")
    wanted = {name.casefold() for name in schema["properties"]}
    answers = [found for found in _objects(reply) if wanted & _by_name(found).keys()]
    if not (answer := answers[-1] if answers else _labelled_lines(reply, wanted)):
        raise Unreadable("it was not a JSON object with those keys")
    return _conform(answer, schema, "the reply", optional)


def without_thinking(reply: str) -> str:
    """What a model said after it had thought."""
    reply = re.split(_THINKING_ENDS, reply, flags=re.I)[-1]
    return re.split(_THINKING_STARTS, reply, flags=re.I)[0]


def _objects(reply: str) -> Iterator[dict]:
    end = 0
    for start in [found.start() for found in re.finditer("{", reply)][:MOST_STARTS]:
        if start < end:
            continue
        try:
            found, end = json.JSONDecoder(strict=False).raw_decode(reply, start)
        except (ValueError, RecursionError):
            found = _as_python(reply[start : reply.rfind("}") + 1])
        if isinstance(found, dict):
            yield found
            yield from (value for value in found.values() if isinstance(value, dict))


def _as_python(source: str) -> object:
    """The value of a literal with single quotes or trailing commas, or None. Nothing is run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(source)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def _labelled_lines(reply: str, wanted: set[str]) -> dict[str, str]:
    """The fields in lines such as `Vote: Bo`. Each ends with its line, before any private note."""
    pairs = re.findall(r"^[\s*#-]{0,8}(\w+)\**:\**[ \t]*(.+)", reply, re.M)
    return {name: value for name, value in pairs if name.casefold() in wanted}


def _by_name(answer: dict) -> dict[str, Any]:
    return {str(name).strip().casefold(): value for name, value in answer.items()}


def _words(option: object) -> list[str]:
    return sorted(re.findall(r"[^\W_]+", str(option).casefold()))


def _conform(value: Any, schema: Schema, name: str, optional: Collection[str] = ()) -> Any:
    match schema["type"]:
        case "object" if isinstance(value, dict):
            given = _by_name(value)
            found: dict[str, Any] = dict.fromkeys(schema["properties"])
            for key, part in schema["properties"].items():
                try:
                    found[key] = _conform(given.get(key.casefold()), part, quote_name(key))
                except Unreadable:
                    if key not in optional:
                        raise
            return found
        case "array" if isinstance(value, list | str):
            items = value if isinstance(value, list) else re.findall(r"[^,]+", value.strip("[] "))
            return [_conform(item, schema["items"], f"each of {name}") for item in items]
        case "string" if "enum" in schema:
            alike = [option for option in schema["enum"] if _words(option) == _words(value)]
            if value in schema["enum"] or len(alike) == 1:
                return value if value in schema["enum"] else alike[0]
        case "string" if isinstance(value, str) and value.strip():
            # A server that does not enforce the length gets some slack.
            return value.strip()[: 4 * schema["maxLength"]].encode(errors="replace").decode()
        case "integer" if re.fullmatch(r"(?:100|\d\d?)(?:\.\d+)?%?", str(value).strip()):
            return float(str(value).strip(" %"))
        case "boolean" if str(value).strip().lower() in ("true", "false", "yes", "no"):
            return str(value).strip().lower() in ("true", "yes")
    raise Unreadable(f"{name} must be {sketch(schema)}")
