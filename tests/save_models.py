"""Save a small model of each kind for the tests to open ever after: python tests/save_models.py

Run it once for each new model format, and keep the older folders.
"""

from pathlib import Path

from writers import known_texts, text_by

import stylome
from stylome.saving import FORMAT

FOLDER = Path(__file__).parent / "models" / f"format{FORMAT}"


def main() -> None:
    FOLDER.mkdir(parents=True)
    few, many = known_texts(["Ann", "Ben"], each=6, words=60), known_texts("ABCDEFGH", each=2, words=80)
    writers = ["AABB", "AAAA"] * 20
    documents = [
        [text_by(name, f"{seed} {at}", 40) for at, name in enumerate(own)] for seed, own in enumerate(writers)
    ]
    models = {
        "Attributor": stylome.Attributor().fit(*few),
        "Delta": stylome.Delta().fit(*few),
        "FuzzyFingerprint": stylome.FuzzyFingerprint().fit(*known_texts(["Ann", "Ben"])),
        "Profiler": stylome.Profiler().fit(*few),
        "Verifier": stylome.Verifier().fit(*many),
        "ChangeDetector": stylome.ChangeDetector().fit(documents, [[0, 1, 0], [0, 0, 0]] * 20),
    }
    for name, model in models.items():
        model.save(FOLDER / f"{name}.model")


if __name__ == "__main__":
    main()
