"""One screen for every task."""

import random

import pytest
from writers import known_texts, text_by

import stylome
from stylome.corpus import as_corpus
from stylome.tasks.links import find_links

JUNK = {
    "repeats a few words": "buffalo " * 300,
    "no words": " ".join(str(random.Random(at).randrange(10**5)) for at in range(300)),
    "mostly numbers": " ".join(
        f"{word} {at}.5 {3 * at} {7 * at}" for at, word in enumerate(text_by("Ann", 7, 90).split())
    ),
}


@pytest.fixture(params=JUNK)
def junk(request):
    return request.param, JUNK[request.param]


def test_attribution_weighs_nothing(junk):
    for closed in (False, True):
        [answer] = stylome.Attributor(closed=closed).fit(*known_texts("AB", each=3)).attribute([junk[1]])
        assert (answer.author, answer.other, answer.ranking) == (None, None, [])
        assert junk[0] in answer.reason


def test_verification_is_inconclusive_on_either_side(junk):
    for sides in ((text_by("Ann"), junk[1]), (junk[1], text_by("Ann"))):
        verdict = stylome.Verifier().verify(*sides)
        assert (verdict.log10_lr, verdict.error_rate) == (0, None)
        assert junk[0] in verdict.reason


def test_clustering_leaves_it_alone(junk):
    texts, _ = known_texts("ABC", each=3)
    found = stylome.Clusterer().cluster([junk[1], junk[1][: len(junk[1]) // 3] + " 1", *texts])
    assert found.groups.count(found.groups[0]) == 1
    assert not any("1" in (link.first, link.second) for link in found.links)


def test_links_leave_it_out(junk):
    accounts = {f"user {at}": text_by(at) for at in range(6)} | {"bot": junk[1], "other bot": junk[1][::-1]}
    found = find_links(as_corpus(list(accounts.values()), list(accounts)))
    assert found.links and not any("bot" in link.first + link.second for link in found.links)


def test_it_makes_no_change_of_writer(junk):
    paragraphs = [text_by("Ann", at, 150).replace("\n\n", " ") for at in range(8)]
    plain, tabled = (
        stylome.ChangeDetector().detect(one)
        for one in (paragraphs, [*paragraphs[:4], junk[1], *paragraphs[4:]])
    )
    assert tabled.any_change == pytest.approx(plain.any_change, abs=1e-6)
