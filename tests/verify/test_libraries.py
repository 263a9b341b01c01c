from writers import known_texts, text_by

import stylome


def test_a_verifier_is_kept_until_the_library_suspect_or_options_change(tmp_path, monkeypatch):
    library, fits, fit = stylome.Library(tmp_path / "library"), [], stylome.Verifier.fit
    library.add(*known_texts([f"Writer{number}" for number in range(14)], each=2))
    monkeypatch.setattr(stylome.Verifier, "fit", lambda *given: fits.append(1) or fit(*given))

    def ask(author="Writer0", **options):
        return stylome.verify_claim(library, author, [text_by("Writer0", 100)], **options).data()

    assert ask() == ask() and len(fits) == 1
    ask(seed=1)
    ask("Writer1", seed=1)
    library.remove("Writer2")
    ask("Writer1", seed=1)
    assert len(fits) == 4
