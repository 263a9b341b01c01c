"""Which column of a table holds what."""

import re
from collections.abc import Sequence

from stylome.errors import StylomeError
from stylome.ingest.document import FORMATTING
from stylome.ingest.options import Options

# Headers as `_plain` spells them. Within a role the groups are in order of preference; two headers of one
# group are a doubt that only the user can settle.
_HEADERS = {
    "text": (
        "text texto texte",
        "fulltext bodytext posttext messagetext commenttext tweettext reviewtext essaytext messagebody",
        "content body message post comment tweet review essay selftext obsah příspěvek zpráva komentář "
        "conteudo conteúdo mensagem comentário redação",
    ),
    "author": (
        "author autor auteur autora autorka",
        "authorname writer username userscreenname screenname user account sender speaker from handle "
        "authors jménoautora odesílatel uživatel nomedoautor remetente usuário",
        "authorid userid accountid",
    ),
    "id": ("id", "docid documentid textid postid messageid tweetid"),
    "date": (
        "date datum",
        "datetime timestamp createdat createdutc created published publishedat dateposted postdate",
        "data",
        "year",
    ),
    "title": ("title titul titulo título název", "subject headline"),
    "language": ("language lang jazyk idioma",),
    "file": ("file filename path filepath soubor arquivo",),
}
_KEPT_NAMES = frozenset({"work", "group", "problem", "split", "source", *FORMATTING})
_NOT_LETTERS = re.compile(r"[\W_]+")


def _plain(header: str) -> str:
    return _NOT_LETTERS.sub("", header).casefold()


def names_a_column(cell: str, options: Options) -> bool:
    """Whether a cell reads as the header of a column that Stylome looks for."""
    given = (options.text_column, options.author_column, options.id_column, options.date_column)
    known = {name for groups in _HEADERS.values() for group in groups for name in group.split()}
    return len(cell) < 100 and _plain(cell) in known | {_plain(name) for name in given if name}


def column_names(headers: Sequence[str], options: Options) -> list[str]:
    """What each column is called in the corpus: the name of its role, or else its own."""
    names = [_plain(header) if _plain(header) in _KEPT_NAMES else header.strip() for header in headers]
    roles: dict[int, str] = {}
    for role in _HEADERS:
        if given := getattr(options, f"{role}_column", None):
            found = [at for at, header in enumerate(headers) if header.strip() == given.strip()]
            found = found or [at for at, header in enumerate(headers) if _plain(header) == _plain(given)]
            if found:
                roles[found[0]] = role
            elif role == "text" or not options.questioned:
                raise no_column(repr(given), role, headers)
    for role in _HEADERS:
        if role not in roles.values() and (at := _recognised(role, headers, roles, options)) is not None:
            roles[at] = role
    taken = set(_HEADERS)
    for at, name in enumerate(names):
        name = name or f"column {at + 1}"
        while name in taken:
            name += "_"
        names[at] = roles.get(at, name)
        taken.add(names[at])
    return names


def _recognised(role: str, headers: Sequence[str], used: dict[int, str], options: Options) -> int | None:
    for group in _HEADERS[role]:
        found = [
            at for at, header in enumerate(headers) if at not in used and _plain(header) in group.split()
        ]
        if len(found) > 1 and (role == "text" or (role == "author" and not options.questioned)):
            rivals = " or ".join(repr(headers[at]) for at in found)
            raise StylomeError(f"the {role} could be in the column {rivals}. Name one with --{role}-column.")
        if found:
            return found[0]
    return None


def no_column(wanted: str, role: str, headers: Sequence[str]) -> StylomeError:
    shown = ", ".join(header[:30] for header in headers[:20])
    return StylomeError(f"it has no column {wanted}. Name one of these with --{role}-column: {shown}.")
