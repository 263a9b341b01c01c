"""A result as a report: one file that needs nothing else, or a frame in a notebook."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module, resources

from markupsafe import Markup

from stylome.report.templating import TEMPLATES
from stylome.results import Result

# By the name of a result's class, so that drawing one kind does not import the tasks of all the others.
_PAGES = {
    "Addition": ("Library", "summary"),
    "Answer": ("Attribution", "attribution"),
    "Answers": ("Attribution", "attribution"),
    "BuiltInProfiles": ("Profile", "summary"),
    "Checkup": ("Library", "summary"),
    "Recording": ("Case record", "summary"),
    "Changes": ("Changes of writer", "changes"),
    "Clustering": ("Clustering", "clustering"),
    "Comparison": ("Comparison", "comparison"),
    "Components": ("Principal components", "pca"),
    "Contrast": ("Contrast", "contrast"),
    "Description": ("Description", "description"),
    "Evaluation": ("Evaluation", "evaluation"),
    "Impostors": ("General Impostors", "impostors"),
    "Links": ("Linked accounts", "links"),
    "Listing": ("Library", "summary"),
    "Measurements": ("Features", "summary"),
    "Profiles": ("Profile", "profile"),
    "Removal": ("Library", "summary"),
    "Rolling": ("Rolling attribution", "rolling"),
    "Survey": ("Corpus", "summary"),
    "Unmasking": ("Unmasking", "unmasking"),
    "Validation": ("Profile", "profile"),
    "Verdict": ("Verification", "verification"),
    "Verdicts": ("Verification", "verification"),
    "VerificationScores": ("Evaluation", "verification_scores"),
}


@dataclass(frozen=True)
class Report:
    """`body` is what the workbench shows too."""

    title: str
    body: Markup

    @property
    def answer(self) -> str:
        """The opening sentence."""
        return Markup(self.body.partition(Markup("<h1>"))[2].partition(Markup("</h1>"))[0]).striptags()

    @classmethod
    def of(cls, result: Result, notes: Sequence[str] = ()) -> "Report":
        """`notes` are what was said on the way, such as which files were skipped."""
        own = [kind.__name__ for kind in type(result).__mro__ if kind.__module__.startswith("stylome.")]
        title, page = next(filter(None, map(_PAGES.get, own)), (type(result).__name__, "summary"))
        context = import_module(f"stylome.report.pages.{page}").context(result)
        made = datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
        body = TEMPLATES.get_template(f"{page}.html").render(context, title=title, made=made, said=notes)
        return cls(title, Markup(body))

    def document(self) -> str:
        style, script = _asset("stylome.css"), _asset("saving.js")
        policy = (
            f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
            "img-src data:; base-uri 'none'; form-action 'none'"
        )
        return TEMPLATES.get_template("document.html").render(
            report=self, style=style, script=script, policy=policy
        )


def render(result: Result) -> str:
    return Report.of(result).document()


def embed(result: Result) -> str:
    """In a frame of its own, where neither the notebook's styles nor its data can reach it."""
    frame = Markup(
        '<iframe title="Stylome report" sandbox="allow-scripts allow-downloads" srcdoc="{}" '
        'style="width: 100%; height: 44rem; border: 1px solid #dfdbd0; resize: vertical"></iframe>'
    )
    # A frame like this one would look for "#..." in the notebook's own address.
    return str(frame.format(render(result).replace('<a href="#', '<a href="about:srcdoc#')))


def _asset(name: str) -> Markup:
    return Markup(resources.files("stylome.report").joinpath("static", name).read_text(encoding="utf-8"))


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
