"""The published UDPipe models, and those installed on this machine."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from stylome.errors import StylomeError
from stylome.folders import data_folder

GITHUB = "https://raw.githubusercontent.com"

_FULL = "jwijffels/udpipe.models.ud.2.5/17d6bbfb7f138f9ba2cf04692f15d892becf0246/inst/udpipe-ud-2.5-191206"
_FULL_MODELS = """
af afrikaans-afribooms  ar arabic-padt  be belarusian-hse  bg bulgarian-btb  ca catalan-ancora  cs czech-pdt
da danish-ddt  de german-gsd  el greek-gdt  en english-ewt  es spanish-ancora  et estonian-edt  eu basque-bdt
fa persian-seraji  fi finnish-tdt  fr french-gsd  ga irish-idt  gl galician-treegal  grc ancient_greek-proiel
he hebrew-htb  hi hindi-hdtb  hr croatian-set  hu hungarian-szeged  hy armenian-armtdp  id indonesian-gsd
it italian-isdt  ja japanese-gsd  ko korean-kaist  la latin-proiel  lt lithuanian-alksnis  lv latvian-lvtb
mr marathi-ufal  mt maltese-mudt  nl dutch-alpino  nn norwegian-nynorsk  no norwegian-bokmaal  pl polish-pdb
pt portuguese-bosque  ro romanian-rrt  ru russian-syntagrus  sk slovak-snk  sl slovenian-ssj  sr serbian-set
sv swedish-talbanken  ta tamil-ttb  te telugu-mtg  tr turkish-imst  uk ukrainian-iu  ug uyghur-udt
ur urdu-udtb  vi vietnamese-vtb  wo wolof-wtb  zh chinese-gsdsimp
"""
_FREE = "bnosac/udpipe.models.ud/1fe8235746b37af642c906c2fb6080cf65013306/models"
_FREE_MODELS = {
    "CC BY-SA 4.0": """
        af afrikaans  cs czech-cac  en english  fa persian  fi finnish  hr croatian  nl dutch
        no norwegian-bokmaal  pt portuguese  ro romanian  sk slovak  sr serbian  sv swedish""",
    "CC BY-SA 3.0": "ga irish",
    "GPL-3.0": "es spanish-ancora  pl polish",
    "LGPL-LR": "fr french-sequoia",
}


@dataclass(frozen=True)
class Published:
    name: str
    licence: str
    path: str  # Below GITHUB, or below a mirror of it.


def published(commercial: bool = False) -> dict[str, Published]:
    """By language: the more accurate models, or those whose licence allows commercial use."""
    if commercial:
        return {
            language: Published(name, licence, f"{_FREE}/{name}-ud-2.1-20180111.udpipe")
            for licence, models in _FREE_MODELS.items()
            for language, name in re.findall(r"(\S+) (\S+)", models)
        }
    return {
        language: Published(name, "CC BY-NC-SA 4.0", f"{_FULL}/{name}-ud-2.5-191206.udpipe")
        for language, name in re.findall(r"(\S+) (\S+)", _FULL_MODELS)
    }


def language_of_model(language: str) -> str:
    """A region, as in pt-BR, makes no difference to the model."""
    return re.split("[-_]", language.strip().lower())[0]


def place_of(language: str) -> Path:
    return data_folder() / "taggers" / f"{language_of_model(language)}.udpipe"


def tagger_file(tagger: str | os.PathLike[str]) -> Path:
    """The file that `--tagger` means: itself, or the installed model of that language."""
    if os.path.isfile(tagger):  # noqa: PTH113 - Path.is_file raises for an overlong name.
        return Path(tagger).resolve()
    language = language_of_model(os.fspath(tagger))
    if language not in published():
        raise StylomeError(
            f"The tagger {tagger} is neither a file nor a language with a model. "
            "Give a .udpipe file, or see `stylome models`."
        )
    if not place_of(language).is_file():
        raise StylomeError(f"No tagger is installed for {language}. Run `stylome models install {language}`.")
    return place_of(language)
