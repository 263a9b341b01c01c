import json
import random

import numpy as np
import pytest
from writers import known_texts, text_by

import stylome
from stylome import StylomeError, Verifier
from stylome.corpus import as_corpus
from stylome.features import catalogue
from stylome.features.family import Measures
from stylome.features.views.words import Words
from stylome.learn.ratios import cllr
from stylome.tasks.verify.comparison import METHODS
from stylome.tasks.verify.evaluation import evaluate_verification

ANN = [text_by("Ann", seed, 150) for seed in range(2)]
HERS, HIS = text_by("Ann", 100, 150), text_by("Ben", 100, 150)
CZECH = (
    "Když jsme ráno přišli k řece, voda už opadla a na břehu zůstaly jen větve. Dědeček říkal, že takovou "
    "povodeň nepamatuje, a pak se dlouho díval na most, který se ještě včera ztrácel ve vodě. Nikdo z nás "
    "nevěděl, co mu na to má odpovědět, a tak jsme mlčky čekali."
)


def problems(count):
    names = [f"Person {number}" for number in range(count)]
    known = [[text_by(name, seed, 150) for seed in range(2)] for name in names]
    same = [number % 2 == 0 for number in range(count)]
    asked = [text_by(name if one else f"Not {name}", 100, 150) for name, one in zip(names, same, strict=True)]
    return known, asked, same


@pytest.mark.parametrize("method", METHODS)
def test_every_method_tells_the_writer_from_another(verifier, method):
    hers, his = (verifier.verdicts(ANN, as_corpus([text]), [method])[method] for text in (HERS, HIS))
    assert hers.log10_lr > 0 > his.log10_lr
    assert hers.validation.auc > 0.9


def test_a_verdict_carries_its_evidence_and_provenance(verifier):
    text = text_by("Ann", 101, 300) + "\n\n" + text_by("Ben", 101, 300)
    verdict = verifier.verify(ANN, text)
    assert sum(verdict.evidence.families.values()) == pytest.approx(verdict.log10_lr)
    first, *_, last = verdict.evidence.passages
    assert (first.start, last.end) == (0, len(verdict.text))
    assert first.log10_lr > 0 > last.log10_lr
    data = json.loads(verdict.to_json())
    assert data["validated"] and data["settings"]["calibration"] == "reference"
    assert data["settings"]["version"] == stylome.__version__
    assert data["settings"]["questioned_sha256"] != verifier.verify(ANN, HERS).settings["questioned_sha256"]


def test_the_ratio_is_bounded_by_a_small_reference():
    verdict = Verifier().fit([text_by(number, 0, 300) for number in range(10)]).verify(ANN, HERS)
    assert 0 < verdict.log10_lr <= verdict.bounds[1] < 1.2
    assert "two separate works" in verdict.cautions[0]


def test_a_scrap_of_a_second_text_does_not_shorten_the_problems():
    texts = [text for number in range(7) for text in (text_by(number, 0, 300), "Thanks")]
    verdict = Verifier().fit(texts, np.arange(14) // 2).verify(ANN, HERS)
    assert verdict.log10_lr > 0 and "two separate works" in verdict.cautions[0]


def test_a_reference_of_scraps_goes_unused():
    verdict = Verifier().fit([text_by(number, 0, 32) for number in range(8)]).verify(ANN, HERS)
    assert not verdict.validated and "went unused" in verdict.cautions[0]


def test_order_batch_and_saving_change_nothing(verifier, population, tmp_path):
    shuffled = random.Random(0).sample(list(zip(*population, strict=True)), len(population[0]))
    Verifier().fit(*zip(*shuffled, strict=True)).save(tmp_path / "model")
    [_, loaded] = stylome.load(tmp_path / "model").verify_each(ANN[::-1], [HIS, HERS])
    assert loaded.evidence.families == verifier.verify(ANN, HERS).evidence.families


def test_windows_line_ends_change_nothing(verifier, population):
    texts, known, [asked] = (
        [text.replace("\n", "\r\n") for text in own] for own in (population[0], ANN, [HIS])
    )
    verdict = Verifier().fit(texts, population[1]).verify(known, asked)
    assert verdict.evidence.families == verifier.verify(ANN, HIS).evidence.families


@pytest.mark.parametrize("fitted", [True, False])
def test_copied_and_repeated_passages_add_nothing(verifier, fitted):
    model = verifier if fitted else Verifier()
    clean = model.verify(ANN, HIS)
    for padded in (f"{HIS}\n\n{ANN[0]}", "\n\n".join([HIS] * 5)):
        verdict = model.verify(ANN, padded)
        assert verdict.evidence.families == pytest.approx(clean.evidence.families, abs=0.02)
        assert verdict.evidence.shared[-1][1] == len(padded)
    assert "copied" in model.verify(ANN, ANN[0]).reason
    assert model.verify(ANN * 3, HIS).log10_lr == pytest.approx(clean.log10_lr, abs=0.01)


def test_the_suspect_and_copies_are_kept_out_of_the_reference(verifier, population):
    texts, authors = population
    theirs = [text_by(authors[0], seed, 150) for seed in (50, 51, 100)]
    by_copy = verifier.verify(texts[:2], theirs[2])
    by_name = verifier.verify(as_corpus(theirs[:2], authors[0]), theirs[2])
    for verdict in (by_copy, by_name):
        assert verdict.log10_lr > 0.2
        assert verdict.cautions[0].startswith("Left out of the reference: 1 ")
        assert verdict.validation.same_problems < verifier.verify(ANN, HERS).validation.same_problems


@pytest.mark.parametrize(
    ("known", "questioned", "cause"),
    [
        (ANN, "", "is empty"),
        (ANN, "🙂 " * 200, "has no words"),
        (["Just a note."], HERS, "known text is too short"),
        (ANN, CZECH, "languages differ"),
        ([CZECH], " ".join(CZECH.split()[::-1]), "the reference mostly in en"),
    ],
)
def test_inconclusive_with_the_reason(verifier, known, questioned, cause):
    verdict = verifier.verify(known, questioned)
    assert (verdict.log10_lr, verdict.conclusion) == (0, "inconclusive")
    assert cause in verdict.reason
    assert json.loads(verdict.to_json())["evidence"]["passages"] == []


@pytest.mark.parametrize("words", [50, 100_000])
def test_very_short_and_very_long_texts(verifier, words):
    hers, his = (verifier.verify(ANN, text_by(name, 100, words)) for name in ("Ann", "Ben"))
    assert hers.log10_lr > 0 > his.log10_lr
    assert len(hers.evidence.passages) <= 40


def test_with_no_reference_support_is_at_most_moderate_and_marked():
    hers, his = (Verifier().verify(text_by("Ann"), text_by(name, 1)) for name in ("Ann", "Ben"))
    assert 2 >= hers.log10_lr > 0 > his.log10_lr
    assert not hers.validated and hers.cautions[0].startswith("Not validated")
    too_few = Verifier().fit(*known_texts("XY")).verify(text_by("Ann"), text_by("Ann", 1))
    assert too_few.log10_lr == hers.log10_lr and "went unused" in too_few.cautions[0]


def test_labelled_problems_calibrate_with_or_without_a_reference(population):
    for model in (Verifier(), Verifier().fit(*population)):
        hers, his = model.calibrate(*problems(16)).verify_each(ANN, [HERS, HIS])
        assert hers.log10_lr > 0 > his.log10_lr
        assert (hers.settings["calibration"], hers.validation.same_problems) == ("labelled", 8)


def test_a_users_own_families_are_picked_up(monkeypatch, population):
    class Commas(Measures):
        name, title, names = "commas", "Commas", ("commas", "length")

        def measure(self, analysis):
            return (
                np.array([[text.count(","), len(text)] for text in analysis.texts]) / analysis.words[:, None]
            )

    class Triples(Words):
        name, title = "triples", "Triples"

    monkeypatch.setattr(catalogue, "FAMILIES", [Words, Commas, Triples])
    for model in (Verifier(), Verifier().fit(*population)):
        families = model.verify(ANN, HERS).evidence.families
        assert families["Commas"] and families["Triples"]


def test_style_only_leaves_out_the_words(population):
    for model in (Verifier(style_only=True), Verifier(style_only=True).fit(*population)):
        families = model.verify(ANN, HERS).evidence.families
        assert "Punctuation" in families and not {"Choice of words", Words.title} & families.keys()


def test_evaluation_scores_each_method(population):
    scores = evaluate_verification(as_corpus(*population), ["fused", "lambdag"])
    assert [row[0] for row in scores.table().rows] == ["fused", "lambdag"]
    assert scores.methods["fused"].auc > 0.95 and scores.methods["fused"].cllr < 0.6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Verifier().verify([], HERS), "no known texts"),
        (lambda: Verifier().verify(ANN, [HERS, HIS]), "verify_each"),
        (lambda: Verifier().verify(ANN, None), "not one NoneType"),
        (lambda: Verifier("best").verify(ANN, HERS), "no method 'best'"),
        (lambda: Verifier("lambdag").verify(ANN, HERS), "needs a reference"),
        (lambda: Verifier(seed=-1).fit(ANN), "seed"),
        (lambda: Verifier().fit(["", " "]), "no text"),
        (lambda: Verifier().fit(ANN, groups=[1]), "1 groups"),
        (lambda: Verifier().calibrate([ANN], [HERS], [True, False]), "one of each"),
        (lambda: Verifier().calibrate([ANN], [HERS], ["N"]), "not True or False"),
        (lambda: Verifier().calibrate([], [], []), "at least 5 of each"),
        (lambda: Verifier().calibrate(*problems(4)), "at least 5 of each"),
        (lambda: evaluate_verification(as_corpus(*known_texts("XY"))), "6 authors"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(StylomeError, match=message):
        call()


def test_the_suspect_in_the_reference_changes_nothing(verifier, population):
    texts, authors = population
    with_suspect = Verifier().fit([*texts, *ANN, text_by("Ann", 9, 150)], [*authors, "Ann", "Ann", "Ann"])
    for text in (HERS, HIS):
        ours, expected = (one.verify(ANN, text) for one in (with_suspect, verifier))
        assert ours.evidence.families == pytest.approx(expected.evidence.families)
        assert ours.validation == expected.validation


def test_evidence_belongs_to_its_verdict_whatever_is_calibrated_later(population):
    model, text = Verifier().fit(*population), text_by("Ann", 101, 400)
    expected, late = model.verify(ANN, text).evidence, model.verify(ANN, text)
    model.calibrate(*problems(16))
    assert late.evidence == expected != model.verify(ANN, text).evidence


def test_one_short_labelled_problem_does_not_vouch_for_short_cases(population):
    names = [f"Person {number}" for number in range(24)]
    asked = [text_by(name if at % 2 else at, 100, 600 if at else 35) for at, name in enumerate(names)]
    model = (
        Verifier()
        .fit(*population)
        .calibrate([[text_by(name, 0, 600)] for name in names], asked, [at % 2 == 1 for at in range(24)])
    )
    long, short = (model.verify([text_by("Ann", 0, 600)], text_by("Ann", 100, words)) for words in (600, 35))
    assert (long.settings["calibration"], short.settings["calibration"]) == ("labelled", "reference")
    assert short.validation.same_problems > long.validation.same_problems == 12


def test_the_stated_record_is_what_new_writers_get():
    verifier = Verifier().fit(*known_texts([f"Writer {number}" for number in range(80)], each=3, words=40))
    cases = [
        ([text_by(at, seed, 40) for seed in (0, 1)], text_by(at + at % 2 * 500, 100, 40)) for at in range(160)
    ]
    verdicts = [verifier.verify(*case) for case in cases]
    observed = cllr(np.array([one.log10_lr for one in verdicts]), np.arange(160) % 2 == 0)
    assert verdicts[0].validation.cllr == pytest.approx(observed, abs=0.12)


def test_labelled_problems_serve_a_case_whose_texts_are_in_the_reference(population):
    known, asked, same = problems(16)
    cases = (Verifier(), known[0], "Person 0"), (Verifier().fit(*population), population[0][:2], "Writer 0")
    for model, own, name in cases:
        theirs = text_by(name, 101, 150)
        true, false = model.calibrate(known, asked, same).verify_each(own, [theirs, HERS])
        assert true.log10_lr > false.log10_lr
