"""What the reports on attribution, verification and links share. Their reader may never see a terminal."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from stylome.engine.evidence import Evidence
from stylome.ingest.notices import abridged
from stylome.report import highlight
from stylome.report.charts import bars
from stylome.report.charts.bars import Bar
from stylome.report.charts.drawing import BLUE, ORANGE, Chart
from stylome.results import Table
from stylome.tasks.materials import Materials

MOST_CASES = 12
_FAMILIES, _NOTICES = 10, 200
_LANGUAGES = dict(
    pair.split(":")
    for pair in """
af:Afrikaans ar:Arabic az:Azerbaijani be:Belarusian bg:Bulgarian bn:Bengali bs:Bosnian ca:Catalan cs:Czech
cy:Welsh da:Danish de:German el:Greek en:English eo:Esperanto es:Spanish et:Estonian eu:Basque fa:Persian
fi:Finnish fr:French ga:Irish gl:Galician gu:Gujarati he:Hebrew hi:Hindi hr:Croatian hu:Hungarian hy:Armenian
id:Indonesian is:Icelandic it:Italian ja:Japanese ka:Georgian kk:Kazakh ko:Korean la:Latin lt:Lithuanian
lv:Latvian mk:Macedonian mr:Marathi ms:Malay mt:Maltese nb:Norwegian ne:Nepali nl:Dutch nn:Nynorsk
no:Norwegian pa:Punjabi pl:Polish pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovenian sq:Albanian
sr:Serbian sv:Swedish sw:Swahili ta:Tamil te:Telugu th:Thai tl:Tagalog tr:Turkish uk:Ukrainian ur:Urdu
vi:Vietnamese zh:Chinese
""".split()
)
_CODE = re.compile(r"(?<=language \()[a-z]{2,3}(?=\))")
_CODE_IN_DIFFERENCE = re.compile(r"(?<= in )[a-z]{2,3}(?=[,.])")
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z])")
_ADVICE = re.compile(r"(?:^| )--[a-z]|`|^(?:Give|Install|Name the) ")
# Hashes stand with the materials.
_UNSHOWN = frozenset({"known_sha256", "file_sha256"})


def plain(message: str) -> str:
    """With languages by name, and without the sentences that tell an operator what to type."""
    code = _CODE_IN_DIFFERENCE if "The languages differ" in message else _CODE
    message = code.sub(lambda found: _language(found[0]), message)
    return " ".join(one for one in _SENTENCE_END.split(message) if not _ADVICE.search(one))


def plain_table(table: Table) -> Table:
    """Its first columns hold names, which stay as they are."""
    at = next(at for at, name in enumerate(table.columns) if name in ("Why", "Conclusion"))
    return replace(table, rows=[(*row[:at], plain(row[at]), *row[at + 1 :]) for row in table.rows])


def plain_settings(settings: dict[str, Any]) -> dict[str, Any]:
    shown = {
        "suspect" if name == "author" else name: own for name, own in settings.items() if name not in _UNSHOWN
    }
    for name in shown.keys() & {"language", "tagger", "encoder"}:
        own = str(shown[name] or "")
        shown[name] = _language(own) if re.fullmatch("[a-z]{2,3}(_[A-Z]{2})?", own) else PurePath(own).name
    return shown


def provenance(settings: dict[str, Any], materials: Materials | None, shown: Sequence[Any]) -> dict[str, Any]:
    """The `settings`, `files` and `notices` of a page that gives the evidence of the results `shown`."""
    left_out = {
        name: plain(why) or "They need a tagger or a named language."
        for one in shown
        if one.evidence
        for name, why in one.evidence.left_out.items()
    }
    notices = abridged(materials.notices(), _NOTICES, "they are not listed") if materials else ()
    return {
        "settings": plain_settings(settings)
        | {"library": materials and materials.library, "left_out": left_out},
        "files": materials and materials.table(),
        "notices": list(filter(None, map(plain, notices))),
    }


def marked(
    text: str, evidence: Evidence, shades: Iterable[highlight.Mark], characters: int
) -> highlight.Highlighted:
    marks = [
        *shades,
        *highlight.underlined(evidence.habits),
        *((*place, "unweighed") for place in evidence.shared),
    ]
    return highlight.highlighted(text, marks, characters)


def family_chart(families: dict[str, float], caption: str, unit: str, form: str = "+.2f") -> Chart | None:
    rows = [
        Bar(family, weight, format(weight, form), BLUE if weight > 0 else ORANGE)
        for family, weight in sorted(families.items(), key=lambda item: -abs(item[1]))[:_FAMILIES]
        if float(format(weight, form))
    ]
    return bars.weights("evidence", caption, sorted(rows, key=lambda bar: -bar.value), unit) if rows else None


def share_chart(families: dict[str, float], caption: str) -> Chart | None:
    total = sum(map(abs, families.values())) or 1
    shares = {family: 100 * weight / total for family, weight in families.items()}
    return family_chart(shares, caption, "Share of the weight, in per cent", "+.0f")


def _language(code: str) -> str:
    return _LANGUAGES.get(code.partition("_")[0], "a rarer language")
