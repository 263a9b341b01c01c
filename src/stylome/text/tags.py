"""Word classes, lemmas, morphology and dependency trees, as arrays beside an analysis."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from stylome.text import ragged

# The word classes and relations of Universal Dependencies, with their names in full.
CLASSES = {
    "NOUN": "noun",
    "PROPN": "proper noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "NUM": "numeral",
    "INTJ": "interjection",
    "PRON": "pronoun",
    "DET": "determiner",
    "AUX": "auxiliary",
    "ADP": "preposition",
    "CCONJ": "coordinating conjunction",
    "SCONJ": "subordinating conjunction",
    "PART": "particle",
    "PUNCT": "punctuation mark",
    "SYM": "symbol",
    "X": "other word",
}
RELATIONS = {
    "root": "main predicates",
    "nsubj": "subjects",
    "obj": "objects",
    "iobj": "indirect objects",
    "csubj": "subject clauses",
    "ccomp": "complement clauses",
    "xcomp": "open complements",
    "obl": "oblique nominals",
    "vocative": "vocatives",
    "expl": "expletives",
    "dislocated": "dislocated elements",
    "advcl": "adverbial clauses",
    "advmod": "adverbial modifiers",
    "discourse": "discourse elements",
    "aux": "auxiliaries",
    "cop": "copulas",
    "mark": "clause markers",
    "nmod": "nominal modifiers",
    "appos": "appositions",
    "nummod": "numeric modifiers",
    "acl": "clauses that modify a noun",
    "amod": "adjectival modifiers",
    "det": "determiners",
    "clf": "classifiers",
    "case": "case markers",
    "conj": "conjuncts",
    "cc": "coordinators",
    "fixed": "parts of fixed expressions",
    "flat": "parts of names and dates",
    "compound": "parts of compounds",
    "list": "list items",
    "parataxis": "clauses side by side",
    "orphan": "remnants of ellipsis",
    "goeswith": "parts of split words",
    "reparandum": "repairs",
    "punct": "punctuation",
    "dep": "other dependents",
}
CLASS = {name: number for number, name in enumerate(CLASSES)}
RELATION = {name: number for number, name in enumerate(RELATIONS)}
NOTHING = zlib.crc32(b"_")  # The code of a lemma or of features that the tagger did not give.

_DEEPEST = 100
_LOST_CHARACTERS = 100
_SPACES = re.compile(r"\s*")
_QUOTES = dict.fromkeys("’‘‚‛", "'") | dict.fromkeys("“”„‟", '"')


def straightened(text: str) -> str:
    """The text with straight quotes, so that its tags do not depend on the editor."""
    for curly, straight in _QUOTES.items():  # Many times faster than str.translate.
        text = text.replace(curly, straight)
    return text


@dataclass(eq=False, repr=False)
class Tags:
    """Text `i` has the tagger's words `offsets[i]:offsets[i + 1]`, at its characters `starts` to `ends`.

    `heads` index these same arrays, with -1 for none, and `reaches` count the words from a word to its head.
    `sentences` differ wherever a new one begins. `names` spells the codes in `lemmas` and `features`.
    """

    names: dict[int, str]
    offsets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    sentences: np.ndarray
    lemmas: np.ndarray
    classes: np.ndarray
    features: np.ndarray
    relations: np.ndarray
    heads: np.ndarray
    reaches: np.ndarray
    depths: np.ndarray

    @cached_property
    def owners(self) -> np.ndarray:
        return ragged.owners(self.offsets)

    @cached_property
    def sentence_offsets(self) -> np.ndarray:
        opens = (np.diff(self.sentences, prepend=-1) != 0) | (np.diff(self.owners, prepend=-1) != 0)
        return np.append(np.flatnonzero(opens), len(opens))

    def cut(self, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> "Tags":
        firsts = [self._first_from(row, start) for row, start in zip(rows, starts, strict=True)]
        stops = [self._first_from(row, end) for row, end in zip(rows, ends, strict=True)]
        part = self._picked(*ragged.ranges(np.array(firsts, np.int64), np.array(stops, np.int64)))
        part.starts = part.starts - starts[part.owners]
        part.ends = np.minimum(part.ends, ends[part.owners]) - starts[part.owners]
        return part

    def blanked(self, spans: Mapping[int, Sequence[tuple[int, int]]]) -> "Tags":
        kept = np.ones(len(self.starts), bool)
        for row, own in spans.items():
            for start, end in own:
                kept[self._first_from(row, start) : self._first_from(row, end)] = False
        return self._picked(ragged.offsets_of(ragged.row_sums(kept, self.offsets)), np.flatnonzero(kept))

    def _first_from(self, row: int, character: int) -> int:
        first, stop = self.offsets[row : row + 2]
        return first + self.starts[first:stop].searchsorted(character)

    def _picked(self, offsets: np.ndarray, words: np.ndarray) -> "Tags":
        arrays = {field.name: getattr(self, field.name)[words] for field in fields(self)[2:]}
        part = replace(self, offsets=offsets, **arrays)
        # A head counts only if it was picked for the same row; one word may be picked for several.
        rows = part.owners.astype(np.int64) * (len(self.heads) + 1)
        places = np.searchsorted(rows + words, rows + part.heads)
        part.heads = np.where((rows + words).take(places, mode="clip") == rows + part.heads, places, -1)
        return part


def tags_of(texts: Sequence[str], annotations: Sequence[str]) -> Tags:
    """From each text's annotation in CoNLL-U."""
    codes: dict[str, int] = {}
    parts = [_table(*pair, codes) for pair in zip(texts, annotations, strict=True)]
    table = np.concatenate([np.zeros((0, 8), np.int64), *parts])
    starts, ends, numbers, heads, lemmas, classes, features, relations = table.T
    offsets = ragged.offsets_of(list(map(len, parts)))
    opens = np.diff(numbers, prepend=-1) != 1
    opens[offsets[:-1][offsets[:-1] < len(opens)]] = True
    sentences = np.cumsum(opens)
    reaches = np.where(heads > 0, heads - numbers, 0)
    targets = np.arange(len(heads)) + reaches
    inside = (targets == targets.clip(0, len(heads) - 1)) & (
        sentences.take(targets, mode="clip") == sentences
    )
    heads = np.where(inside & (reaches != 0), targets, -1)
    return Tags(
        {code: name for name, code in codes.items()},
        offsets,
        starts.astype(np.int32),
        ends.astype(np.int32),
        sentences.astype(np.int32),
        lemmas.astype(np.uint32),
        classes.astype(np.uint8),
        features.astype(np.uint32),
        relations.astype(np.uint8),
        heads,
        (reaches * inside).astype(np.int32),
        _depths(heads),
    )


def _table(text: str, annotation: str, codes: dict[str, int]) -> np.ndarray:
    """A row for each word. The words of one written token, as "do" is "de" and "o", share its place."""

    def code(name: str) -> int:
        return codes.get(name) or codes.setdefault(name, zlib.crc32(name.encode(errors="replace")))

    text, rows = straightened(text), []
    start = end = parts = 0
    for line in straightened(annotation).split("\n"):
        if not line or line[0] == "#":
            continue
        number, form, lemma, word_class, _, features, head, relation, _ = line.split("\t", 8)
        if parts:
            parts -= 1
        else:
            start, end = _place(text, form, end)
        if "-" in number:
            first, last = number.split("-")
            parts = max(0, int(last) - int(first) + 1)
            continue
        tree = (int(number), 0 if head == "_" else int(head))
        role = RELATION.get(relation.partition(":")[0], RELATION["dep"])
        rows.append(
            (start, end, *tree, code(lemma.lower()), CLASS.get(word_class, CLASS["X"]), code(features), role)
        )
    return np.array(rows, np.int64).reshape(-1, 8)


def _place(text: str, form: str, at: int) -> tuple[int, int]:
    """Where the next token stands. One that the text lacks takes no room."""
    if not text.startswith(form, at):
        at = at + 1 if text.startswith(form, at + 1) else _SPACES.match(text, at).end()  # type: ignore[union-attr]
    if text.startswith(form, at):
        return at, at + len(form)
    loosely = re.compile(r"\s*".join(map(re.escape, form.split())))
    found = loosely.search(text, at, at + len(form) + _LOST_CHARACTERS)
    return found.span() if found else (at, at)


def _depths(heads: np.ndarray) -> np.ndarray:
    """The root is at depth 1. A faulty tree with a cycle stops at a limit."""
    depths, words = np.ones(len(heads), np.int32), np.arange(len(heads))
    above = heads
    for _ in range(_DEEPEST):
        words, above = words[above >= 0], heads[above[above >= 0]]
        if not len(words):
            break
        depths[words] += 1
    return depths
