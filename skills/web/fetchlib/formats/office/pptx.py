"""A PowerPoint file: its slides in the order shown, with notes and comments."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from fetchlib.base.records import Download, Request, Source
from fetchlib.formats import rich_text
from fetchlib.formats.office.drawings import Shapes, place_of
from fetchlib.formats.package import Package
from fetchlib.formats.xml_tree import is_on


def _take_title(slide: Element, shapes: Shapes) -> str:
    for shape in slide.iter("sp"):
        if place_of(shape) in ("title", "ctrTitle"):
            lines = [shapes.line(line, rich_text.BOLD) for line in shape.iter("p")]
            shape.clear()
            return " ".join(lines).strip()
    return ""


def _remarks(package: Package, part: str) -> Iterator[str]:
    for name in package.targets(part, "notesSlide"):
        shapes = Shapes(package, name)
        bodies = [each for each in package.xml(name).iter("sp") if place_of(each) in ("body", "")]
        notes = "\n".join(text for body in bodies for text in shapes.read(body))
        if notes:
            yield f"Notes: {notes}"
    for name in package.targets(part, "comments"):
        for comment in package.xml(name).findall("cm"):
            texts = [comment.findtext("text", ""), *Shapes(package, name).read(comment)]
            yield "Comment: " + " ".join(" ".join(texts).split())


def read(download: Download, request: Request) -> Source:
    package = Package(download.data, request.deadline)
    main = package.main("ppt/presentation.xml")
    blocks: list[str] = []
    titles: list[str] = []
    for position, entry in enumerate(package.xml(main).findall("sldIdLst/sldId"), 1):
        part = package.target(main, entry.get("r:id"))
        slide, shapes = package.xml(part), Shapes(package, part, has_bullets=True)
        name = f"Slide {position}" + ("" if is_on(slide.get("show", "1")) else " (hidden)")
        titles.append(_take_title(slide, shapes))
        blocks.append(rich_text.heading(2, f"{name}: {titles[-1]}" if titles[-1] else name))
        for content in slide.findall("cSld"):
            blocks += shapes.read(content)
        blocks += _remarks(package, part)
    has_text = any(titles) or len(blocks) > len(titles)
    return package.source(blocks if has_text else [], "".join(titles[:1]))
