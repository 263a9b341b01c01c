import pytest
from writers import text_by

import stylome
from stylome.corpus import as_corpus
from stylome.tasks import links
from stylome.tasks.accounts.result import Identical
from stylome.tasks.links import find_links

ACCOUNTS = {f"user {number:02}": text_by(f"writer {number}", words=600) for number in range(40)}
ACCOUNTS |= {f"zombie {number}": text_by(f"writer {number}", 1, 600) for number in range(3)}
PLANTED = {(f"user {number:02}", f"zombie {number}") for number in range(3)}


def corpus_of(accounts):
    return as_corpus(list(accounts.values()), list(accounts))


def pairs(found):
    return [(link.first, link.second) for link in found.links]


def test_planted_pairs_come_first_and_the_rest_are_unlikely():
    found = find_links(corpus_of(ACCOUNTS), top=10)
    assert set(pairs(found)[:3]) == PLANTED
    assert found.links[2].probability > 0.6 > found.links[3].probability
    assert found.compared < 43 * 42 / 2 / 4


def test_accounts_are_compared_in_batches(monkeypatch):
    monkeypatch.setattr(links, "_BATCH", 30)
    monkeypatch.setattr(links, "_FEWEST_PAIRS", 30)
    monkeypatch.setattr(links, "_SCORES", 500)
    assert set(pairs(find_links(corpus_of(ACCOUNTS), top=3))) == PLANTED


@pytest.mark.parametrize("style_only", [False, True])
def test_of_very_many_accounts_the_promising_are_searched(monkeypatch, style_only):
    everyone = find_links(corpus_of(ACCOUNTS), top=3, style_only=style_only)
    monkeypatch.setattr(links, "MOST_SEARCHED", 10)
    monkeypatch.setattr(links, "_SCORES", 500)
    found = find_links(corpus_of(ACCOUNTS), top=3, style_only=style_only)
    assert found.compared <= 30 < everyone.compared
    assert pairs(found) == pairs(everyone)
    assert [link.probability for link in found.links] == pytest.approx(
        [link.probability for link in everyone.links], abs=1e-4
    )
    assert "Of 43 accounts" in found.cautions[0] and not everyone.cautions


def test_screening_follows_the_chosen_accounts(monkeypatch):
    monkeypatch.setattr(links, "MOST_SEARCHED", 2)
    assert pairs(find_links(corpus_of(ACCOUNTS), top=1, against="zombie 2")) == [("user 02", "zombie 2")]
    assert not find_links(corpus_of(ACCOUNTS), top=1, only="zombie 2").cautions


def test_too_many_accounts_are_refused_before_they_are_indexed(monkeypatch):
    monkeypatch.setattr(links, "MOST_ACCOUNTS", len(ACCOUNTS))
    assert find_links(corpus_of(ACCOUNTS | {"quiet": "Hello."}), top=1).links
    monkeypatch.delattr(links.Scorer, "of")
    with pytest.raises(stylome.StylomeError, match=r"44 accounts .* in parts"):
        find_links(corpus_of(ACCOUNTS | {"more": text_by("more")}))


def test_shared_text_is_no_link():
    quiz = text_by("Quiz", words=700)
    pasted = {name: f"{ACCOUNTS[name]}\n\n{quiz}" for name in ("user 10", "user 11")}
    found = find_links(corpus_of(ACCOUNTS | pasted | {"mirror": ACCOUNTS["user 20"], "quiet": "Hello."}))
    assert {(link.first, link.second) for link in found.links if link.probability > 0.6} == PLANTED
    assert found.copies == [("mirror", "user 20")]
    assert "quiet" in found.cautions[0]


def test_accounts_that_are_all_copies():
    found = find_links(corpus_of(dict.fromkeys("abcd", ACCOUNTS["user 00"])))
    assert found.links == []
    assert found.copies


def test_the_command_on_a_library(cli, tmp_path):
    stylome.Library(tmp_path / "library").add(corpus_of(ACCOUNTS))
    found = cli("library", "links", tmp_path / "library", "--top", 3, "--format", "json").json
    assert {(link["first"], link["second"]) for link in found} == PLANTED


def test_bad_input(tmp_path):
    with pytest.raises(stylome.StylomeError, match="from 3 to"):
        find_links(corpus_of({"a": text_by("a"), "b": text_by("b")}))
    with pytest.raises(stylome.StylomeError, match="number of links"):
        find_links(corpus_of(ACCOUNTS), top=0)
    library = stylome.Library(tmp_path / "library", keep_texts=False)
    library.add(corpus_of(dict(list(ACCOUNTS.items())[:4])))
    with pytest.raises(stylome.StylomeError, match="keeps no texts"):
        find_links(library.snapshot())


@pytest.mark.parametrize("batch", [30, 1000])
def test_asking_for_more_links_changes_no_probability(monkeypatch, batch):
    monkeypatch.setattr(links, "_BATCH", batch)
    monkeypatch.setattr(links, "_FEWEST_PAIRS", 10)
    few, many = (find_links(corpus_of(ACCOUNTS), top=top) for top in (3, 30))
    assert few.compared < many.compared
    assert [link.probability for link in few.links] == pytest.approx(
        [link.probability for link in many.links[:3]]
    )


def test_style_alone_does_not_see_a_shared_subject():
    def about(*subjects):
        """Two strangers write of made-up things, whose names have one length and one ending."""
        texts = (
            ACCOUNTS[name].replace("house", word)
            for name, word in zip(("user 20", "user 21"), subjects, strict=True)
        )
        return corpus_of(ACCOUNTS | dict(zip(("user 20", "user 21"), texts, strict=True)))

    alike, unlike = (find_links(about("zorse", word), style_only=True) for word in ("zorse", "blyse"))
    assert pairs(alike)[:20] == pairs(unlike)[:20]
    assert [link.probability for link in alike.links[:20]] == pytest.approx(
        [link.probability for link in unlike.links[:20]], abs=0.005
    )


def test_the_terminal_lists_every_link_asked_for_and_counts_the_identical_posts_left_out():
    found = find_links(corpus_of(ACCOUNTS), top=30)
    found.identical += [Identical(["a", "b"], 1, "Hello", ["1", "2"])] * 27
    links, identical = (part for part in found.summary() if not isinstance(part, str))
    assert (len(links.rows), len(identical.rows)) == (30, 25)
    assert "and 2 more" in found.summary()[-1]
