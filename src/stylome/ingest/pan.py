"""The folders of PAN's attribution and verification tasks."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from stylome.corpus import Corpus
from stylome.ingest.decoding import decoded, whole
from stylome.ingest.files import Entry, Opener, blaming
from stylome.ingest.options import Options

_ATTRIBUTION = "problem-info.json"
_ANSWERS = ("ground-truth.json", "truth.txt", "truth.json")
_DESCRIPTIONS = frozenset(
    {_ATTRIBUTION, *_ANSWERS, "collection-info.json", "fandom-info.json", "contents.json", "meta-file.json"}
)
_KNOWN = re.compile(r"known\d*\.txt")
_NOBODY = "<UNK>"


@dataclass(frozen=True)
class Problem:
    """Did the writer of the `known` texts write the `questioned` one? `same` is the truth, if it is given."""

    id: str
    known: list[str]
    questioned: str
    same: bool | None


def problems_in(corpus: Corpus) -> list[Problem]:
    """The problems in a corpus that was read from PAN verification folders."""
    if not {"problem", "split", "same"} <= corpus.columns.keys():
        return []
    known, questioned = defaultdict(list), []
    columns = (corpus.columns[name] for name in ("problem", "split", "same"))
    for text, problem, split, same in zip(corpus.texts, *columns, strict=True):
        if split == "train":
            known[problem].append(text)
        elif split == "test":
            questioned.append((problem, text, same))
    return [Problem(problem, known[problem], text, same) for problem, text, same in questioned]


def as_pan(entries: list[Entry], options: Options) -> list[Entry] | None:
    """The texts with their problems, splits and true authors; None if this is not PAN's layout."""
    by_name = {entry.name: entry for entry in entries}
    bases = [_base(entry) for entry in entries]
    texts = [entry for entry, base in zip(entries, bases, strict=True) if base not in _DESCRIPTIONS]
    if _ATTRIBUTION in bases:
        return _attribution(texts, by_name, options)
    if "unknown.txt" in bases and any(map(_KNOWN.fullmatch, bases)):
        return _verification(texts, by_name, options)
    return None


def _base(entry: Entry) -> str:
    return entry.name.rpartition("/")[2]


def _content(entry: Entry | None, options: Options) -> str:
    if entry is None:
        return ""
    with Opener() as opener, opener.open(entry) as file:
        return decoded(whole(file), options.encoding)


def _attribution(texts: list[Entry], by_name: dict[str, Entry], options: Options) -> list[Entry]:
    roots = {name.removesuffix(_ATTRIBUTION) for name in by_name if name.endswith(_ATTRIBUTION)}
    answers = {}
    for root in roots:
        with blaming(by_name[root + _ATTRIBUTION].source.replace(_ATTRIBUTION, _ANSWERS[0])):
            truth = json.loads(_content(by_name.get(root + _ANSWERS[0]), options) or "{}")
            answers[root] = {row["unknown-text"]: row["true-author"] for row in truth.get("ground_truth", [])}
    for entry in texts:
        *above, folder, base = ["", *entry.name.split("/")]
        root = "".join(f"{part}/" for part in above[1:])
        if root not in roots or not folder:
            continue
        problem = Path(entry.source).absolute().parents[1].name
        author = answers[root].get(base) if folder == "unknown" else folder
        # Every problem has its own candidate00001.
        entry.author = (
            None if author in (None, _NOBODY) else f"{problem}/{author}" if len(roots) > 1 else author
        )
        _mark(entry, problem, is_questioned=folder == "unknown")
    return texts


def _verification(texts: list[Entry], by_name: dict[str, Entry], options: Options) -> list[Entry]:
    answers = {}
    for name, entry in by_name.items():
        if _base(entry) == "truth.txt":
            with blaming(entry.source):
                for problem, answer in re.findall(r"(\S+)[ \t]+([YN])", _content(entry, options)):
                    answers[name.removesuffix("truth.txt") + problem] = answer == "Y"
    for entry in texts:
        place, _, base = entry.name.rpartition("/")
        if (is_questioned := base == "unknown.txt") or _KNOWN.fullmatch(base):
            problem, same = place or entry.folder, answers.get(place)
            entry.author = None if is_questioned and not same else problem
            entry.columns["same"] = same
            _mark(entry, problem, is_questioned)
    return texts


def _mark(entry: Entry, problem: str, is_questioned: bool) -> None:
    entry.certain, entry.questioned = True, is_questioned
    entry.columns |= {"problem": problem, "split": "test" if is_questioned else "train"}
