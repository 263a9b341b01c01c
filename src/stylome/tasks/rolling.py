"""Rolling attribution: each window of a long text on its own, as in stylo's `rolling.classify`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Texts, as_known
from stylome.engine.sampling import Cutter
from stylome.engine.screening import FEWEST_WORDS
from stylome.errors import StylomeError
from stylome.results import Table, counted, percent
from stylome.tasks.attribute.attributor import Attributor
from stylome.tasks.attribute.classics import ClassicAttributor
from stylome.tasks.changes.known import Attributes
from stylome.tasks.changes.result import Window
from stylome.tasks.classic.ranges import is_range
from stylome.tasks.classic.sampling import require_count, texts_at, windows
from stylome.tasks.headlined import Headlined
from stylome.tasks.labels import labels_of
from stylome.tasks.paragraphs import only_document
from stylome.text.analysis import analyse

SURE = 0.8
MOST_WINDOWS, MOST_WORDS = 10_000, 50_000_000
_WINDOW, _SHORT_WINDOW, _STEPS_A_WINDOW = 5000, 100, 10
_BATCH_WORDS, _SHOWN_STRETCHES = 500_000, 40


@dataclass(frozen=True)
class Stretch:
    """Words start..end, where the windows give one name, or none.

    `likeliest` comes first in most of them, and `probability` is their mean for it.
    """

    start: int
    end: int
    author: str | None
    likeliest: str | None
    probability: float
    windows: int


@dataclass(repr=False)
class Rolling(Headlined):
    """A window holds the words `first` to `stop` of the text's `words`, counted from 0."""

    id: str
    label: str
    words: int
    windows: list[Window]
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def bounds(self) -> list[int]:
        """Window `i` stands for the words `bounds[i]:bounds[i + 1]`: those nearest to its middle."""
        pairs = zip(self.windows, self.windows[1:], strict=False)
        return [0, *((one.stop + other.first) // 2 for one, other in pairs), self.windows[-1].stop]

    @property
    def stretches(self) -> list[Stretch]:
        stretches, bounds, done = [], self.bounds, 0
        for author, run in groupby(self.windows, lambda window: window.author):
            own = list(run)
            firsts = Counter(window.ranking[0][0] if window.ranking else None for window in own)
            span = bounds[done], bounds[done := done + len(own)]
            likeliest = firsts.most_common(1)[0][0]
            mean = sum(share for one in own for name, share in one.ranking if name == likeliest) / len(own)
            stretches.append(Stretch(*span, author, likeliest, mean, len(own)))
        return stretches

    @property
    def headline(self) -> str:
        named = Counter(window.author for window in self.windows if window.author is not None)
        total = counted(len(self.windows), "window")
        if not named:
            return f"None of {total} gets a name."
        verb = "is named" if self.settings["threshold"] else "comes first"
        shares = [f"{name} {verb} in {count:,}" for name, count in named.most_common(1)]
        shares += [f"{name} in {count:,}" for name, count in named.most_common(4)[1:]]
        others = named.total() - sum(count for _, count in named.most_common(4))
        rest = {"others": others, "nobody": len(self.windows) - named.total()}
        shares += [f"{name} in {count:,}" for name, count in rest.items() if count]
        return f"Of {total}, {', '.join(shares)}."

    @property
    def assumed(self) -> str:
        terms = self.settings
        needs = f"a name needs {terms['threshold']:.0%}" if terms["threshold"] else "goes to its first choice"
        return f"Each window has {terms['window']:,} words, and {needs}. " + (
            "Assumed: every part is by a candidate."
            if terms["closed"]
            else f"Assumed: a {terms['prior_other']:.0%} chance beforehand of someone else."
        )

    def data(self) -> list[dict[str, Any]]:
        return [
            {"start": one.first, "end": one.stop, "author": one.author, "other": one.other}
            | {"ranking": [{"author": name, "probability": share} for name, share in one.ranking]}
            for one in self.windows
        ]

    def table(self) -> Table:
        rows = []
        for one in self.windows:
            first, second, *_ = *one.ranking, (None, None), (None, None)
            rows.append((one.first, one.stop, one.author, *first, *second, one.other))
        choices = ["first", "first_probability", "second", "second_probability"]
        return Table("", ["start", "end", "author", *choices, "other"], rows)

    def stretches_table(self) -> Table:
        rows = [
            (
                one.start,
                one.end,
                "(no name)" if one.author is None else one.author,
                one.likeliest,
                "" if one.likeliest is None else percent(one.probability),
                one.windows,
            )
            for one in self.stretches
        ]
        return Table("", ["From word", "To word", "Author", "First choice", "Probability", "Windows"], rows)

    def summary(self) -> Sequence[str | Table]:
        table = self.stretches_table()
        title = f"The first {_SHOWN_STRETCHES} stretches" if len(table.rows) > _SHOWN_STRETCHES else ""
        shown = Table(title, table.columns, table.rows[:_SHOWN_STRETCHES])
        return [f"{self.id}: {self.headline}", *self.cautions, shown, self.assumed]


def rolling(
    known: Texts | Attributes,
    text: str | Texts,
    window: int | None = None,
    step: int | None = None,
    method: str = "default",
    top: int = 10,
    **options: Any,
) -> Rolling:
    """Attribute a long text window by window.

    Args:
        known: A Corpus with authors; or, for the default method, a fitted `Attributor` or a `Library`.
        text: One text, or a Corpus of one.
        window: The words in a window: 5,000, or a quarter of a text that has under 20,000.
        step: The words from one window's start to the next: a tenth of a window.
        method: "default", or a classic method's name.
        top: How many candidates to rank.
        options: Those of `Attributor`, such as `closed`, and of the method, such as `words`.
            With a `threshold` of 0 a window goes to its first choice however weak, as in stylo.
            `sample` cuts only the known texts.

    Returns:
        Each window's author, if it can be named, and ranking.

    Example:
        >>> stylome.rolling(stylome.read("known/"), novel, window=3000, step=500).stretches
    """
    document = only_document(text)
    analysis = analyse(document.texts)
    words = int(analysis.words[0])
    window, step = _sizes(words, window, step)
    starts = windows(analysis.words, window, step)[1].tolist()
    model, terms = _fitted(known, method.strip().lower(), window, options)
    cutter, found, said = Cutter(analysis), [], Counter[str]()
    with progress.stage("Rolling", len(starts)) as advance:
        for batch in np.array_split(starts, min(len(starts), 1 + len(starts) * window // _BATCH_WORDS)):
            spans = [(0, start, start + window) for start in batch.tolist()]
            answers = model.attribute(texts_at(cutter, spans), top=top, evidence=False, **terms)
            for (_, start, end), one in zip(spans, answers, strict=True):
                found.append(Window(start, end, one.author, one.other, one.ranking))
                said.update(one.cautions if one.ranking else [one.reason])
            advance(len(spans))
    cautions = [f"In {counted(count, 'window')}: {what}" for what, count in said.most_common(3)]
    settings = {**answers[0].settings, "window": window, "step": step}
    return Rolling(document.ids[0], labels_of(document)[0], words, found, cautions, settings)


def _sizes(words: int, window: int | None, step: int | None) -> tuple[int, int]:
    if window is None:
        window = max(_SHORT_WINDOW, min(_WINDOW, words // 4 // _SHORT_WINDOW * _SHORT_WINDOW))
    require_count("The window", window, FEWEST_WORDS)
    step = window // _STEPS_A_WINDOW if step is None else step
    require_count("The step", step)
    if words < window:
        raise StylomeError(
            f"The text has {counted(words, 'word')}, fewer than a window of {window:,}. "
            "Lower --window, or attribute it whole with `stylome attribute`."
        )
    count = (words - window) // step + 1
    if count > MOST_WINDOWS or count * window > MOST_WORDS:
        raise StylomeError(
            f"A step of {step:,} makes {count:,} windows; the limit is {MOST_WINDOWS:,}, "
            f"with {MOST_WORDS:,} words in all. Raise --step."
        )
    return int(window), int(step)


def _fitted(known: Any, method: str, window: int, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """What attributes the windows, and the options that it takes with each question."""
    shared = Attributor().get_params()
    own = {name: options.pop(name) for name in list(options) if name not in shared}
    if method == "default" and own:
        raise StylomeError(f"The option {min(own)} belongs to a classic method. Choose one with --method.")
    if any(is_range(own.get(name)) for name in ("words", "culling")):
        raise StylomeError("Rolling takes one count of words and one culling. Give a number for each.")
    if isinstance(known, Attributor):
        if method != "default" or options:
            raise StylomeError("A fitted model keeps its own method and options. Leave them out.")
        return known, {}
    if hasattr(known, "attribute"):
        if method == "default":
            return known, options
        known = known.snapshot().documents(known.authors)
    if method == "default":
        return Attributor(**options).fit(as_known(known)), {}
    return ClassicAttributor(method, own, **options).fit(known, window), {}
