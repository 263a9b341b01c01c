"""The workbench's forms, made from the same models that check a request."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Name = Annotated[str, Field(max_length=1000)]


class Strict(BaseModel):
    """A field that is not known is refused, so that a misspelt option cannot go unnoticed."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Control:
    """`kind` is "texts", "words", "names" or a JSON type. For `hints`, see `base.given` and `base.option`."""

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
        if kind == "array" and own["items"]["type"] == "string":
            kind = "names" if hints.get("spaced") else "words"
        told = field["title"], field.get("description", "")
        is_required = name in schema.get("required", [])
        found.append(
            Control(name, *told, kind, own.get("enum", []), field.get("default"), is_required, hints)
        )
    return sorted(found, key=lambda control: control.hints.get("last", False))
