"""Reading pages through a template: the articles, and why each other page is not one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from stylome.corpus import Notice
from stylome.ingest.crawl.addresses import first_page, identity, named_as_listing
from stylome.ingest.crawl.frame import Frame, body_of
from stylome.ingest.crawl.page import Page
from stylome.ingest.crawl.template import Layout, Template
from stylome.ingest.document import FORMATTING, Document
from stylome.ingest.pages import cues
from stylome.ingest.pages.lines import Line
from stylome.ingest.pages.values import NAME_OR_AFFILIATION

_OPENING = 50
_ELLIPSIS = 20


@dataclass(eq=False)
class _Found:
    document: Document
    is_whole: bool
    """Whether it has the fields that the layout needs. The later pages of an article may not."""
    is_thread: bool
    standing: tuple[bool, ...]
    """Of the pages that show one text, the highest is its home."""


def any_number(text: str) -> str:
    return re.sub(r"\d+", "#", text)


def frame_of(page: Page, layout: Layout) -> Frame | None:
    body = body_of(page, layout.text) if re.search(layout.address, page.url) else None
    return None if body is None else Frame(page, body, layout)


def read_articles(pages: Iterable[Page], template: Template) -> tuple[list[Document], list[Notice]]:
    found: dict[str, _Found] = {}
    reasons: dict[str, str] = {}
    for page in pages:
        outcome = _read(page, template)
        if isinstance(outcome, str):
            reasons[page.url] = outcome
        else:
            found[identity(page.url)] = outcome
    for leave_out in (_later_pages, _incomplete, _repeats):
        for url, reason in list(leave_out(found)):
            reasons[url] = reason
            del found[identity(url)]
    _drop_affiliations([item.document for item in found.values()])
    notices = [Notice("not an article", url, f"Left out {url}: {reason}.") for url, reason in reasons.items()]
    return [found[key].document for key in sorted(found)], notices


def _read(page: Page, template: Template) -> _Found | str:
    reason = "the template finds no text on it"
    for layout in template.layouts:
        if not (frame := frame_of(page, layout)):
            continue
        values = {name: frame.read(name, place)[0] for name, place in layout.places.items()}
        is_titled = page.is_titled(values.get("title") or "")
        if "title" in values and not values["title"]:
            reason = "the template finds no title on it"
        elif not layout.address and _is_listing(frame, is_titled):
            reason = "it lists other pages"
        else:
            is_whole = not layout.needs or any(values[name] for name in layout.needs)
            is_thread = bool(frame.later_entries)
            document = _text(frame)
            document.id, document.author = page.url, values.pop("author", None)
            document.columns |= {**values, "source": page.url}
            standing = (is_titled, not is_thread, not first_page(page.url), "?" not in page.url)
            return _Found(document, is_whole, is_thread, standing)
    return reason


def _is_listing(frame: Frame, is_titled: bool) -> bool:
    page, title = frame.page, frame.title_line
    if named_as_listing(page.url) or frame.is_teaser:
        return True
    tail = frame.inside[-1:] + page.lines[frame.inside[-1].number + 1 :][:1]
    if not is_titled and any(_reads_on(line) for line in tail):
        return True
    if not (title and frame.later_entries):
        return False
    # Replies have no titles, or repeat the thread's.
    titles = [page.lines_in(element) for element in page.select(frame.layout.places["title"].select)]
    return any(
        lines[0].number > title.number and title.text not in lines[0].text for lines in titles if lines
    )


def _reads_on(line: Line) -> bool:
    return any(
        piece.link is not None and cues.READ_MORE.match(cues.plain(piece.text)) for piece in line.shown
    )


def own_lines(frame: Frame) -> list[Line]:
    """The lines in the text's element that are neither a field, a comment nor the theme's."""
    page, layout = frame.page, frame.layout
    fields = [line for name, place in layout.places.items() for line in frame.read(name, place)[1]]
    fields += [frame.title_line] if frame.title_line else []
    start = max((line.number for line in fields if line.number <= frame.opening.number), default=-1)
    end = min((line.number for line in fields if line.number > frame.opening.number), default=len(page.lines))
    skipped = {line for skip in layout.skip for node in page.select(skip) for line in page.lines_in(node)}
    return [
        line
        for line in frame.inside
        if start < line.number < end
        and not (line in frame.foreign or line in skipped or any_number(line.text) in layout.skip_lines)
        and (line.number in frame.core or (line.words and not cues.TAGS.match(cues.plain(line.text))))
    ]


def _text(frame: Frame) -> Document:
    page, kept = frame.page, set(own_lines(frame))
    comments = " ".join(line.text for line in page.lines_in(frame.body) if line in frame.foreign)
    skipped = [node for skip in frame.layout.skip for node in page.select(skip)]
    document = page.document(frame.body, kept, skipped)
    document.note_removal("readers' comments", comments)
    return document


def _drop_affiliations(documents: list[Document]) -> None:
    """A byline such as "Ann Lee, New York" looks like two names. Co-authors sign first too, or are rare."""
    bylines = [
        (document, document.author.split(NAME_OR_AFFILIATION)) for document in documents if document.author
    ]
    signers = {name for _, names in bylines for name in names[0].split(" & ")}
    are_usual = 2 * sum(len(names) > 1 for _, names in bylines) > len(bylines)
    for document, (first, *others) in bylines:
        document.author = " & ".join([first, *(name for name in others if name in signers or not are_usual)])


def _later_pages(found: dict[str, _Found]) -> Iterable[tuple[str, str]]:
    """Join the pages of one article. Those of a thread hold only replies."""
    numbered = [(place, later) for later in found.values() if (place := first_page(later.document.id))]
    for (key, _), later in sorted(numbered, key=lambda pair: pair[0]):
        first = found.get(key)
        if first and _continues(first, later.document):
            start, rest = first.document, later.document
            if not first.is_thread and rest.text not in start.text:
                start.text += f"\n\n{rest.text}"
                start.columns |= {name: start.columns[name] + rest.columns[name] for name in FORMATTING}
            yield rest.id, f"it is a further page of {start.id}"


def _continues(first: _Found, later: Document) -> bool:
    start = first.document
    title, later_title = start.columns.get("title") or "", later.columns.get("title") or ""
    if not title or title not in later_title:
        return False
    if first.is_thread and not re.search(r"[_-]\d+(/|\.html?)?$", later.id):
        return True
    return later.author in (None, start.author) and later.columns.get("date") in (
        None,
        start.columns.get("date"),
    )


def _incomplete(found: dict[str, _Found]) -> Iterable[tuple[str, str]]:
    reason = "it lacks the date or byline that the site's articles have"
    return ((item.document.id, reason) for item in found.values() if not item.is_whole)


def _repeats(found: dict[str, _Found]) -> Iterable[tuple[str, str]]:
    """Pages that show the start or the whole of an article which has its own page."""
    groups = defaultdict(list)
    for item in found.values():
        groups[item.document.text[:_OPENING]].append(item)
    for group in groups.values():
        home, *others = sorted(group, key=lambda item: (item.standing, len(item.document.text)), reverse=True)
        for other in others:
            shorter, longer = sorted((home.document.text, other.document.text), key=len)
            if len(shorter) > _OPENING and longer.startswith(shorter[:-_ELLIPSIS]):
                yield other.document.id, f"it repeats {home.document.id}"
