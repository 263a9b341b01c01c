"""The workbench's forms, made from the same models that check a request."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel


@dataclass(frozen=True)
class Control:
    """`kind` is "texts" or a JSON type. `hints` are what the model tells the form: see `base.given`."""

    name: str
    title: str
    help: str
    kind: str
    choices: list[str]
    default: Any
    required: bool
    hints: dict[str, Any]


@cache
def controls(model: type[BaseModel]) -> list[Control]:
    schema = model.model_json_schema()
    found = []
    for name, field in schema["properties"].items():
        hints, (own, *_) = field.get("x-form", {}), field.get("anyOf", [field])
        kind = "texts" if "role" in hints else own["type"]
        told = field["title"], field.get("description", "")
        is_required = name in schema.get("required", [])
        found.append(
            Control(name, *told, kind, own.get("enum", []), field.get("default"), is_required, hints)
        )
    # The features that every analysis shares come last.
    return sorted(found, key=lambda control: control.hints.get("shared", False))
