"""The verdict as an SVG badge."""

from xml.etree.ElementTree import Element, SubElement, tostring

from quorumkit._kit.report import wording
from quorumkit._kit.report.display import printable, shortened
from quorumkit._kit.report.model import Report

_COLOURS = {"conforms": "#1a7f37", "fails": "#c4262e", "partial": "#8a5f00"}
_LABEL, _LABEL_COLOUR = "quorumkit", "#3d444d"
_HEIGHT, _PADDING, _LETTER = 20, 7, 6.3
_FONT = {"font-family": "Verdana,DejaVu Sans,sans-serif", "font-size": "11", "fill": "#fff"}


def to_badge(report: Report) -> str:
    """Draws the verdict beside the claimed profiles, without which it means nothing."""
    profiles = printable(", ".join(report.claims))
    scope = profiles if 0 < len(profiles) <= 24 else wording.counted(len(report.claims), "profile")
    message = f"{report.verdict}: {scope}"
    title = printable(shortened(f"{_LABEL}: {wording.subject(report)}", 200))
    title += f": {report.verdict} ({shortened(profiles, 200) or scope})"
    size = {"width": str(_width(_LABEL) + _width(message)), "height": str(_HEIGHT)}
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, "role": "img"})
    svg.set("aria-label", title)
    SubElement(svg, "title").text = title
    SubElement(SubElement(svg, "clipPath", id="corners"), "rect", size, rx="3")
    body = SubElement(svg, "g", {"clip-path": "url(#corners)"})
    _panel(body, 0, _LABEL, _LABEL_COLOUR)
    _panel(body, _width(_LABEL), message, _COLOURS[report.verdict])
    return tostring(svg, encoding="unicode") + "\n"


def _width(text: str) -> int:
    return round(len(text) * _LETTER) + 2 * _PADDING


def _panel(parent: Element, left: int, text: str, colour: str) -> None:
    width = _width(text)
    SubElement(parent, "rect", x=str(left), width=str(width), height=str(_HEIGHT), fill=colour)
    # `textLength` makes it fit in whichever font the reader has.
    place = {"x": str(left + _PADDING), "y": "14", "textLength": str(width - 2 * _PADDING)}
    SubElement(parent, "text", {**place, **_FONT}).text = text
