"""Verification's speed.

All methods fused, on 50 of the blogs pairs, against the `lambdag` package (order 10, 30 references) on one.
The first pass includes the calibration at each new text length; the second is what every later problem costs.
"""

from collections.abc import Iterator

from lambdag import LambdaGMethod

from benchmarks.harness import Corpora, Figure, speed, timed
from scripts.fit_verification import fitted, labelled, reference

_PROBLEMS = 50


def measure(corpora: Corpora) -> Iterator[Figure]:
    population, problems = reference(corpora, "blogs"), labelled(corpora, "blogs")[:_PROBLEMS]
    verifier = fitted(population)
    first, later = (
        timed(lambda: [verifier.verify(*problem[:2]) for problem in problems])[0] for _ in range(2)
    )

    authors = population.group_by("author").agg("text").sort("author").head(30)
    peer = LambdaGMethod("tokens", 10, "kneser_ney", True, True, num_references=30, random_seed=0)
    known, asked, _ = problems[0]
    theirs, _ = timed(lambda: peer.lambdag([(" ".join(known), "", asked, "")], dict(authors.iter_rows())))
    yield speed("A problem, first pass", first / _PROBLEMS, "lambdag", theirs)
    yield speed("A problem, once calibrated", later / _PROBLEMS, "lambdag", theirs, "100x")
