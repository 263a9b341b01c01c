"""Rebuild the built-in profiles: python -m scripts.build_profiles --shared FOLDER

Run it after any change to the built-in encoder or to the profiles' features.
"""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from scripts.profiles import samples
from scripts.profiles.fitting import BLOGGERS, MACHINE_TRANSLATED, MACHINE_WRITTEN, Fit, border_of
from stylome.encoder.model import load_encoder
from stylome.tasks.profile import claims
from stylome.tasks.profile.built_in.listing import KINDS
from stylome.tasks.profile.built_in.model import FOLDER, save
from stylome.tasks.profile.validation import validated

_LONG = 200


def written_record(fit: Fit) -> str:
    machines = fit.calibrates & (fit.labels == 1) & (fit.words >= _LONG)
    people, worst = fit.called_machine[fit.judged & (fit.labels == 0)], max(fit.false_alarms().values())
    return (
        f"In genres left out of training, it called {people.mean():.1%} of people's texts machine-written, "
        f"and {worst:.1%} in the worst genre. It found {fit.called_machine[machines].mean():.0%} of machine "
        f"texts of {_LONG} words or more. It finds fewer that are shorter, edited or by a model new to it."
    )


def translated_record(fit: Fit) -> str:
    alarms, machines = fit.false_alarms(), fit.judged & (fit.labels == 1)
    return (
        f"It called {alarms.pop('translations'):.1%} of people's translations machine-translated, and "
        f"{max(alarms.values()):.1%} of original writing from the worst source left out of training. "
        f"It found {fit.called_machine[machines].mean():.0%} of machine translations."
    )


def bloggers_record(fit: Fit) -> str:
    right = fit.log_probabilities.argmax(axis=1) == fit.labels

    def rates(rows: np.ndarray) -> str:
        return f"{fit.is_sure[rows].mean():.0%}, {right[rows & fit.is_sure].mean():.0%} of them rightly"

    return (
        f"Of unseen bloggers of 2004, from 1,500 words it labelled {rates(fit.words >= 1500)}; "
        f"from 100 to 300 words, {rates((fit.words >= 100) & (fit.words <= 300))}."
    )


def build(name: str, fits: dict[str, Fit], record: Callable[[Fit], str], shared: Path, folder: Path) -> None:
    """`fits` are by language. Their held-out samples are pooled for the validation."""
    parts = [
        (fit.labels, fit.groups * len(fits) + number, fit.log_probabilities, fit.is_sure)
        for number, fit in enumerate(fit.solve() for fit in fits.values())
    ]
    calibrates = np.concatenate([fit.calibrates for fit in fits.values()])
    labels, groups, logs, is_sure = (np.concatenate(own)[calibrates] for own in zip(*parts, strict=True))
    classes, limits = next(iter(fits.values())).classes.tolist(), claims.limits_for(logs, labels, groups)
    families = {"Words, endings, marks and their sequences": 1.0}
    models = []
    for language, fit in fits.items():
        others = samples.neighbours(shared, name, language)
        border = border_of(fit.table, fit.recipe, *others) if others else None
        models.append(fit.model(language, record(fit), border))
    save(
        folder / f"{name}.profile",
        {
            "classes": classes,
            "encoder": load_encoder().digest,
            "models": [model.state() for model in models],
            "limits": [limit and asdict(limit) for limit in limits],
            "validation": asdict(validated(None, classes, labels, groups, logs, is_sure, limits, families)),
        },
    )
    for model in models:
        print(f"{name} ({model.language}): {model.record}", flush=True)


def fits_of(name: str, shared: Path) -> tuple[dict[str, Fit], Callable[[Fit], str]]:
    if name == "machine-written":
        return {"en": Fit(samples.machine_written(shared), MACHINE_WRITTEN)}, written_record
    if name == "machine-translated":
        tables = {language: samples.machine_translated(shared, language) for language in ("en", "cs")}
        return {language: Fit(own, MACHINE_TRANSLATED) for language, own in tables.items()}, translated_record
    return {"en": Fit(samples.bloggers(shared, name), BLOGGERS)}, bloggers_record


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.build_profiles", description=__doc__)
    parser.add_argument("--shared", type=Path, required=True, help="holds population/ and corpora/")
    parser.add_argument("--out", type=Path, default=FOLDER, help="the folder to write to")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(KINDS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(KINDS):
        parser.error(f"there is no profile {min(unknown)}")
    for name in arguments.names or KINDS:
        build(name, *fits_of(name, arguments.shared), arguments.shared, arguments.out)


if __name__ == "__main__":
    main()
