"""What can be asked. Each class is a request's body, a form in the workbench, and one call of the API."""

from stylome.web.analyses.base import Analysis
from stylome.web.analyses.classics import Components, Contrast, Impostors, Rolling, Unmask
from stylome.web.analyses.corpora import Compare, Describe, Evaluate, Features, Survey
from stylome.web.analyses.records import Record, Rerun
from stylome.web.analyses.suspects import Attribute, Claims, Demo, Verify
from stylome.web.analyses.upkeep import Add, Check, Repair
from stylome.web.analyses.writers import Changes, Cluster, Estimate, Links, Profile

GROUPS: dict[str, dict[str, type[Analysis]]] = {
    "Who wrote it": {
        "attribute": Attribute,
        "verify": Verify,
        "claims": Claims,
        "cluster": Cluster,
        "changes": Changes,
        "links": Links,
    },
    "Texts and their writers": {
        "estimate": Estimate,
        "profile": Profile,
        "describe": Describe,
        "compare": Compare,
        "evaluate": Evaluate,
        "features": Features,
        "corpus": Survey,
    },
    "Classic methods": {
        "rolling": Rolling,
        "pca": Components,
        "contrast": Contrast,
        "impostors": Impostors,
        "unmask": Unmask,
    },
}
MENU = {name: analysis for group in GROUPS.values() for name, analysis in group.items()}
ANALYSES: dict[str, type[Analysis]] = {**MENU, "add": Add, "check": Check, "repair": Repair, "demo": Demo}
# These two work on files, so they have routes of their own.
JOBS: dict[str, type[Analysis]] = {**ANALYSES, "record": Record, "rerun": Rerun}
