"""Whose stream of events is this: one pass over the sketches picks a few actors, to be weighed with care."""

from collections.abc import Iterable
from functools import lru_cache, partial
from os import PathLike
from typing import Any

import numpy as np

from stylome import progress
from stylome.errors import StylomeError
from stylome.fingerprint.likelihood import Population
from stylome.fingerprint.scorer import best_first
from stylome.fingerprint.sketch import Sketch
from stylome.fingerprint.tally import Tally
from stylome.ingest.events import EventSource, read_events
from stylome.store.actors import with_events
from stylome.store.snapshot import Snapshot
from stylome.tasks.attribute.answer import Answers, Evidence, Habit
from stylome.tasks.attribute.doubt import LONGEST_LOG_ODDS
from stylome.tasks.attribute.finding import Finding, Terms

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
    terms = Terms(
        threshold, prior_other, closed, top, evidence, {"method": "events", "candidates": len(store.authors)}
    )
    streams, spellings = _streams(sources, reading)
    if not streams:
        raise StylomeError("Every questioned event has a weight of 0. Give some with more.")
    sketch = lru_cache(1024)(partial(_sketch, store))
    population = Population([sketch(store.number(name)) for name in store.cohort])
    asked = [tally.sketches[0] for tally in streams.values()]
    shortlists = population.likeliest(asked, map(sketch, range(len(store.authors))), _SHORTLISTED)
    answers = Answers()
    with progress.stage("Attributing", len(streams)) as advance:
        for (name, tally), chosen in zip(streams.items(), shortlists.tolist(), strict=True):
            actors = {store.authors[number]: sketch(number) for number in chosen}
            finding = _find(population, tally, actors, len(store.authors), spellings[name])
            answers.append(terms.answer(name, "", finding))
            advance(1)
    return answers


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


def _find(
    population: Population,
    tally: Tally,
    shortlist: dict[str, Sketch],
    everyone: int,
    spellings: dict[int, str],
) -> Finding:
    [stream] = tally.sketches
    if max(tally.words, stream.counts.sum()) < FEWEST_EVENTS:
        return Finding(
            [], np.zeros(0), refusal=f"too few events. There are {tally.words}, and it takes {FEWEST_EVENTS}."
        )
    names, actors = list(shortlist), list(shortlist.values())
    own, other = population.weigh(stream, actors, everyone)
    shares = np.exp((own - own.max()).clip(-LONGEST_LOG_ODDS - np.log(len(own))))
    anyone = np.logaddexp.reduce(own) - np.log(everyone)

    first, *second = best_first(own, 2).tolist()
    weights = population.contrasts(stream, actors[first], actors[second[0]] if second else None)
    # Each event's part of the lead, which is less than if events came independently.
    lead = float(np.log(shares[first] / shares[second[0]])) if second else 0.0
    weights *= min(1, lead / weights.sum()) if lead and weights.sum() > 0 else 1
    heaviest = best_first(np.abs(weights), _HABITS).tolist()
    habits = [Habit(_FAMILY, spellings[int(stream.keys[at])], float(weights[at])) for at in heaviest]
    evidence = Evidence(names[first], names[second[0]] if second else None, {_FAMILY: lead}, habits, [])
    return Finding(names, shares / shares.sum(), other - anyone, explain=lambda: evidence)
