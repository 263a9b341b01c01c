"""Whose stream of events is this: one pass over the sketches picks a few actors, to be weighed with care."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from os import PathLike
from typing import Any

import numpy as np

from stylome import progress
from stylome.engine import open_set
from stylome.engine.evidence import Habit
from stylome.errors import StylomeError
from stylome.fingerprint.likelihood import Population
from stylome.fingerprint.scorer import best_first
from stylome.fingerprint.sketch import Sketch
from stylome.fingerprint.tally import Tally
from stylome.ingest.events import EventSource, read_events
from stylome.store.actors import with_events
from stylome.store.snapshot import Snapshot
from stylome.tasks.attribute.answer import Answers, Evidence
from stylome.tasks.attribute.policy import DecisionPolicy, Prediction

FEWEST_EVENTS = 10
_SHORTLISTED = 30
_HABITS = 12
_FAMILY = "Events"


def attribute_events(
    store: Snapshot,
    sources: Iterable[EventSource],
    threshold: float = 0.8,
    prior_other: float = 0.5,
    closed: bool = False,
    top: int = 10,
    evidence: bool = True,
    **reading: Any,
) -> Answers:
    policy = DecisionPolicy(
        threshold, prior_other, closed, top, evidence, {"method": "events", "candidates": len(store.authors)}
    )
    return Answers(policy.answer(one.name, "", _prediction(one)) for one in weighed(store, sources, reading))


@dataclass(eq=False)
class Weighed:
    """A stream beside its shortlist of `actors`, with their log likelihoods and the calibrations' inputs."""

    name: str
    tally: Tally
    spellings: dict[int, str]
    population: Population
    actors: dict[str, Sketch]
    likelihoods: np.ndarray
    inputs: dict[str, np.ndarray]


def weighed(store: Snapshot, sources: Iterable[EventSource], reading: dict[str, Any]) -> Iterator[Weighed]:
    streams, spellings = _streams(sources, reading)
    if not streams:
        raise StylomeError("Every questioned event has a weight of 0. Give some with more.")
    sketch, everyone = lru_cache(1024)(partial(_sketch, store)), len(store.authors)
    population = Population([sketch(store.number(name)) for name in store.cohort])
    asked = [tally.sketches[0] for tally in streams.values()]
    shortlists = population.likeliest(asked, map(sketch, range(everyone)), _SHORTLISTED)
    with progress.stage("Attributing", len(streams)) as advance:
        for (name, tally), chosen in zip(streams.items(), shortlists.tolist(), strict=True):
            actors = {store.authors[number]: sketch(number) for number in chosen}
            likelihoods, found = population.weigh(tally.sketches[0], list(actors.values()))
            found |= {"classes": np.log(everyone), "fewness": 1 / everyone}
            inputs = {which: np.array([value]) for which, value in found.items()}
            yield Weighed(name, tally, spellings[name], population, actors, likelihoods, inputs)
            advance(1)


def _streams(
    sources: Iterable[EventSource], reading: dict[str, Any]
) -> tuple[dict[str, Tally], dict[str, dict[int, str]]]:
    """Each stream's sketch, and the spellings of the events in it. Several files are answered apart."""
    sources, streams, spellings = list(sources), dict[str, Tally](), dict[str, dict[int, str]]()
    for source in sources:
        for events in read_events(source, questioned=True, **reading):
            name = (
                f"{source}:{events.actor}"
                if len(sources) > 1 and isinstance(source, str | PathLike)
                else events.actor
            )
            streams[name] = with_events(streams.get(name), events)
            known = spellings.get(name, {}) | dict(
                zip(events.keys.tolist(), events.spellings.to_list(), strict=True)
            )
            spellings[name] = {key: known[key] for key in streams[name].sketches[0].keys.tolist()}
    return streams, spellings


def _sketch(store: Snapshot, number: int) -> Sketch:
    tally = store.contents.tally(number)
    assert tally is not None
    return tally.sketches[0]


def _prediction(found: Weighed) -> Prediction:
    [stream], own, population, spellings = (
        found.tally.sketches,
        found.likelihoods,
        found.population,
        found.spellings,
    )
    if max(found.tally.words, stream.counts.sum()) < FEWEST_EVENTS:
        return Prediction.refused(
            f"too few events. There are {found.tally.words}, and it takes {FEWEST_EVENTS}."
        )
    names, actors = list(found.actors), list(found.actors.values())
    # A sole actor gets a rival in name only, since the calibration ranks two at least.
    scores = np.append(own, own - 1) if len(own) == 1 else own
    probabilities = open_set.calibrated("events", np.arcsinh(scores - scores.max())[None], found.inputs)
    shares = probabilities.classes[0, : len(own)]

    first, *second = best_first(own, 2).tolist()
    weights = population.contrasts(stream, actors[first], actors[second[0]] if second else None)
    # Each event's part of the lead, which is less than if events came independently.
    lead = float(np.log(shares[first] / shares[second[0]])) if second else 0.0
    weights *= min(1, lead / weights.sum()) if lead and weights.sum() > 0 else 1
    heaviest = best_first(np.abs(weights), _HABITS).tolist()
    habits = [Habit(_FAMILY, spellings[int(stream.keys[at])], float(weights[at])) for at in heaviest]
    evidence = Evidence(names[first], names[second[0]] if second else None, {_FAMILY: lead}, habits, [])
    return Prediction(names, shares / shares.sum(), probabilities.known[0], explain=lambda: evidence)
