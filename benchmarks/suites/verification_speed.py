"""Verification's speed.

The default method on 50 of the blogs pairs, against the `lambdag` package (order 10, 30 references) on one.
`fit` measures the reference and calibrates for every length, once. The mails' 100 verdicts have from 300 to
4,800 known words and from 50 to 800 questioned; their baseline is a query of scikit-learn's cosine on blogs.
"""

from collections.abc import Iterator

from lambdag import LambdaGMethod

from benchmarks import peers
from benchmarks.harness import Corpora, Figure, duration, speed, timed
from benchmarks.problems import crossed, labelled, reference, sides, test_writers, verifier

_PROBLEMS, _MAILS, _QUERIES = 50, 2000, 100
_QUESTIONED_WORDS = (50, 100, 200, 400, 800)


def measure(corpora: Corpora) -> Iterator[Figure]:
    yield from blogs(corpora)
    yield from mails(corpora)


def blogs(corpora: Corpora) -> Iterator[Figure]:
    population, problems = reference(corpora, "blogs"), labelled(corpora, "blogs")[:_PROBLEMS]
    fitting, model = timed(lambda: verifier(population))
    first, _ = timed(lambda: [model.verify(*problem[:2]) for problem in problems])

    authors = population.group_by("author").agg("text").sort("author").head(30)
    peer = LambdaGMethod("tokens", 10, "kneser_ney", True, True, num_references=30, random_seed=0)
    known, asked, _ = problems[0]
    theirs, _ = timed(lambda: peer.lambdag([(" ".join(known), "", asked, "")], dict(authors.iter_rows())))
    yield speed("A problem", first / _PROBLEMS, "lambdag", theirs)
    yield speed(f"The same, with a {_PROBLEMS}th of `fit`", (first + fitting) / _PROBLEMS, "lambdag", theirs)


def mails(corpora: Corpora) -> Iterator[Figure]:
    population = corpora.population("mail_statistics").filter(split="train").head(_MAILS)
    writers = test_writers(corpora, "mail_statistics")
    problems = [one for words in _QUESTIONED_WORDS for one in crossed(sides(writers, 6 * words, words, 10))]
    fitting, model = timed(lambda: verifier(population.select("text", "author")))
    weighing, _ = timed(lambda: [model.verify(*problem[:2]) for problem in problems])

    known, asked = corpora.split("blogs")
    cosine = peers.Cosine().fit(known["text"].to_list(), known["author"].to_list())
    theirs = timed(lambda: [cosine.predict([text]) for text in asked["text"][:_QUERIES]], 2)[0] / _QUERIES
    ours = (fitting + weighing) / len(problems)
    yield Figure(
        f"A verdict on mails, with a {len(problems)}th of `fit` on {_MAILS:,}",
        f"{duration(ours)} ({ours / theirs:.1f} queries)",
        f"scikit-learn cosine {duration(theirs)} a query",
    )
