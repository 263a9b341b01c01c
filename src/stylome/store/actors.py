"""Events into sketches, one for each actor."""

from collections.abc import Iterable

from stylome.fingerprint.sketch import Sketch
from stylome.fingerprint.tally import Tally
from stylome.ingest.events import Events
from stylome.store.adding import Intake, add_tallies
from stylome.store.transaction import Transaction
from stylome.store.workers import Workers

_NO_EVENTS = Tally(0, (Sketch(k=1000),))
# Sketches go to disk once they hold this many entries together. An actor costs some even with no events.
_MOST_ENTRIES, _ACTOR_ENTRIES = 6_000_000, 60


def with_events(tally: Tally | None, events: Events) -> Tally:
    tally = tally or _NO_EVENTS
    return Tally(tally.words + events.rows, (tally.sketches[0].updated(events.keys, events.weights),))


def add_events(transaction: Transaction, parts: Iterable[Events], workers: Workers, intake: Intake) -> None:
    tallies, entries = dict[str, Tally](), 0

    def flush() -> None:
        add_tallies(transaction, {actor: (tally, 0) for actor, tally in tallies.items()}, workers)
        intake.authors.update(tallies)
        tallies.clear()

    for events in parts:
        earlier = tallies.get(events.actor)
        tallies[events.actor] = tally = with_events(earlier, events)
        intake.added += events.rows
        entries += len(tally.sketches[0]) - (len(earlier.sketches[0]) if earlier else -_ACTOR_ENTRIES)
        if entries > _MOST_ENTRIES:
            flush()
            entries = 0
    flush()
