"""Gender from first-person grammar, in the languages that show it."""

import os
from collections import Counter

from stylome.corpus import Corpus
from stylome.features.choice import FeatureChoice
from stylome.tasks.profile.answers import not_judged, self_references
from stylome.tasks.profile.result import Profile, SelfReference
from stylome.text.taggers import place_of

LANGUAGES = frozenset("be bg ca cs es fr gl hr it pl pt ro ru sk sl sr uk".split())
# One sentence may be the tagger's slip, or a quotation without its marks.
_FEWEST_SENTENCES, _AGREEING_SHARE = 2, 0.8


def by_grammar(corpus: Corpus, language: str, tagger: str | os.PathLike[str] | None) -> list[Profile]:
    """For texts in one of `LANGUAGES`. Such a profile has no probabilities."""
    choice = FeatureChoice(tagger=tagger or (language if place_of(language).is_file() else None))
    if (analysis := choice.analyse(corpus)).tags is None:
        remedy = (
            f"its language ({language}) shows the writer's gender in its grammar, which takes a tagger. "
            f"Run `stylome models install {language}`, or give one with --tagger"
        )
        return [not_judged(id, remedy) for id in corpus.ids]
    return list(map(_profile, corpus.ids, self_references(analysis)))


def _profile(id: str, statements: list[SelfReference]) -> Profile:
    if not statements:
        return not_judged(id, "no first-person sentence in it shows a gender")
    [(gender, count)] = Counter(one.gender for one in statements).most_common(1)
    word = next(one.word for one in statements if one.gender == gender)
    finding = f"{count:,} of {len(statements):,} first-person sentences that show a gender ({word})"
    if count >= max(_FEWEST_SENTENCES, _AGREEING_SHARE * len(statements)):
        reason = f"Written as {gender}, in {finding}. Anyone can choose these forms."
        return Profile(id, gender, gender, {}, reason, {}, statements)
    return Profile(id, None, gender, {}, f"Unsure: {gender} in only {finding}.", {}, statements)
