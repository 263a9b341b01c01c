"""The charts' colours, and what each becomes in greyscale."""

import re
from collections.abc import Hashable, Iterable

INK, QUIET, LINE, GREY, BLUE, ORANGE = "#1e2329", "#5a6069", "#e6e2d8", "#a3a7ad", "#0072b2", "#e69f00"
# After Okabe and Ito, whose colours stay apart in every common kind of colour blindness.
PALETTE = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#7a7a7a"]
# Dark enough for small lettering. With the seven shapes they make 70 different marks.
AUTHOR_COLOURS = "#0b62a4 #c04f00 #00795a #a83279 #6b5b00 #4b2e9e #b3202c #00737f #7a4320 #44701a".split()

_GREYS = dict(zip(PALETTE, ["#222", "#999", "#555", "#bbb", "#777", "#333", "#000", "#aaa"], strict=True))
_GREYS |= {colour: ["#111", "#8c8c8c"][at % 2] for at, colour in enumerate(AUTHOR_COLOURS)}
# For areas, which few greys can tell apart: a ground, and the lines drawn on each square of it.
_HATCHES = [
    ("#222", ""),
    ("#fff", "M-1 1l2-2M0 6l6-6M5 7l2-2"),
    ("#888", ""),
    ("#fff", "M2.2 3h1.6"),
    ("#fff", "M0 3h6"),
    ("#fff", "M0 3h6M3 0v6"),
    ("#bbb", "M-1 5l2 2M0 0l6 6M5-1l2 2"),
]
_TAG = re.compile("<[^>]+>")
_PAINT = re.compile(r' (fill|stroke|stop-color)="(?:#([0-9a-f]{6})|rgb\((\d+), (\d+), (\d+)\))"')


def numbered_authors(authors: Iterable[Hashable]) -> dict[Hashable, int]:
    """A number for each stated author, in order of appearance, so that neighbours differ in colour."""
    return {name: at for at, name in enumerate(dict.fromkeys(name for name in authors if name is not None))}


def author_colour(number: int | None) -> str:
    return QUIET if number is None else AUTHOR_COLOURS[number % len(AUTHOR_COLOURS)]


def in_grey(svg: str, hatching: str | None = None) -> str:
    """The drawing without colour. With `hatching`, a name of its own, the palette fills with patterns."""

    def tag(found: re.Match[str]) -> str:
        return _PAINT.sub(
            lambda paint: f' {paint[1]}="{grey(paint, found[0].startswith("<text"))}"', found[0]
        )

    def grey(paint: re.Match[str], is_text: bool) -> str:
        colour = f"#{paint[2]}"
        if hatching and paint[1] == "fill" and colour in PALETTE[: len(_HATCHES)]:
            ground, lines = _HATCHES[at := PALETTE.index(colour)]
            return f"url(#{hatching}{at})" if lines else ground
        if colour in _GREYS:
            return "#000" if is_text else _GREYS[colour]
        red, green, blue = bytes.fromhex(paint[2]) if paint[2] else map(int, paint.groups()[2:])
        return "#" + 3 * f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02x}"

    patterns = "".join(
        f'<pattern id="{hatching}{at}" width="6" height="6" patternUnits="userSpaceOnUse">'
        f'<rect width="6" height="6" fill="{ground}"/><path d="{lines}" stroke="#000" stroke-width="1.2"/>'
        "</pattern>"
        for at, (ground, lines) in enumerate(_HATCHES)
        if lines
    )
    return _TAG.sub(tag, svg).replace(">", f"><defs>{patterns}</defs>" if hatching else ">", 1)
