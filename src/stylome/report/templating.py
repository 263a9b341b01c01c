"""The templates' environment. Everything that a template prints is escaped."""

import hashlib
import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from stylome.results import Table, counted, format_cell, percent
from stylome.version import VERSION

# What XML or UTF-8 cannot hold, and the overrides by which a name could reverse the sentence around it.
_ILLEGIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"(over |under )?[-+−]?[\d.,]+%?")


def legible(value: Any) -> Any:
    if isinstance(value, str) and not isinstance(value, Markup):
        return _ILLEGIBLE.sub("\ufffd", value)
    return value


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def numeric_columns(table: Table) -> list[bool]:
    return [
        all(not isinstance(row[at], str) or not row[at] or _NUMBER.fullmatch(row[at]) for row in table.rows)
        for at in range(len(table.columns))
    ]


def label(key: str) -> str:
    return key.replace("_", " ").capitalize().replace("sha256", "SHA-256")


def setting(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {setting(item)}" for name, item in value.items())
    if isinstance(value, list | tuple | range):
        return ", ".join(map(setting, value))
    return f"{value:g}" if isinstance(value, float) else format_cell(value)


TEMPLATES = Environment(
    loader=PackageLoader("stylome.report"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=legible,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["version"] = VERSION
TEMPLATES.filters.update(
    cell=format_cell,
    counted=counted,
    digest=digest,
    label=label,
    numeric_columns=numeric_columns,
    percent=percent,
    setting=setting,
)
