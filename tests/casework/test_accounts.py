import pytest
from writers import text_by

import stylome
from stylome.corpus import Corpus
from stylome.tasks.links import find_links

WRITERS = {f"old{number}": f"writer {number}" for number in range(12)}
WRITERS |= {"old_twin": "writer 0", "new1": "writer 1", "new2": "writer 2", "new3": "stranger"}
NOTICE = text_by("Campaign", words=30)


def posts(hour_of=lambda account: 9):
    rows = [
        (
            f"{account}-{seed}",
            text_by(writer, f"{account} {seed}", 100),
            account,
            f"{2024 if account.startswith('new') else 2020}-03-{seed + 1:02}T{hour_of(account):02}:15:00",
        )
        for account, writer in WRITERS.items()
        for seed in range(6)
    ]
    rows += [("a", NOTICE, "new3", None), ("b", NOTICE.upper(), "old7", None)]
    ids, texts, authors, dates = map(list, zip(*rows, strict=True))
    return Corpus(ids, texts, authors, {"date": dates})


def likely(found):
    return {(link.first, link.second) for link in found.links if link.probability > 0.5}


def test_links_are_limited_to_some_accounts_against_others():
    everyone, new = find_links(posts()), find_links(posts(), since="2024-01-01")
    assert likely(everyone) - likely(new) == {("old0", "old_twin")}
    assert likely(new) == {("new1", "old1"), ("new2", "old2")}
    banned = find_links(posts(), only="new*", against=["old2", "old5"])
    assert {link.second for link in banned.links} == {"old2", "old5"}
    assert (banned.links[0].first, banned.links[0].second, banned.identical) == ("new2", "old2", [])
    assert banned.links[0].probability in [link.probability for link in everyone.links]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "nobody"}, "No account is called 'nobody'"),
        ({"against": []}, "names no account"),
        ({"since": "last week"}, "not a date"),
        ({"since": "2030"}, "The newest began on 2024-03-01"),
    ],
)
def test_a_choice_of_nobody_is_an_error(options, message):
    with pytest.raises(stylome.StylomeError, match=message):
        find_links(posts(), **options)


def test_identical_posts_are_a_finding(cli, tmp_path):
    stylome.Library(library := tmp_path / "library").add(posts())
    (names := tmp_path / "banned.txt").write_text("old7\nold1\n")
    [found] = cli("library", "links", library, "--against", names, "--identical", "--format", "json").json
    assert (found["accounts"], found["posts"], found["ids"]) == (["new3", "old7"], 1, ["a", "b"])
    assert "1 set of accounts posted identical text" in cli("library", "links", library, "--top", 2).out


def test_posting_hours_count_under_file_habits():
    def link(found):
        return next(one for one in found.links if (one.first, one.second) == ("new1", "old1"))

    alike, apart = (
        posts(lambda account, own=own: own.get(account, 14)) for own in ({"new1": 3, "old1": 3}, {"new1": 3})
    )
    together, opposed = (link(find_links(own, file_habits=True)) for own in (alike, apart))
    assert together.hours_ratio > 1 > opposed.hours_ratio and together.probability > opposed.probability
    assert link(find_links(alike)) == link(find_links(apart))
