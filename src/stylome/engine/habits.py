"""The phrases, words, spellings and marks that tie a text to one writer, counted straight from the texts.

Nothing here depends on a model, so a reader can check every figure by searching the files.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from stylome.engine import lexicon
from stylome.engine.concordance import LOWER_I, MARKS, Concordance, Level, Side, levels_of, spread
from stylome.engine.evidence import (
    PHRASE,
    PUNCTUATION,
    SPELLING,
    SUBJECT,
    WORD,
    Evidence,
    Habit,
    Line,
    Searched,
    rate_of,
)
from stylome.results import counted
from stylome.text import tokens
from stylome.text.analysis import analyse

UNNAMED = "the suspect"
_MOST = {PHRASE: 8, PUNCTUATION: 3, SPELLING: 3, WORD: 4}
_MOST_AGAINST, _MOST_ABSENT, _MOST_SUBJECT, _TRIED = 4, 4, 8, 40
_LINES, _MOST_PLACES = (3, 5), 50
# These follow the subject, or only the length of sentences.
_NO_HABITS = ("full stops", "per cent signs", "numbers in digits", "capitalised words inside sentences")
_EVERYDAY = ("commas", "question marks", "words with an apostrophe", "hyphens inside words", "colons")
_LEAST_WEIGHT, _TELLING, _LEAST_RATIO = 0.4, 1.0, 1.6
# Uses expected in a text of this length: so few that one tells, and so many that none does.
_SELDOM, _LEAST_EXPECTED = 0.1, 4
# Uses come in bursts, so counts are negative binomial with this shape, and one more for so many words.
_SHAPE, _STEADYING_WORDS, _MOST_SHAPE = 2.0, 1500, 8.0
# Each word more makes an unseen sequence this much rarer, up to five.
_RARER, _MOST_HOLDERS = 4.0, 0.1
_RARE_RATE, _RARE_WORDS = 3e-4, 3000


@dataclass(frozen=True, eq=False)
class _Item:
    weight: float
    family: str
    level: Level
    number: int


def cited(name: str, questioned: Side, known: Side, others: Side | None, asked: str = "The text") -> Evidence:
    """The habits that speak for and against one writer.

    Args:
        name: What the sentences call the writer.
        questioned: The questioned text or texts.
        known: The writer's texts.
        others: Other writers' texts, which show what is rare.
        asked: What the sentences call the questioned side.

    Returns:
        Evidence with its habits, to which `Evidence.weighed` adds a model's parts.

    Example:
        >>> cited("Ann", Side.of(letter), Side.of(hers), Side.of(everyone, without=[0])).habits[0].sentence
    """
    sides = [questioned, known, others or Side.of(Concordance(analyse([""]), [""]))]
    if not (len(questioned.sizes) and len(known.sizes)):
        return Evidence(name, None, {}, [], [])
    search = _Search(name, asked, sides)
    items = sorted(search.items(), key=lambda item: -abs(item.weight))
    by_family = [
        search.habits([one for one in items if one.family == family and one.weight > 0], most)
        for family, most in _MOST.items()
    ]
    against = [one for one in items if one.weight < 0]
    used, unused = (
        [one for one in against if (one.level.totals[0, one.number] > 0) == own] for own in (1, 0)
    )
    # The best of each kind come first, since habits of one kind tend to go together.
    mixed = [one for rank in zip_longest(*by_family) for one in rank if one]
    return Evidence(
        name,
        None,
        {},
        sorted(mixed, key=lambda one: one.weight < _TELLING) + search.habits(used, _MOST_AGAINST),
        [],
        subject=search.habits([one for one in items if one.family == SUBJECT], _MOST_SUBJECT),
        absent=search.habits(unused, _MOST_ABSENT),
        searched=search.searched,
    )


class _Search:
    """`sides` are the questioned, the known and the others."""

    def __init__(self, name: str, asked: str, sides: Sequence[Side]) -> None:
        self._name, self._asked, self._sides = name, asked, sides
        self._words = [int(side.sizes.sum()) for side in sides]
        length, known, others = self._words
        self.searched = Searched(length, known, len(sides[1].sizes), sides[2].writers, others)
        own = sides[0].concordance
        self._is_english = lexicon.is_english(own.analysis)
        kinds = own.analysis.kinds[own.tokens]
        roles = lexicon.roles_of(own.vocabulary.keys, self._is_english)[own.words.values]
        is_name = (kinds == tokens.NUMBER) | ((kinds != tokens.LOWER_WORD) & np.roll(own.continues, 1))
        self._content, self._names = (
            np.append(0, np.cumsum((roles == lexicon.SUBJECT) & mask)) for mask in (True, is_name)
        )
        self._covered = np.zeros(len(own.tokens), bool)
        self._marks: list[np.ndarray] = []

    def items(self) -> Iterator[_Item]:
        levels = list(levels_of(self._sides))
        for level, longer in zip_longest(levels, levels[1:]):
            texts = spread(level, 1, self._sides[1].concordance)
            if level.size > 1:
                families, weights = self._phrases(level, longer, texts)
            else:
                families, weights = self._singles(level, texts)
            weights = np.where(np.abs(weights) < _LEAST_WEIGHT, 0, weights)
            for family in (*_MOST, SUBJECT):
                for sign in (1, -1):
                    own = np.flatnonzero((families == family) & (sign * weights > 0))
                    for at in own[np.argsort(-sign * weights[own], kind="stable")[:_TRIED]].tolist():
                        yield _Item(float(weights[at]), family, level, at)

    def habits(self, items: list[_Item], most: int) -> list[Habit]:
        return list(islice(filter(None, map(self._habit, items)), most))

    def _singles(self, level: Level, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of marks and single words: the log ratio of the count at the writer's rate and at the others'."""
        (asked, own, theirs), (length, known, others) = level.totals, self._words
        if level.size:
            hashes = np.zeros(level.count, np.uint32)
            for side, (at, items) in zip(self._sides[:2], level.hits, strict=False):
                hashes[items] = side.concordance.vocabulary.keys[side.concordance.words.values[at]]
            families = np.array([SUBJECT, WORD, SPELLING, ""])[lexicon.roles_of(hashes, self._is_english)]
            is_everyday = families == WORD
        else:
            families = np.where(np.isin(MARKS, _NO_HABITS), "", PUNCTUATION)
            families[MARKS.index(LOWER_I)] = SPELLING if self._is_english else ""
            is_everyday = np.isin(MARKS, _EVERYDAY)
        # With nobody to compare, an everyday item can only speak against the writer.
        usual = (
            (theirs + 0.5) / others if others else np.where(is_everyday, (asked + 0.5) / length, _RARE_RATE)
        )
        rate = 0.9 * (own - 0.5).clip(0) / known + 0.1 * usual
        ours, rivals, shape = (
            length * rate,
            length * usual,
            min(_SHAPE + length / _STEADYING_WORDS, _MOST_SHAPE),
        )
        weights = asked * np.log(ours / rivals) + (asked + shape) * np.log((shape + rivals) / (shape + ours))
        is_steady = texts >= min(2, self.searched.known_texts)
        is_for = (asked > 0) & (rate > _LEAST_RATIO * usual) & (weights > 0)
        is_for &= (is_steady & ((asked > 1) | (rivals < _SELDOM))) | (families == SPELLING)
        is_alien = (asked > 1) & (asked * known > _LEAST_EXPECTED * length * (own + 1)) & (rate < usual)
        is_alien &= (theirs > 0) | (families != WORD) | (not others)
        is_absent = (asked == 0) & (ours > _LEAST_EXPECTED) & (2 * texts > self.searched.known_texts)
        is_against = (is_alien | is_absent) & (weights < 0) & (families != SUBJECT)
        return families, weights * (is_for | is_against)

    def _phrases(
        self, level: Level, longer: Level | None, texts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Of sequences: the log ratio of the chances that a text of this length has one at all."""
        (asked, own, theirs), (length, known, others), size = level.totals, self._words, level.size
        at, items = level.hits[0]
        content, names = np.zeros((2, level.count), np.int64)
        content[items], names[items] = (sums[at + size] - sums[at] for sums in (self._content, self._names))
        # A long sequence that the writer keeps coming back to is a turn of phrase, whatever its words.
        recurs = (size > 3) & (texts >= np.clip(self.searched.known_texts, 2, 3)) & (2 * names < size)
        is_style = ((names == 0) & (4 * content <= size)) | recurs
        usual = (theirs + 0.5 / _RARER ** (min(size, 5) - 1)) / max(others, _RARE_WORDS)
        rate = (np.sqrt(own * texts) - 0.75) / known
        weights = (
            np.log(np.expm1(-length * rate) / np.expm1(-length * usual)) + np.log(np.minimum(asked, own)) / 2
        )
        is_kept = (size > 2 + (not others)) | (texts > 1) & (size > 2 - bool(others))
        if longer:  # A sequence that is only ever part of a longer one says no more than that does.
            for shift in (0, 1):
                parts = items[np.searchsorted(at, longer.hits[0].at + shift)]
                is_kept[parts[longer.totals[1, longer.hits[0].items] == own[parts]]] = False
        return np.where(is_style, PHRASE, SUBJECT), weights.clip(0) * is_kept

    def _habit(self, item: _Item) -> Habit | None:
        """None for an item that overlaps an earlier one, and for a phrase that many writers have."""
        size, searched = item.level.size, self.searched
        uses = [own.at[own.items == item.number] for own in item.level.hits]
        if size and item.weight > 0 and (size > 1 or item.family == SUBJECT):
            words = (uses[0][:, None] + np.arange(size)).ravel()
            if self._covered[words].mean() > 0.3:
                return None
        found = [side.concordance.located(at, size) for side, at in zip(self._sides, uses, strict=True)]
        if not size:  # "Dashes" and "dashes after a space" may be the very same marks.
            self._marks.append(starts := np.concatenate([found[0].starts, found[1].starts]))
            if any(np.isin(starts, one).sum() > 0.8 * max(len(starts), len(one)) for one in self._marks[:-1]):
                return None
        holders = len(np.unique(self._sides[2].concordance.writers[found[2].texts]))
        if size > 1:
            if holders > max(searched.others > 1, _MOST_HOLDERS * searched.others):
                return None
            self._covered[words] = True
        lines: list[list[Line]] = []
        for side, own, most in zip(self._sides, found, _LINES, strict=False):
            # One line from each text first, to show that it recurs.
            firsts = np.unique(own.texts, return_index=True)[1][:most].tolist()
            chosen = list(dict.fromkeys([*firsts, *range(min(most, len(own.texts)))]))[:most]
            lines.append(
                [
                    side.concordance.line(own.texts[at], int(own.starts[at]), int(own.ends[at]))
                    for at in chosen
                ]
            )
        if size:
            feature = (
                f"“{max((one.match for one in lines[0] or lines[1]), key=lambda one: one[0].islower())}”"
            )
        else:
            feature = MARKS[item.number]
        counts, texts = [len(at) for at in uses], len(np.unique(found[1].texts))
        places = zip(found[0].starts[:_MOST_PLACES].tolist(), found[0].ends.tolist(), strict=False)
        return Habit(
            item.family,
            feature,
            item.weight,
            list(places) if len(self._sides[0].rows) == 1 else [],
            [line.before + line.match + line.after for line in lines[1]],
            [(len(line.before), len(line.before) + len(line.match)) for line in lines[1]],
            self._sentence(feature, counts, texts, holders, with_rates=size < 2),
            counts[0],
            counts[1],
            texts,
            counts[2],
            holders,
            *lines,
        )

    def _sentence(self, feature: str, counts: list[int], texts: int, holders: int, with_rates: bool) -> str:
        asked, own, theirs = (
            {1: "once", 2: "twice"}.get(count, f"{count:,} times")
            + (f" ({rate_of(count, words)} per 1,000 words)" if with_rates else "")
            if count
            else ""
            for count, words in zip(counts, self._words, strict=True)
        )
        name, searched = UNNAMED.capitalize() if self._name == UNNAMED else self._name, self.searched
        known, others = counted(searched.known_texts, "text"), counted(searched.others, "other writer")
        sentences = [
            f"{self._asked} uses {feature} {asked}." if asked else f"{self._asked} never uses {feature}.",
            f"{name} does {own}, in {texts:,} of {known}." if own else f"{name} never does, in {known}.",
        ]
        if theirs:
            sentences.append(f"{holders:,} of {others} {'does' if holders == 1 else 'do'}, {theirs} in all.")
        elif searched.others:
            sentences.append(
                f"None of {others} does." if searched.others > 1 else "The other writer does not."
            )
        return " ".join(sentences)
