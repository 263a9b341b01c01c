"""Verification's speed.

The default method on 50 of the blogs pairs, against the `lambdag` package (order 10, 30 references) on one.
`fit` measures the reference and calibrates for every length, once.
"""

from collections.abc import Iterator

from lambdag import LambdaGMethod

from benchmarks.harness import Corpora, Figure, speed, timed
from benchmarks.problems import labelled, reference, verifier

_PROBLEMS = 50


def measure(corpora: Corpora) -> Iterator[Figure]:
    population, problems = reference(corpora, "blogs"), labelled(corpora, "blogs")[:_PROBLEMS]
    fitting, model = timed(lambda: verifier(population))
    first, _ = timed(lambda: [model.verify(*problem[:2]) for problem in problems])

    authors = population.group_by("author").agg("text").sort("author").head(30)
    peer = LambdaGMethod("tokens", 10, "kneser_ney", True, True, num_references=30, random_seed=0)
    known, asked, _ = problems[0]
    theirs, _ = timed(lambda: peer.lambdag([(" ".join(known), "", asked, "")], dict(authors.iter_rows())))
    yield speed("A problem", first / _PROBLEMS, "lambdag", theirs)
    yield speed(f"The same, with a {_PROBLEMS}th of `fit`", (first + fitting) / _PROBLEMS, "lambdag", theirs)
