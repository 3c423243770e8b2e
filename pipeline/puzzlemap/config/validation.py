"""pydantic's findings, as one message in the user's terms."""

import re
from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from puzzlemap.errors import InputError, Key, suggestion

M = TypeVar("M", bound=BaseModel)

EXPECTED = {
    "int": "a whole number",
    "float": "a number, with a point for decimals",
    "finite": "a number",
    "bool": "true or false",
    "string": "text",
    "path": "a path",
    "list": "a list, such as [1, 2]",
    "tuple": "a list, such as [1, 2]",
    "dict": 'keys and values, as in "key: value"',
    "model": 'keys and values, as in "key: value"',
}


def validated(model: type[M], value: object) -> M:
    """Return `value` as a `model`, or raise the first thing that is wrong with it."""
    try:
        return model.model_validate(value)
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
    # Of a union's branches, the one that got furthest is the one that the user meant.
    rivals = [error for error in errors if error["loc"][:1] == errors[0]["loc"][:1]]
    error = max(rivals, key=lambda error: (error["type"] == "puzzlemap", len(_key(error, value))))
    raise InputError(_message(error), key=_key(error, value))


def _key(error: ErrorDetails, value: object) -> Key:
    """Follow the error's path through the input, leaving out the steps that pydantic or a long form added."""
    key: list[str | int] = []
    for step in (*error["loc"], *error.get("ctx", {}).get("key", ())):
        if isinstance(value, Mapping):
            typed = [name for name in value if name == step] or [
                name for name in value if str(name).strip().lower() == str(step)
            ]
            if typed:
                key.append(str(typed[0]))
                value = value[typed[0]]
        elif isinstance(value, list | tuple) and isinstance(step, int) and step < len(value):
            key.append(step)
            value = value[step]
    return tuple(key)


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "a set of keys"
    if isinstance(value, list | tuple):
        return "a list"
    if not isinstance(value, str | int | float | None):
        return f"a {type(value).__name__}"
    text = " ".join(str(value).split())
    return f'"{text[:60]}{"…" if len(text) > 60 else ""}"'


def _message(error: ErrorDetails) -> str:
    kind, context, given = error["type"], error.get("ctx", {}), _shown(error["input"])
    if kind == "puzzlemap":
        return str(context["message"])
    if kind == "value_error":
        return str(context["error"])
    if kind == "missing":
        last = error["loc"][-1]
        if isinstance(last, int):
            return f"has {len(error['input'])} of the values, and needs at least {last + 1}."
        return f'the key "{last}" is missing. Add it.'
    if error["loc"][-1:] == (0,) and len(items := re.split(r",|(?<=\d) ?[x× ] ?(?=\d)", given.strip('"'))) > 1:
        return f"{given} does not fit here. A list goes in brackets: [{', '.join(map(str.strip, items))}]."
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"]) or re.findall(r"\d+", context["expected"])
        return f"{given} is not a choice. {suggestion(str(error['input']), choices)}"
    if kind in {"too_short", "too_long"}:
        bound = f"at least {context['min_length']}" if kind == "too_short" else f"at most {context['max_length']}"
        return f"has {context['actual_length']} items, and must have {bound}."
    if kind == "string_too_long":
        return f"has {len(error['input']):,} characters; the limit is {context['max_length']:,}. Shorten it."
    for name, bound in (("ge", "at least"), ("gt", "more than"), ("le", "at most"), ("lt", "less than")):
        if name in context:
            return f"{given} is out of range. It must be {bound} {context[name]:,}."
    if expected := EXPECTED.get(kind.partition("_")[0]):
        return f"{given} does not fit here. Write {expected}."
    return f"{given} does not fit here. {error['msg']}."
