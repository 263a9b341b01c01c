"""Working out a site's template from a sample of its pages."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from stylome.ingest.crawl.articles import any_number, frame_of, own_lines
from stylome.ingest.crawl.bodies import main_blocks, text_selector
from stylome.ingest.crawl.fields import best_place
from stylome.ingest.crawl.frame import Frame
from stylome.ingest.crawl.page import Page
from stylome.ingest.crawl.proposals import UNMARKED
from stylome.ingest.crawl.selectors import step
from stylome.ingest.crawl.template import Layout, Template
from stylome.ingest.pages import cues
from stylome.ingest.pages.dates import order_shown
from stylome.ingest.pages.lines import BLOCKS, PROSE_TAGS
from stylome.progress import note

_MOST_LAYOUTS = 4
_LEAST_PAGES = 3
_TRIAL_PAGES = 32


def detect(pages: Iterable[Page]) -> Template:
    mains = main_blocks(pages)
    vocabulary = {word for page in mains for line in page.lines for word in re.findall(r"\w+", line.text)}
    layouts: list[Layout] = []
    for _ in range(_MOST_LAYOUTS):
        if not mains:
            break
        selector, agreeing = text_selector(mains)
        if not agreeing or (any(layout.needs for layout in layouts) and len(agreeing) < _LEAST_PAGES):
            break
        layout = _layout(selector, {page: mains[page] for page in agreeing}, vocabulary)
        # A further layout without dates or bylines is that of the site's other pages.
        if not layouts or layout.needs:
            layouts.append(layout)
        mains = {
            page: main for page, main in mains.items() if page not in agreeing and not frame_of(page, layout)
        }
    return Template([layout for layout in layouts if layout.needs] or layouts)


def _layout(selector: str, bodies: dict[Page, HtmlElement], vocabulary: set[str]) -> Layout:
    layout = Layout(selector)
    sample = list(bodies)[:: -(-len(bodies) // _TRIAL_PAGES)]

    def framed(pages: Sequence[Page]) -> list[Frame]:
        return [Frame(page, bodies[page], layout) for page in pages]

    if title := best_place("title", framed(sample), vocabulary):
        layout.places["title"] = title.place
    sample = [frame.page for frame in framed(sample) if not frame.is_teaser] or sample
    layout.comments_inside = _has_comments_inside(framed(sample))
    layout.byline_below = layout.comments_inside and _has_byline_below(framed(sample))
    frames = framed(sample)
    if date := best_place("date", frames, vocabulary):
        layout.places["date"] = date.place
        layout.needs.append("date")
        layout.month_first = _is_month_first(framed(list(bodies)))
        frames = [frame for frame in frames if frame.read("date", date.place)[0]]
    _add_labelled_fields(layout, frames, vocabulary)
    layout.skip = _furniture(frames)
    layout.skip_lines = _steady_lines(frames)
    return layout


def _add_labelled_fields(layout: Layout, frames: list[Frame], vocabulary: set[str]) -> None:
    trials = {name: trial for name in cues.LABELS if (trial := best_place(name, frames, vocabulary))}
    author = trials.get("author")
    if author and author.cue == UNMARKED:
        if any(trial.values == author.values for trial in trials.values() if trial is not author):
            del trials["author"]
        else:
            note(f"Nothing on the pages labels the author: check that {author.values[0]!r} is a name.")
    layout.places |= {name: trial.place for name, trial in trials.items()}
    if author and "author" in trials and author.variety > 1 and "date" not in layout.places:
        layout.needs.append("author")


def _has_comments_inside(frames: list[Frame]) -> bool:
    return sum(map(_shows_comments, frames)) > 0.15 * len(frames)


def _shows_comments(frame: Frame) -> bool:
    """An article itself may have a section called Discussion, or a diary's dates."""
    start, is_shared = frame.first_comment, frame.title_line in frame.inside
    if not start or not start.heads_comments:
        return bool(start) and is_shared
    if any(line.is_signature or line.is_named for line in frame.inside[frame.inside.index(start) :]):
        return True
    return bool(re.search(r"\d", start.text)) or (is_shared and start.text != "Discussion")


def _has_byline_below(frames: list[Frame]) -> bool:
    """A first comment's signature would not be on every page, and would always have its comment."""
    bylines = [(frame, line) for frame in frames if (line := frame.closing_byline)]
    return len(bylines) >= 0.85 * len(frames) and any(
        not any(later.is_prose for later in frame.inside if later.number > line.number)
        for frame, line in bylines
    )


def _is_month_first(frames: list[Frame]) -> bool:
    place = frames[0].layout.places["date"]
    shown = Counter(order_shown(line.text) for frame in frames for line in frame.read("date", place)[1])
    if shown[True] or shown[False]:
        return shown[False] > shown[True]
    swapped = [Frame(frame.page, frame.body, replace(frame.layout, month_first=True)) for frame in frames]
    if all(
        one.read("date", place) == other.read("date", place)
        for one, other in zip(frames, swapped, strict=True)
    ):
        return False
    is_american = frames[0].page.root.get("lang", "").lower() in ("en", "en-us")
    note(f"The dates do not show which number is the day: check month_first = {str(is_american).lower()}.")
    return is_american


def _furniture(frames: list[Frame]) -> list[str]:
    """Selectors for what the theme puts inside the text's element, around the paragraphs."""
    around: Counter[str] = Counter()
    among: Counter[str] = Counter()
    for frame in frames:
        children = [node for node in frame.body if node.tag in BLOCKS and frame.page.lines_in(node)]
        core = _core(frame, children)
        outer = set()
        for child in children:
            lines, name = frame.page.lines_in(child), step(child, with_id=True)
            is_lead = lines[0].number < core.start and child.tag in PROSE_TAGS and lines[0].is_prose
            if lines[0].number in core or is_lead:
                among[name] += 1
            elif name not in PROSE_TAGS:
                outer.add(name)
        around.update(outer)
    often = [
        name
        for name, count in around.items()
        if count >= max(0.2 * len(frames), 2) and count > 4 * among[name]
    ]
    return [f"{frames[0].layout.text} > {name}" for name in often]


def _core(frame: Frame, children: list[HtmlElement]) -> range:
    """From the first to the last line of the kind of paragraph that the article is written in."""
    kinds = {line: step(child) for child in children for line in frame.page.lines_in(child)}
    prose = [line for line in frame.inside if line.is_prose and line.number in frame.core]
    if not prose:
        return range(frame.inside[0].number, frame.inside[-1].number + 1)
    words: Counter[str] = Counter()
    for line in prose:
        words[kinds.get(line, "")] += line.words
    usual = next((kind for kind in ("p", "") if words[kind] >= 20), kinds.get(prose[0], ""))
    numbers = [line.number for line in prose if kinds.get(line, "") == usual]
    return range(numbers[0], numbers[-1] + 1)


def _steady_lines(frames: list[Frame]) -> list[str]:
    """Lines inside the text's element that most articles share."""
    counts = Counter(text for frame in frames for text in {any_number(line.text) for line in frame.inside})
    remaining = {any_number(line.text) for frame in frames for line in own_lines(frame)}
    return sorted(text for text in remaining if counts[text] >= max(0.8 * len(frames), _LEAST_PAGES))
