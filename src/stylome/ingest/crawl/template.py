"""Where a site keeps the parts of an article, as TOML that a person can correct."""

import json
import re
import tomllib
from dataclasses import asdict, dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import Any

from cssselect import SelectorError
from lxml.etree import XPathError

from stylome.errors import StylomeError
from stylome.ingest.crawl.page import compiled
from stylome.ingest.decoding import decoded
from stylome.saving import replacing

_RESERVED = {"id", "url", "source"}


@dataclass(frozen=True)
class Place:
    """Where one field is. docs/crawling.md explains each key."""

    select: str = ""
    after: str = ""
    before: str = ""
    part: int = 1
    attribute: str = ""
    value: str = ""


@dataclass
class Layout:
    """One kind of article page."""

    text: str
    skip: list[str] = field(default_factory=list)
    skip_lines: list[str] = field(default_factory=list)
    comments_inside: bool = False
    byline_below: bool = False
    month_first: bool = False
    needs: list[str] = field(default_factory=list)
    address: str = ""
    places: dict[str, Place] = field(default_factory=dict)


@dataclass
class Template:
    layouts: list[Layout]

    def __str__(self) -> str:
        return "\n".join(map(_layout_toml, self.layouts))

    def save(self, path: str | PathLike[str]) -> None:
        with replacing(path) as draft:
            draft.write_text(str(self), encoding="utf-8")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Template":
        try:
            tables = tomllib.loads(decoded(Path(path).read_bytes(), None))
            if list(tables) != ["layout"] or not isinstance(tables["layout"], list):
                raise ValueError("it must consist of [[layout]] sections")
            return cls([_layout(table) for table in tables["layout"]])
        except OSError as error:
            raise StylomeError(
                f"Cannot read the template {path}: {error.strerror}. Check the path."
            ) from error
        except (ValueError, StylomeError) as error:
            raise StylomeError(
                f"Cannot use the template {path}: {error}. Correct it, or crawl without it to get a new one."
            ) from error


def _layout_toml(layout: Layout) -> str:
    settings = {key: value for key, value in asdict(layout).items() if value and key != "places"}
    entries = {"text": settings.pop("text"), **layout.places, **settings}
    return "[[layout]]\n" + "".join(f"{_key(key)} = {_toml(value)}\n" for key, value in entries.items())


def _key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else _toml(name)


def _toml(value: Any) -> str:
    if not isinstance(value, Place):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    given = {key: item for key, item in asdict(value).items() if item != getattr(Place, key)}
    if list(given) == ["select"]:
        return _toml(value.select)
    return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in given.items()) + " }"


def _layout(table: Any) -> Layout:
    if not isinstance(table, dict) or "text" not in table:
        raise ValueError('each layout needs text = "SELECTOR"')
    known = {item.name for item in fields(Layout)} - {"places"}
    settings = {key: value for key, value in table.items() if key in known}
    _check_types(settings, Layout(""))
    layout = Layout(**settings, places={key: _place(key, table[key]) for key in table if key not in known})
    for selector in [layout.text, *layout.skip]:
        _check_selector(selector)
    if unknown := set(layout.needs) - layout.places.keys():
        raise ValueError(f"needs names {min(unknown)!r}, which the layout does not have")
    try:
        re.compile(layout.address)
    except re.error as error:
        raise ValueError(f"address is not a regular expression ({error})") from error
    return layout


def _place(name: str, entry: Any) -> Place:
    if name in _RESERVED:
        raise ValueError(f"a field cannot be called {name!r}")
    keys = {"select": entry} if isinstance(entry, str) else entry
    if not isinstance(keys, dict):
        raise ValueError(f"{name} is no setting, and as a field it must be a selector or a table")
    _check_types(keys, Place())
    place = Place(**keys)
    if place.part < 1:
        raise ValueError(f"the part of {name} must be 1 or more")
    if not place.value:
        _check_selector(place.select)
    return place


def _check_types(given: dict[str, Any], model: Layout | Place) -> None:
    for key, value in given.items():
        if key not in vars(model):
            raise ValueError(f"there is no key {key!r} (choose from {', '.join(vars(model))})")
        kind = type(getattr(model, key))
        if type(value) is not kind or (kind is list and not all(isinstance(item, str) for item in value)):
            names = {str: "a quoted text", list: "a list of quoted texts", bool: "true or false"}
            raise ValueError(f"{key} must be {names.get(kind, 'a whole number')}")


def _check_selector(selector: str) -> None:
    try:
        compiled(selector)
    except (SelectorError, XPathError) as error:
        raise ValueError(f"{selector!r} is not a CSS selector ({error})") from error
