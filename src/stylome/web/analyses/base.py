"""What the requests share: their kinds of field, and the choice of features."""

from abc import abstractmethod
from typing import Any, ClassVar

from pydantic import Field

from stylome.results import Result
from stylome.web.sources import Holdings, Name, Strict
from stylome.web.uploads import Role


def given(title: str, help: str, role: Role, slot: str, required: bool = True, **hints: bool) -> Any:
    """Forms share the texts of one `slot`. It has `authors`, takes a `library`, or offers the `demo`."""
    form: dict[str, Any] = {"x-form": {"role": role, "slot": slot, **hints}}
    return Field(... if required else None, title=title, description=help, json_schema_extra=form)


def corpus(title: str, help: str, role: Role = "all") -> Any:
    return given(title, help, role, "corpus", authors=True, library=True, demo=True)


def reference(help: str) -> Any:
    return given("Reference", help, "known", "reference", required=False, authors=True, library=True)


def option(default: Any, title: str, help: str = "", shared: bool = False, **checks: Any) -> Any:
    form: dict[str, Any] = {"x-form": {"shared": shared}}
    return Field(default, title=title, description=help, json_schema_extra=form, **checks)


class Analysis(Strict):
    title: ClassVar[str]
    question: ClassVar[str]
    writes: ClassVar[bool] = False

    @abstractmethod
    def run(self, held: Holdings) -> Result: ...


class Featured(Analysis):
    """There is no `tagger` here, since that names a file. A language brings its installed tagger."""

    language: Name | None = option(
        None, "Language", "A code such as cs, to use its dictionary and tagger.", True
    )
    style_only: bool = option(False, "Style only", "Leave out the features that follow the topic.", True)
    file_habits: bool = option(False, "File habits", "Also use formatting, quote marks and times.", True)

    @property
    def features(self) -> dict[str, Any]:
        return self.model_dump(include=set(Featured.model_fields))


class Describing(Featured):
    file_habits: bool = option(True, "File habits", "Also use formatting, quote marks and times.", True)
