"""Refit every built-in weight and calibration: python -m scripts.calibrate --shared FOLDER

It learns from training writers only. The work folder keeps the spare encoders and each step's scored
problems, so that a step can be fitted again without scoring them again.
"""

import argparse
from pathlib import Path

from scripts.calibration import attribution, colleagues, events, grouping, libraries, pairs
from scripts.calibration.fitting import Workshop
from scripts.calibration.writers import WORK, calibration_pools

# Each step scores its problems with what the earlier ones have fitted.
STEPS = [
    pairs.same_work,
    pairs.background,
    colleagues.ceilings,
    pairs.coverage,
    grouping.collection_weights,
    attribution.attribution_weights,
    libraries.ranking_weights,
    pairs.reference,
    pairs.pair,
    attribution.attribution,
    libraries.shortlist_weights,
    libraries.shortlist,
    libraries.reranking,
    libraries.library,
    grouping.forks,
    grouping.changes,
    grouping.links,
    events.events,
]


def main() -> None:
    steps = {step.__name__: step for step in STEPS}
    parser = argparse.ArgumentParser(prog="python -m scripts.calibrate", description=__doc__)
    parser.add_argument("--shared", type=Path, required=True, help="holds population/ and corpora/")
    parser.add_argument("--work", type=Path, default=WORK, help="for spare encoders and scored problems")
    parser.add_argument("--reuse", action="store_true", help="fit on problems that were scored before")
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"default: all of {', '.join(steps)}")
    arguments = parser.parse_args()
    workshop = Workshop(
        calibration_pools(arguments.shared, arguments.work), arguments.shared, arguments.work, arguments.reuse
    )
    for name in arguments.steps or steps:
        steps[name](workshop)


if __name__ == "__main__":
    main()
