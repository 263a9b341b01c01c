"""The article of a page that stands alone. trafilatura chooses it; its text is then taken from the page.

trafilatura's own text will not do for stylometry, since it evens out the writer's spaces.
"""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import cache

from lxml.html import HtmlElement

from stylome.ingest.dates import iso_date
from stylome.ingest.document import Document
from stylome.ingest.html import is_unseen
from stylome.ingest.pages import cues
from stylome.ingest.pages.bylines import author_of
from stylome.ingest.pages.lines import HEADINGS, Line, marks, word_count
from stylome.ingest.pages.tree import Tree

with warnings.catch_warnings(action="ignore"):  # About proxies for its downloads, which are not used.
    import trafilatura

_WORD = re.compile(r"\w+")
_LONG_LINE, _LEAST_SHARE = 6, 0.7
_NEAR, _HEAD = 3, 15


def article(page: Tree) -> Document:
    comments = _comments(page)
    lines = [line for line in page.lines if line not in comments]
    stated = trafilatura.extract_metadata(deepcopy(page.root), extensive=False)
    extracted = "" if _is_bare(page) else _extracted(page, comments)
    chosen = _aligned(lines, extracted) if extracted else lines
    kept = _without_furniture(chosen) or _without_furniture(lines) or lines
    headline = _headline(lines, kept, stated.title or "")
    author, byline = author_of(page, lines, kept, headline, stated)
    own = {*kept, *_head(lines, kept, headline)} - ({byline} if len(kept) > 1 else set())
    # trafilatura gives the day alone.
    moment = iso_date(page.root.xpath("string(//meta[@property='article:published_time']/@content)"))
    _reveal(own)
    document = page.document(page.root, own)
    document.note_removal("boilerplate", " ".join(line.text for line in lines if line not in own))
    document.note_removal("readers' comments", " ".join(line.text for line in comments))
    document.author = author
    document.columns |= {"title": stated.title, "date": moment or stated.date}
    if len(extracted) > 2 * sum(len(line.text) for line in chosen) + 500:
        document.text = extracted.replace("\n", "\n\n")
        document.doubt = "its article is in a script, so it was read without the writer's own spacing."
    elif word_count(document.text) < sum(line.words for line in lines if line.is_sentence) / 5:
        document.doubt = "most of the page's prose was left out as not its article. Check what was kept."
    return document


def _comments(page: Tree) -> set[Line]:
    """Those marked so, and all that follows "3 comments" below prose. "Discussion" may head a section."""
    found, prose = set(), 0
    for line in page.lines:
        if line.in_comments:
            found.add(line)
        elif (
            prose > 1
            and line.block.tag in HEADINGS
            and line.heads_comments
            and "disc" not in line.text.lower()
        ):
            return found | set(page.lines[line.number :])
        else:
            prose += line.is_prose and line.is_sentence
    # A wrapper of the whole page may be classed `comments`.
    return found if any(line.is_sentence and line not in found for line in page.lines) else set()


def _is_bare(page: Tree) -> bool:
    """A document saved as HTML, such as a poem or an essay, has no site around it to be told from."""
    has_menus = page.root.xpath("boolean(//nav | //aside | //form | //script[@src] | //article | //main)")
    return not has_menus and all(line.words for line in page.lines if line.shown[0].link is not None)


def _extracted(page: Tree, comments: set[Line]) -> str:
    root = deepcopy(page.root)
    blocks = {line.block for line in comments}
    for original, copy in list(zip(page.root.iter(), root.iter(), strict=True)):
        if original in blocks and comments.issuperset(page.lines_in(original)):
            copy.clear(keep_tail=True)
    return trafilatura.extract(root, include_comments=False) or ""


def _aligned(lines: list[Line], extracted: str) -> list[Line]:
    """The lines that the extracted text holds. A short one may be a menu's, so its place counts too."""
    whole = Counter("".join(_words(part)) for part in re.split(r"[\n|]", extracted))
    trigrams = set(_trigrams(_words(extracted)))
    long, short = [], []
    for line in lines:
        words = _words(line.text)
        if len(words) < _LONG_LINE and not line.is_prose:
            short.append((line, "".join(words)))
        elif "".join(words) in whole:
            whole["".join(words)] -= 1
            long += [line] * (whole["".join(words)] >= 0)
        elif sum(trigram in trigrams for trigram in _trigrams(words)) > _LEAST_SHARE * max(len(words) - 2, 0):
            long.append(line)
    if not long:
        return [line for line, letters in short if letters and letters in whole]
    blocks, kept = {line.block for line in long}, set(long)
    parents = {block.getparent() for block in blocks}
    for line, letters in short:
        is_amid = long[0].number < line.number < long[-1].number
        is_near = long[0].number - _NEAR <= line.number <= long[-1].number + _NEAR
        is_beside = line.block.getparent() in parents
        is_placed = is_amid or (letters and (is_near or is_beside))
        # trafilatura passes over some short paragraphs and lists between two that it takes.
        holder = line.block.getparent() if line.block.tag == "li" else line.block
        is_between = (
            is_amid
            and holder.tag in ("p", "ul", "ol")
            and not holder.attrib
            and holder.getparent() in parents
        )
        if (
            (is_placed and letters in whole)
            or is_between
            or (is_near and line.words and line.block in blocks)
        ):
            kept.add(line)
    return [line for line in lines if line in kept]


def _without_furniture(lines: list[Line]) -> list[Line]:
    """Less links to elsewhere and what the page itself calls a caption, a menu and so on.

    A wrapper may be classed `has-sidebar`, so an element that holds much of the text stays.
    """
    words = _words_within(lines)
    most = max(words.values(), default=0) / 3

    @cache
    def is_furniture(element: HtmlElement) -> bool:
        if element.tag in ("nav", "aside", "footer"):
            return True
        is_marked = words[element] < most and bool(cues.FURNITURE_MARK.search(marks(element)))
        return is_marked or (element.getparent() is not None and is_furniture(element.getparent()))

    return [
        line
        for line in lines
        if not is_furniture(line.block)
        and (line.block.tag in HEADINGS or line.is_prose or 3 * line.words >= len(_words(line.text)))
    ]


def _words_within(lines: Iterable[Line]) -> Counter[HtmlElement]:
    words: Counter[HtmlElement] = Counter()
    for line in lines:
        words.update(dict.fromkeys((line.block, *line.block.iterancestors()), line.words))
    return words


def _reveal(lines: set[Line]) -> None:
    """Pages hide an article, or its later slides, until a script shows them."""
    words = _words_within(lines)
    hidden = [element for element in words if is_unseen(element)]
    if 2 * sum(words[element] for element in hidden) > max(words.values(), default=0):
        for element in hidden:
            element.attrib.clear()


def _headline(lines: list[Line], kept: list[Line], title: str) -> Line | None:
    """The heading that shows the page's title, at or above the article's first sentence."""
    opening = next((line.number for line in kept if line.is_sentence), len(lines))
    above = (line for line in reversed(lines) if line.number <= opening and line.block.tag in HEADINGS)
    return next((line for line in above if _words(line.text) == _words(title)), None)


def _head(lines: list[Line], kept: list[Line], headline: Line | None) -> Iterator[Line]:
    """The headline and the lead below it, which often stand apart from the article's element."""
    if headline:
        yield headline
        for line in lines:
            is_between = headline.number < line.number < min(kept[0].number + _NEAR, headline.number + _HEAD)
            if (
                is_between
                and line.is_prose
                and cues.LEAD_MARK.search(marks(line.block) + marks(line.block.getparent()))
            ):
                yield line


def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).replace("\xad", ""))


def _trigrams(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(words, words[1:], words[2:], strict=False)
