"""Casework: a planted phrase, a class's essays, and banned accounts that come back.

Default settings, on the population's test writers. A class has 20 prolific bloggers with 2,500 known words
each, and 4 of its 500-word essays are by outsiders. Only blogs have writers with so many words, so classes of
other genres have up to 1,000 and 200. A genre's classes are drawn from 140 writers. These writers
influenced the rule for flags.
Accounts have up to 1,300 words if banned and 700 if new, from the two ends of a blogger's time, and half of
the new are banned people. Classes and accounts are scored with calibrations that lack their genre; the
encoder knows the genre but not the writers. The baselines flag every ratio under 0.1, and ask about
100 posts alone.
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import stylome
from benchmarks.harness import Corpora, Figure, duration, in_fresh_process
from benchmarks.problems import attributor, draws, sides, test_writers, unseen
from scripts.calibration.writers import joined, sides_of
from stylome.corpus import as_corpus
from stylome.tasks.verify.claims import verify_claim, verify_claimed

PUPILS, SUBSTITUTES = 20, 4
CLASSES = {"blogs_prolific": (2500, 500, 20)} | dict.fromkeys(
    ("game_reviews", "mail_statistics", "news"), (1000, 200, 5)
)
BANNED, NEW, POSTS_ALONE = 1000, 200, 100
PHRASES = ("for what it may be", "at the drop of hats", "as sure as eggs are", "to my way of reckoning")


def measure(corpora: Corpora) -> Iterator[Figure]:
    yield from phrases(corpora)
    yield from classes(corpora)
    yield from accounts(corpora)
    yield from long_text(corpora)


def phrases(corpora: Corpora) -> Iterator[Figure]:
    """In four known texts and the questioned one, at a space drawn by chance, among 8 writers."""
    random, places = np.random.default_rng(0), {"attribution": [], "verification": []}

    def planted(text: str, phrase: str) -> str:
        words = text.split(" ")
        words.insert(random.integers(len(words)), phrase)
        return " ".join(words)

    for source in ("blogs_prolific", "game_reviews", "mail_statistics"):
        writers = [one for one in sides(test_writers(corpora, source), 2000, 400, 60) if len(one[0]) >= 4]
        for phrase, chosen in zip(PHRASES, draws(len(writers), 8, len(PHRASES)), strict=True):
            (own, asked), *others = (writers[at] for at in chosen)
            known = [[planted(text, phrase) for text in own[:4]] + own[4:], *(texts for texts, _ in others)]
            asked = [planted(asked, phrase)]
            [answer], [verdict] = attributor(known).attribute(asked), verify_claim(_corpus(known), 0, asked)
            # Attribution explains its first candidate, who may be another.
            for task, result in (("attribution", answer), ("verification", verdict)):
                if result.evidence and str(result.evidence.candidate) == "0":
                    places[task].append(any(phrase in one.feature for one in result.evidence.habits[:3]))
    for task, found in places.items():
        yield Figure(
            f"A planted phrase among the first three habits, {task}", f"{sum(found)} of {len(found)}"
        )


def classes(corpora: Corpora) -> Iterator[Figure]:
    for source, (known, questioned, count) in CLASSES.items():
        pool, random, flags, ratios = test_writers(corpora, source), np.random.default_rng(0), [], []
        longest = np.argsort(-pool.amounts, kind="stable")[:140]
        for chosen in draws(len(longest), PUPILS + SUBSTITUTES, count):
            own = [sides_of(pool, writer, known, questioned, random) for writer in longest[chosen]]
            earlier = _corpus([[one.text for one in documents] for documents, _ in own[:PUPILS]])
            essays = [joined(asked) for _, asked in own[PUPILS:] + own[SUBSTITUTES:PUPILS]]
            with unseen(source):
                claims = verify_claimed(earlier, essays, range(PUPILS))
            flags.append([one.flagged for one in claims])
            ratios.append([one.log10_lr for one in claims])
        ours, plain = np.array(flags), np.array(ratios) < -1
        what = f"Classes of {source} ({known:,} and {questioned} words)"
        yield Figure(
            f"{what}: substitutes flagged", *(f"{own[:, :SUBSTITUTES].mean():.0%}" for own in (ours, plain))
        )
        wrong = (own[:, SUBSTITUTES:].any(axis=1).sum() for own in (ours, plain))
        yield Figure(f"{what}: with an honest pupil flagged", *(f"{one} of {count}" for one in wrong))


def accounts(corpora: Corpora) -> Iterator[Figure]:
    random, pools = (
        np.random.default_rng(0),
        [test_writers(corpora, one) for one in ("blogs_prolific", "blogs")],
    )
    writers = [
        sides_of(pool, writer, 1300, 700, random)
        for pool in pools
        for writer in np.argsort(-pool.amounts, kind="stable").tolist()
    ][: BANNED + NEW // 2]
    # Those with most words post the new accounts: every other one is banned.
    strangers, asking = set(range(0, NEW, 2)), range(NEW)
    banned = [
        (one.text, str(at)) for at, (own, _) in enumerate(writers) if at not in strangers for one in own
    ]
    texts, names = zip(*((text, str(at)) for at in asking for text in writers[at][1]), strict=True)
    with tempfile.TemporaryDirectory() as folder, unseen("blogs"):
        library = stylome.Library(Path(folder, "banned.stylome"))
        library.add(*zip(*banned, strict=True))
        found = [(one.id, one.author) for one in library.attribute(texts, per=names, evidence=False)]
        rows = random.permutation(len(texts))[:POSTS_ALONE].tolist()
        answers = library.attribute([texts[row] for row in rows], evidence=False)
        alone = [(names[row], one.author) for row, one in zip(rows, answers, strict=True)]
        seconds = []
        for text in texts[:20]:
            [answer] = library.attribute([text])
            start = time.process_time()
            seconds += [time.process_time() - start] if answer.evidence else []
        what = f"{len(library):,} banned, {len(found)} new accounts"
    named = (
        np.mean([own == name for own, name in one if int(own) not in strangers]) for one in (found, alone)
    )
    wrong = (np.mean([name not in (own, None) for own, name in one]) for one in (found, alone))
    yield Figure(f"{what}: evaders named", *(f"{one:.0%}" for one in named))
    yield Figure(f"{what}: wrong names", *(f"{one:.1%}" for one in wrong))
    yield Figure("Evidence for one post against that library, processor time", duration(np.median(seconds)))


def long_text(corpora: Corpora) -> Iterator[Figure]:
    ours, bare = (in_fresh_process(_attributed, corpora, evidence) for evidence in (True, False))
    yield Figure(
        "Attributing a 5 MB text with its evidence, processor time and memory",
        f"{duration(ours[0])}, {ours[1]:,.0f} MB",
        f"without {duration(bare[0])}, {bare[1]:,.0f} MB",
    )


def _attributed(corpora: Corpora, evidence: bool) -> float:
    writers = sides(test_writers(corpora, "blogs_prolific"), 3000, 500, 20)
    model = attributor([known for known, _ in writers])
    model.attribute([writers[0][1]]).to_json()
    text = "\n\n".join(corpora.population("blogs").filter(split="train")["text"][:8000])[:5_000_000]
    start = time.process_time()
    model.attribute([text], evidence=evidence).to_json()
    return time.process_time() - start


def _corpus(known: list[list[str]]) -> stylome.Corpus:
    return as_corpus(
        [text for own in known for text in own], [at for at, own in enumerate(known) for _ in own]
    )
