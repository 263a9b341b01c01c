import gzip
import io
import json
import sys
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylome import Library, StylomeError
from stylome.ingest import events
from stylome.store import actors

ACTORS = [f"user{number}" for number in range(12)]
ROWS = [
    ("ann", "log in", 2.0),
    ("ben", 'say "čau",\nleave', 1.0),
    ("ann", "log in", 0.5),
    ("ann", "quit", 1.0),
]
TOTALS = {("ann", "log in"): 2.5, ("ben", 'say "čau",\nleave'): 1, ("ann", "quit"): 1}
TABLE = pl.DataFrame(ROWS, ["actor", "event", "weight"], orient="row")


def stream(actor, size, seed=0, name=None):
    rates = np.random.default_rng(list(actor.encode())).permutation(1 / np.arange(1, 201))
    drawn = np.random.default_rng(seed).choice(200, size, p=rates / rates.sum())
    return [(name or actor, f"page {number}") for number in drawn]


def totals(source, **options):
    found = Counter()
    for part in events.read_events(source, **options):
        found.update(
            {(part.actor, event): weight for event, weight in zip(part.spellings, part.weights, strict=True)}
        )
    return found


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("events"))
    library.add_events(row for actor in ACTORS for row in stream(actor, 1500))
    return library


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("plain.csv", TABLE.write_csv().encode()),
        ("bare.csv", TABLE.write_csv(include_header=False).encode()),
        (
            "excel.csv",
            TABLE.write_csv(separator=";", line_terminator="\r\n").encode("utf-8-sig") + b";;\r\n\r\n",
        ),
        (
            "wide.tsv",
            TABLE.select("weight", time=1, Action="event", User="actor")
            .write_csv(separator="\t")
            .encode("utf-16"),
        ),
        ("packed.csv.gz", gzip.compress(TABLE.write_csv().encode(), mtime=0)),
        ("lines.jsonl", TABLE.write_ndjson().encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("chunk", [64, 1 << 20])
def test_every_way_of_saving_rows_reads_alike(tmp_path, monkeypatch, name, data, chunk):
    monkeypatch.setattr(events, "_CHUNK_BYTES", chunk)
    (tmp_path / name).write_bytes(data)
    assert totals(tmp_path / name, encoding=None if chunk > 64 or name == "wide.tsv" else "utf-8") == TOTALS


def test_rows_come_from_python_and_parquet_too(tmp_path):
    TABLE.write_parquet(tmp_path / "rows.parquet")
    assert totals(ROWS) == totals(TABLE) == totals(tmp_path / "rows.parquet") == TOTALS
    assert totals(TABLE.rename({"actor": "x", "event": "y"}), author_column="X", text_column="y") == TOTALS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("actor,event\n", "no rows"),
        ("ann,a\n,b\n", "row 2 has no actor"),
        ("ann,a\nann\n", "row 2 has no event"),
        ("ann,a,1\nann,b,-1\n", "row 2 has a weight"),
        ("ann,a,nan\n", "row 1 has a weight"),
        ("ann,a\nann,b,1,2\n", "more than 3 cells"),
        ("a,b,c,d\n", "not clear which"),
    ],
)
def test_bad_rows_are_named_and_add_nothing(tmp_path, content, message):
    (tmp_path / "rows.csv").write_text(content)
    with pytest.raises(StylomeError, match=f"rows.csv.*{message}"):
        Library(tmp_path / "actors").add_events(tmp_path / "rows.csv")
    assert Library(tmp_path / "actors").authors == []


@given(st.binary(max_size=60) | st.text('actor,evn;"\r\n\t1.-{}:é', max_size=80).map(str.encode))
def test_any_bytes_give_events_or_a_clear_error(tmp_path_factory, data):
    (path := tmp_path_factory.getbasetemp() / "fuzz.csv").write_bytes(data)
    try:
        assert all(weight > 0 for weight in totals(path).values())
    except StylomeError as error:
        assert "fuzz.csv" in str(error)


def test_actors_are_named_and_strangers_are_not(library):
    asked = [row for actor in [*ACTORS, "stranger"] for row in stream(actor, 200, seed=1, name=f"?{actor}")]
    answers = {answer.id: answer for answer in library.attribute_events([*asked, ("?brief", "page 1")])}
    assert {id: answer.author for id, answer in answers.items() if answer.author} == {
        f"?{actor}": actor for actor in ACTORS
    }
    assert "too few events" in answers["?brief"].reason
    favourite = Counter(event for _, event in stream("user0", 1500)).most_common(1)[0][0]
    assert answers["?user0"].evidence.habits[0].feature == favourite
    [alone] = library.attribute_events(stream("user3", 200, seed=1))
    assert (alone.ranking, alone.other) == (answers["?user3"].ranking, answers["?user3"].other)


def test_a_weight_counts_as_that_many_rows(library):
    rows = stream("user5", 200, seed=2)
    [plain], [weighted] = (
        library.attribute_events(own) for own in (rows, [(*row, n) for row, n in Counter(rows).items()])
    )
    assert (weighted.author, weighted.other) == ("user5", pytest.approx(plain.other))


def test_an_actor_takes_fixed_room_and_sketches_written_on_the_way_add_up(tmp_path, monkeypatch):
    monkeypatch.setattr(actors, "_MOST_ENTRIES", 2000)
    monkeypatch.setattr(events, "_CHUNK_ROWS", 4000)
    monkeypatch.setattr(events, "_BATCH_TOTALS", 1)
    library, noise = Library(tmp_path), [("user0", f"once {number}") for number in range(30_000)]
    library.add_events([*stream("user0", 3000), *noise, *stream("user1", 3000), *stream("user0", 3000, 1)])
    assert library.listing().data()[0] == {"author": "user0", "documents": 0, "events": 36_000}
    assert len(library.snapshot().contents.tally(0).sketches[0]) == 3000
    assert library.attribute_events(stream("user0", 300, 2), closed=True)[0].author == "user0"


def test_event_libraries_merge_and_forget(library, tmp_path):
    merged = Library(tmp_path)
    merged.add_events(stream("newcomer", 1500), stream("user0", 10))
    merged.merge(library)
    merged.remove("user1")
    assert (
        dict(zip(merged.authors, merged.listing().sizes, strict=True)).items()
        >= {"user0": 1510, "user2": 1500}.items()
    )
    assert merged.attribute_events(stream("newcomer", 200, 1))[0].author == "newcomer"


def test_events_and_texts_do_not_mix(library):
    with pytest.raises(StylomeError, match="holds events"):
        library.add(["A text."], "Ann")
    with pytest.raises(StylomeError, match="--events"):
        library.rank(["A text."])


def test_the_commands_read_standard_input(cli, tmp_path, monkeypatch):
    def piped(lines):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))

    piped(",".join(row) for actor in ACTORS for row in stream(actor, 800))
    assert "9,600 events by 12 actors" in cli("library", "add", tmp_path, "-", "--events").out
    piped(event for _, event in stream("user7", 200, 1))
    [answer] = json.loads(cli("attribute", tmp_path, "-", "--events", "--format", "json").out)
    assert answer["author"] == "user7"
