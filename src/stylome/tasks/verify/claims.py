"""Verification as the command and the workbench ask for it: one author of many, or a set of problems."""

import difflib
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from stylome import progress
from stylome.corpus import Corpus, Texts, author_name
from stylome.errors import StylomeError
from stylome.ingest.pan import Problem
from stylome.tasks.verify.reference import CHARACTERS, LEAST_CHARACTERS_EACH, MOST_WRITERS
from stylome.tasks.verify.verdict import Verdicts
from stylome.tasks.verify.verifier import Verifier

if TYPE_CHECKING:
    from stylome.store.snapshot import Snapshot

_CHARACTERS_A_WORD = 5
_MOST_KNOWN_WORDS = 320_000


def verify_claim(
    source: "Corpus | Snapshot",
    author: str | None,
    questioned: Texts,
    reference: "Corpus | Snapshot | None" = None,
    labelled: Sequence[Problem] = (),
    **options: Any,
) -> Verdicts:
    """Weigh texts against one author of `source`. Its other authors are the reference, unless one is given.

    With no `author`, all of `source` must be by one.
    """
    name = _chosen(source, author)
    if isinstance(source, Corpus):
        known = source.select(row for row, one in enumerate(source.authors) if author is None or one == name)
    else:
        known = source.documents([str(name)], _MOST_KNOWN_WORDS)
    if reference is None and author is not None:
        # A text with no author may well be the suspect's.
        reference = _others(source, {name, None})
    elif reference is not None:
        reference = _others(reference, {name} - {None})
    verdicts = prepared(reference, labelled, **options).verify_each(known, questioned)
    for verdict in verdicts:
        verdict.settings["author"] = author and name
    return verdicts


def verify_problems(
    problems: Sequence[Problem],
    reference: "Corpus | Snapshot | None" = None,
    labelled: Sequence[Problem] = (),
    **options: Any,
) -> Verdicts:
    """A verdict on each problem. Its answer, if it has one, is not looked at."""
    verifier = prepared(None if reference is None else _others(reference, set()), labelled, **options)
    verdicts = Verdicts()
    with progress.stage("Verifying", len(problems)) as advance:
        for problem in problems:
            # PAN's answer file has a line for every problem, even one with nothing known.
            verdicts.append(
                verifier.verify(problem.known or [""], Corpus([problem.id], [problem.questioned], [None]))
            )
            advance(1)
    return verdicts


def prepared(reference: Corpus | None, labelled: Sequence[Problem], **options: Any) -> Verifier:
    verifier = Verifier(**options)
    if reference:
        verifier.fit(reference)
    if labelled:
        answered = [problem for problem in labelled if problem.same is not None and problem.known]
        if not answered:
            raise StylomeError("The problems have no answers to learn from. Put PAN's truth.txt beside them.")
        verifier.calibrate(
            [one.known for one in answered],
            [one.questioned for one in answered],
            [one.same for one in answered],
        )
    return verifier


def _chosen(source: "Corpus | Snapshot", author: str | None) -> Any:
    names = sorted({name for name in source.authors if name is not None}, key=str)
    listed = ", ".join(map(str, names[:5])) + ", ..." * (len(names) > 5)
    if author is None:
        if len(names) > 1 or not (names or isinstance(source, Corpus)):
            raise StylomeError(
                f"The known texts are by {len(names):,} authors ({listed}). Choose one with --author, "
                "or add --one-author if one person wrote them all."
            )
        return names[0] if names else None
    if author_name(author) not in names:
        near = difflib.get_close_matches(str(author), list(map(str, names)), 1)
        hint = (
            f"Did you mean {near[0]}?"
            if near
            else f"Choose one of: {listed}."
            if names
            else "Leave out --author."
        )
        raise StylomeError(f"No known text is by {author!r}. {hint}")
    return author_name(author)


def _others(source: "Corpus | Snapshot", names: set[Any]) -> Corpus:
    """Of a library, no more is read than a reference can use."""
    if isinstance(source, Corpus):
        return source.select(row for row, one in enumerate(source.authors) if one not in names)
    others = sorted(
        set(source.authors) - names, key=lambda name: (zlib.crc32(name.encode(errors="replace")), name)
    )
    characters = max(LEAST_CHARACTERS_EACH, CHARACTERS // max(1, len(others)))
    return source.documents(others[:MOST_WRITERS], characters // _CHARACTERS_A_WORD)
