"""Filling a library, and mending it."""

from pydantic import Field

from stylome.library import Library
from stylome.results import Result
from stylome.store.folder import is_library
from stylome.web.analyses.base import Analysis, given, option
from stylome.web.forms import Name
from stylome.web.limits import Refusal
from stylome.web.sources import Holdings, Source


class Upkeep(Analysis):
    library: Name = Field(title="Library", description="Its name.")


class Add(Upkeep):
    """Add texts to a library, starting it if need be. A text that its author already has counts once."""

    title, question = "Add to a library", "Add to a library"

    texts: Source = given(
        "Texts to add", "Each needs its author.", "known", "additions", authors=True, named=True, demo=True
    )
    new: bool = option(False, "New", "Refuse a name that is in use.", {"hidden": True})

    @property
    def destination(self) -> str:
        return self.library

    def check(self, held: Holdings) -> None:
        super().check(held)
        self._check_name(held)

    def _check_name(self, held: Holdings) -> None:
        if self.new and is_library(path := held.libraries.path(self.library)):
            raise Refusal(409, f"There is already a library named {path.stem!r}.", "library")

    def run(self, held: Holdings) -> Result:
        self._check_name(held)
        known = held.corpus(self.texts, "known", keep_all=True)
        return held.libraries.get(self.library, create=True).add(known)


class Check(Upkeep):
    """Read every file of a library, and list the damaged ones. Nothing is written."""

    title, question = "Check a library", "Is the library sound?"

    def run(self, held: Holdings) -> Result:
        return Library.check(held.libraries.existing(self.library))


class Repair(Upkeep):
    """Rebuild a library's damaged files from the rest. It loses nothing, or else changes nothing."""

    title, question = "Repair a library", "Repair a library"

    def run(self, held: Holdings) -> Result:
        return Library.repair(held.libraries.existing(self.library))
