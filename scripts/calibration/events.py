"""Streams of events: simulated actors with steady habits, and writers' words, which come in bursts."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import stylome
from scripts.calibration.attribution import calibrate_route, open_set_problems
from scripts.calibration.fitting import Problems, Workshop
from scripts.calibration.writers import Pool, joined, lengths_for, log_uniform, sides_of
from stylome.tasks.events import weighed

_ASKED = 12

Streams = list[list[str]]


def _simulated(count: int, random: np.random.Generator) -> tuple[Streams, Streams]:
    """Actors of a few kinds, whose later events may have drifted from their earlier ones."""
    size, kinds = round(log_uniform(random, 6, 2000)), round(log_uniform(random, 0.6, 8))
    usual = random.lognormal(0, 1.5, (kinds, size)) / np.arange(1, size + 1) ** random.uniform(0.5, 1.2)
    spread = log_uniform(random, 0.25, 1.5)
    rates = usual[random.integers(kinds, size=count)] * random.lognormal(0, spread, (count, size))
    later = rates * random.lognormal(
        0, spread * random.choice([0, 0.2, 0.5, 0.9], p=[0.4, 0.3, 0.2, 0.1]), rates.shape
    )
    lengths = log_uniform(random, 200, 4000), log_uniform(random, 15, 1500)
    known, asked = (
        [random.choice(size, round(length), p=own / own.sum()).astype(str).tolist() for own in side]
        for side, length in zip((rates, later), lengths, strict=True)
    )
    return known, asked


def _words(pool: Pool, count: int, random: np.random.Generator) -> tuple[Streams, Streams]:
    known, questioned = lengths_for(pool, random)
    known = max(known, float(np.median(pool.amounts)) / 2)
    writers = pool.drawn(count, known + questioned, random)
    for at in range(max(1, len(writers) - _ASKED // 2), len(writers)):  # Some strangers share a subject.
        colleagues = np.setdiff1d(
            pool.colleagues[writers[random.integers(max(1, len(writers) - _ASKED))]], writers
        )
        writers[at] = colleagues[0] if len(colleagues) else writers[at]
    sides = [sides_of(pool, writer, known, questioned, random) for writer in writers]
    return [joined(one.text for one in own).split() for own, _ in sides], [
        joined(own).split() for _, own in sides
    ]


def _rows(streams: Streams, actors: np.ndarray) -> pl.DataFrame:
    return pl.DataFrame({"actor": actors, "event": [streams[actor] for actor in actors]}).explode("event")


def events(workshop: Workshop) -> None:
    def streams(pool: Pool, random: np.random.Generator) -> Problems:
        count = round(log_uniform(random, 1, 300)) + _ASKED
        known, asked = _simulated(count, random) if random.random() < 0.55 else _words(pool, count, random)
        actors = np.arange(len(known) - _ASKED)
        with tempfile.TemporaryDirectory() as folder:
            library = stylome.Library(Path(folder, "actors"))
            library.add_events(_rows(known, actors))
            found = list(
                weighed(
                    library.snapshot(),
                    [_rows(asked, np.append(actors[:_ASKED], len(actors) + np.arange(_ASKED)))],
                    {},
                )
            )
        inputs = {name: np.concatenate([one.inputs[name] for one in found]) for name in found[0].inputs}
        best, truth = np.array(
            [(int(list(one.actors)[one.likelihoods.argmax()]), int(one.name)) for one in found]
        ).T
        return open_set_problems(inputs, best, np.where(truth < len(actors), truth, -1), pool)

    scores = ("beyond_stranger", "beyond_kindred", "margin", "standing", "tightness")
    products = [
        f"{score}*{factor}"
        for score in scores
        for factor in ("fewness", "kinds_of_event", "events", "tightness")
    ]
    calibrate_route(
        workshop,
        "events",
        Problems.joined(workshop.scored(streams, 500, forks=False)),
        products,
        ["events", "fewness"],
    )
