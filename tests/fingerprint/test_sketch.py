from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from writers import text_by

from stylome.fingerprint.sketch import Sketch
from stylome.fingerprint.tally import Counts, Tally

# Quarters add up exactly, so the bounds need no tolerance.
streams = st.lists(st.tuples(st.integers(0, 60), st.integers(1, 40).map(lambda n: n / 4)), max_size=200)
long_streams = st.integers(0, 10**6).map(
    lambda seed: [
        (int(key) % 300, 1 + seed % 3 * float(key % 2)) for key in np.random.default_rng(seed).zipf(1.3, 600)
    ]
)
any_streams = streams | long_streams
sizes = st.integers(1, 6)


def sketched(stream, k, start=None):
    return (start or Sketch(k)).updated([key for key, _ in stream], [weight for _, weight in stream])


def entries(sketch):
    return {
        int(key): (count, error)
        for key, count, error in zip(sketch.keys, sketch.counts, sketch.errors, strict=True)
    }


def check_bounds(sketch, stream):
    truth, monitored = Counter(), entries(sketch)
    for key, weight in stream:
        truth[key] += weight
    assert len(monitored) == len(sketch) == min(len(truth), 3 * sketch.k)
    for key, total in truth.items():
        if key in monitored:
            count, error = monitored[key]
            assert count - error <= total <= count
        else:
            assert total <= sketch.cells[key % (9 * sketch.k)]
    if len(truth) <= 3 * sketch.k:
        assert monitored == {key: (total, 0) for key, total in truth.items()}


@given(any_streams, sizes)
def test_counts_bound_the_truth(stream, k):
    check_bounds(sketched(stream, k), stream)


@given(any_streams, any_streams, any_streams, sizes)
def test_bounds_survive_merging_and_more_items(first, second, third, k):
    merged = sketched(first, k).merged(sketched(second, k))
    check_bounds(merged, first + second)
    check_bounds(sketched(third, k, merged), first + second + third)
    exact = sketched(third, 1000)
    check_bounds(merged.with_counts(exact.keys, exact.counts), first + second + third)


@given(st.integers(0, 10**6), sizes)
def test_updates_follow_the_published_steps(seed, k):
    draw = np.random.default_rng(seed)
    # No two sums of these weights tie, so the entry to evict is never a matter of choice.
    stream = list(zip((draw.zipf(1.2, 400) % 200).tolist(), (1 + draw.random(400)).tolist(), strict=True))
    monitored, cells = {}, [0.0] * (9 * k)
    for key, weight in stream:
        cell, is_full = key % len(cells), len(monitored) == 3 * k
        weakest = min(monitored, key=lambda key: monitored[key][0], default=None)
        if key in monitored:
            monitored[key] = (monitored[key][0] + weight, monitored[key][1])
        elif is_full and cells[cell] + weight < monitored[weakest][0]:
            cells[cell] += weight
        else:
            if is_full:
                cells[weakest % len(cells)] = max(cells[weakest % len(cells)], monitored.pop(weakest)[0])
            monitored[key] = (cells[cell] + weight, cells[cell])
    assert entries(sketched(stream, k)) == monitored


def test_of_two_smallest_entries_the_less_certain_goes():
    sketch = Sketch(
        1, np.array([1, 2, 3], np.uint32), np.array([5.0, 5, 9]), np.array([1.0, 4, 0]), np.ones(9)
    )
    assert set(entries(sketch.updated([7], [6]))) == {1, 3, 7}


def test_a_tally_is_exact_while_small_and_survives_as_bytes():
    texts = [text_by("Ann", seed) for seed in range(3)]
    tally = Tally.from_bytes(Tally.of(texts[:1]).merged(Tally.of(texts[1:])).to_bytes())
    exact = Counts.of([texts])
    assert tally.words == exact.words[0] == 1200
    for sketch, rows in zip(tally.sketches, exact.views, strict=True):
        assert entries(sketch) == {
            int(key): (count, 0) for key, count in zip(rows.keys, rows.values, strict=True)
        }
