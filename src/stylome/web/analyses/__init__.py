"""What can be asked. Each class is a request's body, a form in the workbench, and one call of the API."""

from stylome.web.analyses.base import Analysis
from stylome.web.analyses.corpora import Compare, Describe, Evaluate, Features, Survey
from stylome.web.analyses.suspects import Add, Attribute, Demo, Verify
from stylome.web.analyses.writers import Changes, Cluster, Links, Profile

MENU: dict[str, type[Analysis]] = {
    "attribute": Attribute,
    "verify": Verify,
    "cluster": Cluster,
    "changes": Changes,
    "links": Links,
    "profile": Profile,
    "describe": Describe,
    "compare": Compare,
    "evaluate": Evaluate,
    "features": Features,
    "corpus": Survey,
}
ANALYSES = MENU | {"add": Add, "demo": Demo}
