"""The families that read tags, on trees written out here."""

import numpy as np
import pytest

import stylome
from stylome.engine.representation import Vectorizer
from stylome.features.choice import FeatureChoice
from stylome.features.grammar.class_pairs import ClassPairs
from stylome.features.grammar.class_repetition import ClassRepetition
from stylome.features.grammar.gender import Gender, first_person
from stylome.features.grammar.morphology import Morphology
from stylome.features.grammar.patterns import ClassPatterns, RelationPatterns, TagPatterns
from stylome.features.grammar.relations import Relations
from stylome.features.grammar.stop_lemmas import StopLemmas
from stylome.features.grammar.trees import Trees
from stylome.features.grammar.word_classes import WordClasses
from stylome.ingest.conllu import documents
from stylome.text.analysis import analyse

ME, SHE, HE = "Number=Sing|Person=1", "Gender=Fem|Number=Sing", "Gender=Masc|Number=Sing"
DOG = (
    "Ten/ten/DET/2/det/Case=Nom pes/pes/NOUN/3/nsubj/Case=Nom|Number=Sing honí/honit/VERB/0/root "
    "toho/ten/DET/5/det/Case=Acc psa/pes/NOUN/3/obj/Case=Acc|Number=Sing ././PUNCT/3/punct"
)
ARRIVED = "Chegou/chegar/VERB/0/root ele/ele/PRON/1/nsubj ././PUNCT/1/punct"
WAS = (
    f"Včera/včera/ADV/3/advmod jsem/být/AUX/3/aux/{ME} byla/být/VERB/0/root/Gender=Fem,Neut|Number=Plur,Sing"
)


@pytest.mark.parametrize(
    ("family", "expected"),
    [
        (WordClasses, {"nouns": 2, "verbs": 2, "pronouns": 1, "determiners": 2, "punctuation marks": 2}),
        (
            ClassPairs,
            {
                "determiner + noun": 2,
                "noun + verb": 1,
                "verb + determiner": 1,
                "noun + punctuation mark": 1,
                "verb + pronoun": 1,
                "pronoun + punctuation mark": 1,
            },
        ),
        (Morphology, {"Case=Acc": 2, "Case=Nom": 2, "Number=Sing": 2}),
        (StopLemmas, {"forms of “ten”": 2, "forms of “ele”": 1}),
        (
            ClassRepetition,
            {"nouns repeated within a sentence": 1, "determiners repeated within a sentence": 1},
        ),
        (
            Trees,
            {
                "trees of 2 levels": 50,
                "trees of 3 levels": 50,
                "mean levels per tree": 2.5,
                "deviation of levels per tree": 0.5,
                "heads of 1 dependent": 75,
                "heads of 2 dependents": 25,
                "mean dependents per head": 1.25,
                "deviation of dependents per head": 0.43,
                "dependency links of 1 word": 80,
                "dependency links of 2 words": 20,
                "mean words per dependency link": 1.2,
                "deviation of words per dependency link": 0.4,
            },
        ),
        (
            Relations,
            {
                "main predicates (root)": 2,
                "subjects (nsubj)": 2,
                "objects (obj)": 1,
                "determiners (det)": 2,
                "punctuation (punct)": 2,
                "subjects after their verb": 1,
            },
        ),
    ],
)
def test_values_worked_out_on_paper(measured, tagged, family, expected):
    assert measured(family(), tagged(DOG, ARRIVED)) == expected


@pytest.mark.parametrize(
    ("view", "label", "places"),
    [
        (ClassPatterns, "determiner + noun", ["Ten pes", "toho psa"]),
        (TagPatterns, "noun (Case=Acc Number=Sing)", ["psa"]),
        (RelationPatterns, "root + ←nsubj", ["Chegou ele"]),
    ],
)
def test_patterns_of_tags_have_names_and_places(tagged, view, label, places):
    analysis = tagged(DOG, ARRIVED)
    family = view().fit(analysis)
    [key] = [key for key in family.count(analysis).keys if family.label(key, "") == label]
    assert [analysis.texts[0][start:end] for start, end in family.places(analysis, 0, key)] == places


@pytest.mark.parametrize(
    ("sentence", "genders"),
    [
        (WAS, ["female"]),
        (f"Я/я/PRON/2/nsubj/Case=Nom|{ME} читал/читать/VERB/0/root/{HE}", ["male"]),
        (f"Estou/estar/AUX/2/cop/{ME} cansada/cansado/ADJ/0/root/{SHE}", ["female"]),
        (f"Je/je/PRON/3/nsubj/{ME} suis/être/AUX/3/aux/{ME} allée/aller/VERB/0/root/{SHE}", ["female"]),
        (f"Doma/doma/ADV/0/root jsem/být/AUX/1/cop/{ME} spal/spát/VERB/1/dep/{HE}", ["male"]),  # Misparsed.
        (f"Tenho/ter/AUX/2/aux/{ME} falado/falar/VERB/0/root/{HE}", []),
        (f"Estou/estar/AUX/2/cop/{ME} feliz/feliz/ADJ/0/root/{HE}", []),
        (f"Sou/ser/AUX/2/cop/{ME} otimista/otimista/ADJ/0/root/{SHE}", []),
        (f"Estava/estar/AUX/2/cop/{ME} cansada/cansado/ADJ/0/root/{SHE}", []),  # Or "she was".
        (f"Jsem/být/AUX/2/cop/{ME} člověk/člověk/NOUN/0/root/{HE}", []),
        (f"Viděl/vidět/VERB/0/root/{HE} mě/já/PRON/1/nsubj/Case=Acc|{ME}", []),
        (f"Jsem/být/AUX/2/cop/{ME} tu/tu/ADV/0/root a/a/CCONJ/4/cc odešel/odejít/VERB/2/conj/{HE}", []),
        (f"„/„/PUNCT/2/punct Spal/spát/VERB/0/root/{HE} jsem/být/AUX/2/aux/{ME} “/“/PUNCT/2/punct", []),
        (f"—/—/PUNCT/3/punct Estou/estar/AUX/3/cop/{ME} cansado/cansado/ADJ/0/root/{HE}", []),
    ],
)
def test_first_person_gender(tagged, sentence, genders):
    assert [statement.gender for statement in first_person(tagged(sentence))[0]] == genders


def test_gender_quotes_its_sentences(measured, tagged):
    analysis = tagged(DOG, WAS)
    [[statement]] = first_person(analysis)
    assert (statement.word, statement.sentence) == ("byla", "Včera jsem byla")
    assert analysis.texts[0][statement.start : statement.end] == statement.sentence
    assert measured(Gender(), analysis) == {"first-person sentences in the feminine": 1}


def test_tags_follow_a_cut_and_a_blank(measured, tagged):
    analysis = tagged(DOG, WAS)
    parts = analysis.cut(np.array([0, 0]), np.array([6, 3]), np.array([9, 9]))
    assert parts.texts == ["Včera jsem byla", "toho psa. Včera jsem byla"]
    assert parts.tags.heads.tolist() == [2, 2, -1, 4, -1, -1, 8, 8, -1]
    assert [own[0].sentence for own in first_person(parts)] == ["Včera jsem byla"] * 2
    rest = analysis.blanked({0: [(0, 21)]})
    assert measured(WordClasses(), rest) == {
        "verbs": 1,
        "adverbs": 1,
        "auxiliaries": 1,
        "punctuation marks": 1,
    }


def test_tags_without_trees_leave_syntax_out(tagged):
    space = Vectorizer(FeatureChoice().families())
    vectors = space.fit(tagged("Ten/_/DET/_/_ pes/_/NOUN/_/_"))
    assert "word_classes" in vectors
    assert space.left_out["Shape of syntactic trees"] == "The tags include no trees."
    assert {"Morphology", "Function words by lemma", "First-person gender"} <= space.left_out.keys()
    with pytest.raises(stylome.StylomeError, match="add --tagger"):
        space.vectors(analyse(["Not tagged."]))


def test_a_cyclic_or_overreaching_tree_does_no_harm(tagged):
    analysis = tagged("a/a/NOUN/2/dep b/b/NOUN/1/dep c/c/NOUN/9/dep", ARRIVED)
    assert analysis.tags.heads[:3].tolist() == [1, 0, -1]
    assert np.isfinite(Trees().measure(analysis)).all()


def test_conllu_files_bring_their_tags(tmp_path, conllu):
    contraction = "1-2\tdo\t_\t_\t_\t_\t_\t_\t_\t_\n" + conllu(
        "de/de/ADP/3/case o/o/DET/3/det mar/mar/NOUN/0/root"
    )
    content = f"# newdoc id = one\n{conllu(DOG)}# newpar\n{conllu(ARRIVED)}# newdoc id = two\n{contraction}"
    (tmp_path / "Ann_trees.conllu").write_bytes(content.replace("\n", "\r\n").encode("utf-8-sig"))
    corpus = stylome.read(tmp_path)
    assert corpus.texts == ["Ten pes honí toho psa.\n\nChegou ele.", "do mar"]
    assert stylome.feature_table(corpus)["word_classes: prepositions (per 1,000 words)"].to_list() == [0, 500]


def test_a_faulty_conllu_line_is_named():
    with pytest.raises(stylome.StylomeError, match=r"Line 2 of a\.conllu"):
        documents("# text = x\n1 x x NOUN _ _ 0 root _ _\n", "a.conllu")
