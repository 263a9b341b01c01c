"""Verification as it is asked for: one suspect, several, claimed authors, or problems."""

import difflib
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus, author_name
from stylome.errors import StylomeError
from stylome.ingest.pan import Problem
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.attribute.attributor import Attributor
from stylome.tasks.cluster.result import listed
from stylome.tasks.materials import Materials, library_of
from stylome.tasks.names import case_questions, values_of
from stylome.tasks.verify.flags import Claims, flagged
from stylome.tasks.verify.reference import CHARACTERS, LEAST_CHARACTERS_EACH, MOST_WRITERS
from stylome.tasks.verify.verdict import Verdict, Verdicts
from stylome.tasks.verify.verifier import Verifier

if TYPE_CHECKING:
    from stylome.library import Library
    from stylome.store.snapshot import Snapshot

MOST_SUSPECTS = 100
_CHARACTERS_A_WORD = 5
_MOST_KNOWN_WORDS = 320_000
# Up to so many suspects each get a reference of all the others. Past that they are held out in folds.
_MOST_ALONE, _FOLDS, _AMPLE_REFERENCE = 10, 5, 100
_verifiers: "WeakKeyDictionary[Snapshot, tuple[Any, Verifier]]" = WeakKeyDictionary()
_fitting = threading.Lock()


def verify_claim(
    source: "Corpus | Library | Snapshot",
    author: str | None,
    questioned: Texts,
    reference: "Corpus | Library | Snapshot | None" = None,
    labelled: Sequence[Problem] = (),
    **options: Any,
) -> Verdicts:
    """Weigh texts against one author of `source`, or against each of its authors.

    Args:
        source: The known texts with their authors, or a library.
        author: The suspect. With None, every author of `source` is one.
        questioned: The texts in question.
        reference: Other people's texts. By default, the other authors of `source`.
        labelled: Problems with known answers, to calibrate on.
        **options: Those of `Verifier`.

    Returns:
        A verdict for each text and suspect. Of several suspects, a text's best supported comes first.

    Example:
        >>> for verdict in verify_claim(stylome.read("known/"), None, [letter]):
        ...     print(verdict.author, verdict.log10_lr)
    """
    held, asked = _opened(source), as_corpus(questioned)
    suspects, rows = _chosen(held, author), range(len(asked))
    if author is None and len(suspects) == 1 and isinstance(held, Corpus):
        held = as_corpus(held, suspects * len(held))
    found = _weighed(held, dict.fromkeys(suspects, rows), asked, reference, labelled, options)
    return Verdicts(
        verdict
        for row in rows
        for verdict in sorted((found[name, row] for name in suspects), key=lambda one: -one.unbounded)
    )


def verify_claimed(
    source: "Corpus | Library | Snapshot",
    questioned: Texts,
    claimed: str | Iterable[Any] = "author",
    reference: "Corpus | Library | Snapshot | None" = None,
    labelled: Sequence[Problem] = (),
    **options: Any,
) -> Claims:
    """Check each text against the author that it claims, and flag those too unlike them for chance.

    Args:
        source: Everyone's known texts, or a library.
        questioned: The new texts.
        claimed: A column of `questioned`, "folders", "names", or a name for each text.
        reference: Other people's texts. By default, the other authors of `source`.
        labelled: Problems with known answers, to calibrate on.
        **options: Those of `Verifier`.

    Returns:
        A verdict on each text, with its `author` and `flagged`.

    Example:
        >>> claims = verify_claimed(stylome.read("earlier/"), stylome.read("new/", questioned=True))
        >>> [verdict.author for verdict in claims if verdict.flagged], claims.expected_false
    """
    held, asked = _opened(source), as_corpus(questioned)
    # A table's cells are text, where a corpus made in Python may have numbers for names.
    names = {str(name): name for name in held.authors if name is not None}
    claims = [name if name is None else str(name) for name in values_of(asked, claimed, names)]
    rows = defaultdict(list)
    for row, name in enumerate(claims):
        if name in names:
            rows[names[name]].append(row)
    if len(asked) and not rows:
        raise StylomeError(f"No claimed author has known texts. {_missing(claims[0], names)}")
    found = _weighed(held, rows, asked, reference, labelled, options)
    verdicts = (
        found[names[name], row]
        if name in names
        else Verdict(asked.ids[row], asked.texts[row], 0.0, _missing(name, names), author=name)
        for row, name in enumerate(claims)
    )

    def rank(texts: list[str], top: int) -> Answers:
        model = Attributor(**{name: own for name, own in options.items() if name not in ("method", "seed")})
        model = model.fit(_others(held, {None})) if isinstance(held, Corpus) else model.fit_library(held)
        return model.attribute(texts, top, evidence=False)

    return flagged(verdicts, len(names), rank)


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


def _prepared_without(
    pool: "Corpus | Snapshot", absent: set[Any], labelled: Sequence[Problem], options: dict[str, Any]
) -> Verifier:
    """The latest verifier of a library is kept until that library changes."""
    if isinstance(pool, Corpus) or labelled:
        return prepared(_others(pool, absent), labelled, **options)
    learning = absent.intersection(pool.authors), options
    with _fitting:
        if pool not in _verifiers or _verifiers[pool][0] != learning:
            _verifiers.clear()  # Each takes hundreds of megabytes.
            _verifiers[pool] = learning, prepared(_others(pool, absent), (), **options)
        return _verifiers[pool][1]


def _weighed(
    source: "Corpus | Snapshot",
    rows: Mapping[Any, Sequence[int]],
    asked: Corpus,
    reference: "Corpus | Library | Snapshot | None",
    labelled: Sequence[Problem],
    options: dict[str, Any],
) -> dict[tuple[Any, int], Verdict]:
    """The verdict on each suspect's `rows` of the questioned texts. No suspect is in their own reference."""
    pool, everyone = source if reference is None else _opened(reference), set(source.authors) - {None}
    inside, others = sorted(set(pool.authors) & set(rows), key=_by_chance), len(set(pool.authors) - set(rows))
    count = 1 if others >= _AMPLE_REFERENCE else len(inside) if len(inside) <= _MOST_ALONE else _FOLDS
    folds = [inside[fold::count] for fold in range(count)] or [[]]
    folds[0] += sorted(set(rows) - set(inside), key=_by_chance)
    # Of a library, only the suspects' texts are listed.
    known = source if isinstance(source, Corpus) else source.documents(list(rows), _MOST_KNOWN_WORDS)
    materials = Materials(known, asked, pool if reference is not None and isinstance(pool, Corpus) else None)
    libraries = {library_of(one): None for one in (source, pool) if not isinstance(one, Corpus)}
    materials.library = "; ".join(libraries) or None
    by_author, found, questions = defaultdict(list), {}, case_questions(everyone)
    for row, name in enumerate(known.authors):
        by_author[name].append(row)
    with progress.stage("Weighing the suspects", len(rows)) as advance:
        for fold in folds:
            # A text with no author among the known ones may well be a suspect's.
            absent = {*fold, None} if reference is None else set(fold) - {None}
            verifier = _prepared_without(pool, absent, labelled, options)
            for name in fold:
                verdicts = verifier.verify_each(known.select(by_author[name]), asked.select(rows[name]))
                for row, verdict in zip(rows[name], verdicts, strict=True):
                    verdict.settings["author"], verdict.materials = name, materials
                    verdict.cautions += [one for one in questions if f"“{name}”" in one]
                    found[name, row] = verdict
                advance(1)
    return found


def _opened(source: Any) -> "Corpus | Snapshot":
    if hasattr(source, "snapshot"):
        return source.snapshot()
    return source if hasattr(source, "documents") else as_corpus(source)


def _by_chance(name: Any) -> tuple[int, str]:
    return zlib.crc32(str(name).encode(errors="replace")), str(name)


def _chosen(source: "Corpus | Snapshot", author: str | None) -> list[Any]:
    names = sorted({name for name in source.authors if name is not None}, key=str)
    if author is not None:
        if author_name(author) not in names:
            raise StylomeError(_missing(author, names) + " Leave out --author." * (not names))
        return [author_name(author)]
    if len(names) > MOST_SUSPECTS or not (names or isinstance(source, Corpus)):
        raise StylomeError(
            f"The known texts are by {len(names):,} authors, and 1 to {MOST_SUSPECTS} can be weighed as "
            "suspects. Choose one with --author, or let `stylome attribute` rank them all."
        )
    if len(names) > 1:
        progress.note(
            f"The known texts are by {len(names):,} authors, and each is weighed as a suspect. "
            "Choose one with --author, or add --one-author if one person wrote them all."
        )
    return names or [None]


def _missing(author: Any, names: Iterable[Any]) -> str:
    if author is None:
        return "The text names no author."
    known = list(map(str, names))
    near = [name for name in known if name.casefold() == str(author).casefold()]
    near += difflib.get_close_matches(str(author), known, 1)
    hint = f" Did you mean {near[0]}?" if near else f" The authors are {listed(known, 5)}." * bool(known)
    return f"No known text is by {author!r}.{hint}"


def _others(source: "Corpus | Snapshot", names: set[Any]) -> Corpus:
    """Of a library, no more is read than a reference can use."""
    if isinstance(source, Corpus):
        return source.select(row for row, one in enumerate(source.authors) if one not in names)
    others = sorted(set(source.authors) - names, key=_by_chance)
    characters = max(LEAST_CHARACTERS_EACH, CHARACTERS // max(1, len(others)))
    return source.documents(others[:MOST_WRITERS], characters // _CHARACTERS_A_WORD)
