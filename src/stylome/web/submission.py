"""A request with its texts as they stood when it was made. Later changes to an upload do not reach it."""

import textwrap
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from stylome import progress
from stylome.corpus import Corpus, author_name
from stylome.report.page import Report
from stylome.report.templating import setting
from stylome.results import Result, counted
from stylome.tasks.materials import Materials
from stylome.web.analyses.base import Analysis
from stylome.web.analyses.upkeep import Upkeep
from stylome.web.forms import controls
from stylome.web.libraries import Libraries
from stylome.web.limits import at_field
from stylome.web.sources import FromLibrary, FromUpload, Holdings, Text
from stylome.web.uploads import Role, Uploads
from stylome.web.wording import reworded_page

_MOST_NOTES, _SHOWN_NAMES, _OPENING = 50, 3, 60


class Notes(progress.Watcher):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(message)
        else:
            self.notes[_MOST_NOTES:] = ["There are more notes like these."]


@dataclass
class Origin:
    """Whose texts a result may quote. `destination` is the library that the request writes to."""

    libraries: set[Path] = field(default_factory=set)
    uploads: set[str] = field(default_factory=set)
    authors: set[str | None] = field(default_factory=set)
    destination: Path | None = None


@dataclass
class Submission:
    """`texts` says in words what each field of texts holds, by the field's title.

    `hashes` has, by the field's name, the SHA-256 of each uploaded file.
    """

    asked: Analysis
    uploaded: dict[tuple[str, Role], Corpus] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    hashes: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def of(cls, asked: Analysis, uploads: Uploads, libraries: Libraries) -> Self:
        made = cls(asked)
        origin = made.origin
        if asked.destination is not None:
            with at_field("library"):
                origin.destination = libraries.path(asked.destination)
        elif isinstance(asked, Upkeep):
            origin.libraries.add(libraries.path(asked.library))
        for control, source in asked.sources():
            with at_field(control.name):
                if isinstance(source, FromLibrary):
                    origin.libraries.add(libraries.path(source.library))
                    made.texts[control.title] = f"the library {source.library}"
                elif isinstance(source, FromUpload):
                    role = control.hints["role"]
                    view = uploads.get(source.upload).view(role)
                    made.uploaded[source.upload, role] = corpus = view.corpus
                    made.hashes[control.name] = view.hashes
                    origin.uploads.add(source.upload)
                    origin.authors.update(corpus.authors)
                    made.texts[control.title] = _listed(corpus.ids)
                else:
                    given = [source] if isinstance(source, str) else source
                    texts = [Text(text=one) if isinstance(one, str) else one for one in given]
                    origin.authors.update(author_name(one.author) for one in texts)
                    made.texts[control.title] = _listed([_opening(one.text) for one in texts])
        origin.authors.discard(None)
        return made

    @property
    def inputs(self) -> dict[str, str]:
        """The texts, and the options that are not at their defaults."""
        changed = {
            control.title: setting(value)
            for control in controls(type(self.asked))
            if control.kind != "texts" and not control.hints.get("hidden")
            if (value := getattr(self.asked, control.name)) != control.default
        }
        return self.texts | changed

    def check(self, libraries: Libraries) -> None:
        with progress.watched_by(Notes()):  # The run itself tells them.
            self.asked.check(Holdings(self.uploaded, libraries))

    def run(self, libraries: Libraries, folder: Path = Path()) -> Result:
        result = self.asked.run(Holdings(self.uploaded, libraries, folder))
        parts = result if isinstance(result, list) else [result]
        if materials := next(filter(None, (getattr(part, "materials", None) for part in parts)), None):
            self._name_files(materials)
        return result

    def report(self, result: Result, notes: list[str]) -> Report:
        report = Report.of(result, [*(f"{title}: {told}" for title, told in self.texts.items()), *notes])
        return replace(report, body=reworded_page(report.body))

    def _name_files(self, materials: Materials) -> None:
        """Two boxes may each hold a file of one name, and neither must get the other's hash."""
        corpora = {role.lower(): corpus for role, corpus in materials.corpora().items()}
        sources = {role: corpus.columns.get("source", []) for role, corpus in corpora.items()}
        uses = Counter(source for own in sources.values() for source in set(own))
        for role, corpus in corpora.items():
            hashes = self.hashes.get(role, self.hashes.get("texts", {}))
            names = {name: name if uses[name] < 2 else f"{name} ({role})" for name in hashes}
            materials.hashes |= {names[name]: digest for name, digest in hashes.items()}
            if hashes:
                renamed = {"source": [names.get(source, source) for source in sources[role]]}
                setattr(materials, role, replace(corpus, columns=corpus.columns | renamed))


def _opening(text: str) -> str:
    start = " ".join(text[: 2 * _OPENING].split())
    return f"“{start}”" if len(start) <= _OPENING else f"“{textwrap.wrap(start, _OPENING)[0]}…”"


def _listed(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    shown = ", ".join(names[:_SHOWN_NAMES]) + ", …" * (len(names) > _SHOWN_NAMES)
    return counted(len(names), "text") + f" ({shown})" * bool(names)
