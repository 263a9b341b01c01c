"""The two ways to weigh a case: against the user's reference, and against the built-in writers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from stylome import parallel
from stylome.engine.background import Background, Profiles
from stylome.engine.calibration import built_in, built_in_record, shortness
from stylome.engine.evidence import by_family
from stylome.engine.sampling import Span
from stylome.engine.scoring.chunks import ChunkContrasts
from stylome.engine.scoring.collection import Collection
from stylome.engine.trials import PairModel
from stylome.features.choice import FeatureChoice
from stylome.learn.ratios import Validation, bounded
from stylome.results import counted
from stylome.tasks.verify.case import PROFILED_WORDS, Case
from stylome.tasks.verify.verdict import VALIDATING, ErrorRate, Evidence, Passage, Verdict, reason_for

BUILT_IN_BOUNDS = (-2.0, 2.0)
BACKGROUND_TITLE = "Against the built-in writers"
_COLLEAGUES = (
    "In prose of this kind, close colleagues look just like one writer, so only a reference of such "
    "colleagues can give real support for the same author."
)
_CHUNKS = (16, 8)


@dataclass(frozen=True)
class Basis:
    """What a ratio rests on: its `calibration`, held-out `problems` in words, and the `record` on those.

    `bounds` are the log10 ratios that they can support, and `longest` the words on each side.
    """

    calibration: Literal["labelled", "reference", "halves", "built-in"]
    problems: str
    record: Validation
    bounds: tuple[float, float]
    longest: Sequence[int] = (PROFILED_WORDS, PROFILED_WORDS)
    model: PairModel | None = None

    @property
    def is_validated(self) -> bool:
        return self.calibration in VALIDATING


@dataclass
class Weighing:
    """`parts` has each family's part of the log10 LR, before that is held within the basis's bounds.

    `alone` gives the log10 LR that each of some passages would get by itself.
    """

    parts: dict[str, float]
    basis: Basis
    alone: Callable[[list[list[Span]]], np.ndarray]
    cautions: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def log10_lr(self) -> float:
        return float(bounded(sum(self.parts.values()), self.basis.bounds)) + 0.0  # Never minus zero.


def verdict_of(
    case: Case, weighing: Weighing, settings: dict[str, Any], habits: Callable[[float], Evidence]
) -> Verdict:
    """`habits` gives, for a log10 LR, the part of the evidence that does not come from this weighing."""
    unbounded, log10_lr, basis = sum(weighing.parts.values()), weighing.log10_lr, weighing.basis

    def explain() -> Evidence:
        passages = case.passages()
        scores = bounded(weighing.alone(passages), basis.bounds).tolist() if len(passages) > 1 else [log10_lr]
        return habits(log10_lr).weighed(
            {family: part * log10_lr / (unbounded or 1) for family, part in weighing.parts.items()},
            passages=[Passage(*case.place(one), score) for one, score in zip(passages, scores, strict=True)],
            shared=case.shared,
            left_out=weighing.left_out,
        )

    is_validated, cautions = basis.is_validated, [*case.machine_warnings(), *weighing.cautions]
    if case.copied_words:
        cautions.append(
            f"Not weighed, as also in the known texts or repeated: {counted(case.copied_words, 'word')} of "
            "the questioned text."
        )
    rival = "someone else in the reference population" if is_validated else "someone else"
    return Verdict(
        case.id,
        case.text,
        log10_lr,
        reason_for(log10_lr, not basis.bounds[0] <= unbounded <= basis.bounds[1], rival),
        basis.bounds,
        basis.record if settings["reference_writers"] else None,
        cautions,
        settings | {"calibration": basis.calibration},
        explain,
        ErrorRate(*basis.record.misleading_near(log10_lr), basis.problems) if log10_lr else None,
        float(unbounded),
    )


def shared_out(
    log_odds: Callable[..., np.ndarray],
    background: np.ndarray,
    titles: Sequence[str],
    weights: np.ndarray,
    values: np.ndarray,
) -> dict[str, float]:
    """The mean log10 LR of some pairs in parts: the background's, and one for each family of `values`.

    `log_odds` takes the `background` and the fused `score`. Its constant is shared out by `weights`.
    """
    score = values @ weights
    whole, rest = (log_odds(background=own, score=score) for own in (background, 0 * background))
    slope = 10 * (log_odds(background=0 * background, score=score + 0.1) - rest)
    parts = weights * (rest[:, None] + slope[:, None] * (values - score[:, None]))
    return by_family(
        [BACKGROUND_TITLE, *titles], np.append((whole - rest).mean(), parts.mean(axis=0)) / np.log(10)
    )


def profiles_of(case: Case, background: Background) -> Profiles:
    """Of the known texts, then of the questioned one."""
    return background.profiles(case.cutter.samples(case.sides))


def without_reference(case: Case, choice: FeatureChoice, profiles: Profiles) -> Weighing:
    inputs, collection, contrasts = pair_inputs(case, choice, profiles)
    log_odds, background = partial(_log_odds, inputs), Background(choice)
    ceiling = float(background.ceilings(profiles).mean())
    titles = [family.title for family in collection.sources]

    def alone(passages: list[list[Span]]) -> np.ndarray:
        pairs = np.column_stack([np.zeros(len(passages), int), np.arange(len(passages))])
        return background.log_odds(
            profiles, background.profiles(case.cutter.samples(passages)), pairs
        ) / np.log(10)

    parts = shared_out(log_odds, inputs["background"], titles, collection.weights, contrasts[None])
    record, problems = built_in_record("pair", inputs)
    bounds = BUILT_IN_BOUNDS[0], min(BUILT_IN_BOUNDS[1], round(float(ceiling / np.log(10)), 2))
    return Weighing(
        parts,
        Basis("built-in", problems, record, bounds),
        alone,
        [_COLLEAGUES] * (bounds[1] < 1),
        collection.left_out,
    )


def pair_inputs(
    case: Case, choice: FeatureChoice, profiles: Profiles
) -> tuple[dict[str, np.ndarray], Collection, np.ndarray]:
    """The inputs of the calibration, and the collection of chunks with each of its scores' contrast."""
    with parallel.threads_if(False):  # The chunks are few and short, however long the texts.
        found = ChunkContrasts(case.cutter, (case.known, [case.questioned]), _CHUNKS, choice.families())
    inputs = {
        "background": Background(choice).log_odds(profiles, profiles, np.array([[0, 1]]))[0],
        "score": found.fused()[0, 1],
        "known_shortness": shortness(case.known_words),
        "questioned_shortness": shortness(case.questioned_words),
        "chunk_shortness": found.shortness,
        "several_known": len({chunk[0][0] for chunk in found.chunks[0]}) > 1,
    }
    columns = {name: np.array([value], float) for name, value in inputs.items()}
    return columns, found.collection, found.contrasts[0, 1]


def _log_odds(inputs: dict[str, np.ndarray], **changed: np.ndarray) -> np.ndarray:
    return built_in("pair").log_odds(inputs | changed)
