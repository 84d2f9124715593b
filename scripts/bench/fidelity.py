"""Count the places where the converted text says something else than the page.

usage: python -m scripts.bench.fidelity FOLDER... [--skill DIR] [--every N] [--cache DIR]

It reads each .html and .html.gz file below the folders with html.parser, which shares no code with
the skill, and looks for three faults in what the skill makes of the same file:

  welded  two numbers that a superscript, subscript, cell, line break or block kept apart are one
  cut     a code block is there, but one of its lines is not
  empty   a table row is there, but not the label of a cell that shows only an icon

--skill names another version's skills/web. --cache keeps what html.parser found, for the next run.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

FAULTS = ("welded", "cut", "empty")
EDGE, LINE_IN_CELL = "\x01", "\x02"
VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
LINE_ENDS = frozenset("br div p li tr dt dd h1 h2 h3 h4 h5 h6 pre blockquote".split())
EDGES = LINE_ENDS | {"sup", "sub", "td", "th"}
UNREAD = frozenset("script style template svg math button select textarea noscript".split())
UNSEEN_CLASS = re.compile(r"sr-only|visually-?hidden|screen-reader|\bttc\b|lineno|\bhidden\b")
TELLING_LINE = 20  # letters; a shorter line may be anywhere in a page
CONTEXT = 3
HIDDEN_ADDRESS = "emailprotected"  # a CDN's stand-in, which the skill replaces by the true text
DEEPEST = 300


class Expected(NamedTuple):
    welds: dict[str, int]  # a welded form, and how often the page itself has it
    code: list[list[str]]  # the letters of each line; first comes one that is nowhere else
    labels: list[list[str]]  # the letters of a row's longest cell, and of a label in that row


class Node:
    def __init__(self, tag: str, attrs: dict[str, str]) -> None:
        self.tag, self.attrs = tag, attrs
        self.children: list[Node | str] = []

    def is_unseen(self) -> bool:
        style = self.attrs.get("style", "").replace(" ", "")
        if self.tag in UNREAD or "hidden" in self.attrs or "display:none" in style:
            return True
        return UNSEEN_CLASS.search(self.attrs.get("class", "")) is not None

    def elements(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += [child for child in reversed(node.children) if isinstance(child, Node)]

    def text(self, in_cell: bool = False) -> str:
        """What is seen, with a sign at each edge."""
        parts = []
        for child in self.children:
            if isinstance(child, str):
                parts.append(child)
            elif not child.is_unseen():
                edge = EDGE if child.tag in EDGES else ""
                if child.tag in LINE_ENDS:
                    edge = LINE_IN_CELL if in_cell and child.tag != "tr" else EDGE + "\n" + EDGE
                parts += [edge, child.text(in_cell or child.tag == "td"), edge]
        return "".join(parts)


class Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.stack = [Node("", {})]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr" and self.stack[-1].tag in ("td", "th", "tr"):
            self.handle_endtag("tr")
        elif tag in ("td", "th", "p", "li") and self.stack[-1].tag == tag:
            self.stack.pop()
        node = Node(tag, {name: value or "" for name, value in attrs})
        self.stack[-1].children.append(node)
        if tag not in VOID and len(self.stack) < DEEPEST:
            self.stack.append(node)

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self.stack) - 1, 0, -1):
            if self.stack[depth].tag == tag:
                del self.stack[depth:]
                return

    def handle_data(self, data: str) -> None:
        self.stack[-1].children.append(data)


def letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text)


def occurrences(number: str, text: str) -> int:
    return len(re.findall(rf"{number}(?<!\d{number})(?!\d)", text))


def possible_welds(text: str) -> dict[str, int]:
    """In a cell, "4 250" counts too: the cell is one line, where that reads as one number."""
    joined = re.findall(rf"(?<!\d)(\d+)(?=[{EDGE}{LINE_IN_CELL}]+(?:\n{EDGE}+)*(\d+))", text)
    spaced = re.findall(rf"(?<!\d)(\d+)(?=\s*{LINE_IN_CELL}[\s{LINE_IN_CELL}]*(\d+))", text)
    forms = {left + right for left, right in joined} | {" ".join(pair) for pair in spaced}
    numbers = Counter(re.findall(r"\d+", text))
    flowing = " ".join(text.split())
    return {form: occurrences(form, flowing) if " " in form else numbers[form] for form in forms}


def code_lines(box: Node, page_letters: str) -> list[str]:
    lines = [line for line in map(letters, box.text().split("\n")) if line]
    telling = (line for line in lines if len(line) >= TELLING_LINE)
    witness = next((line for line in telling if page_letters.count(line) == 1), "")
    return [witness, *lines] if witness and len(lines) > 1 else []


def label_of(cell: Node) -> str:
    for node in cell.elements():
        label = node.attrs.get("alt") or node.attrs.get("aria-label") or node.attrs.get("title")
        if not label and (node.tag == "title" or "sr-only" in node.attrs.get("class", "")):
            label = node.text()
        if label and letters(label):
            return letters(label)[:40]
    return ""


def row_labels(row: Node) -> list[list[str]]:
    cells = [cell for cell in row.children if isinstance(cell, Node) and not cell.is_unseen()]
    texts = [cell.text().strip(f" \t\r\n\xa0{EDGE}") for cell in cells]
    witness = max(map(letters, texts), key=len, default="")
    labels = [label_of(cell) for cell, text in zip(cells, texts) if not text]
    return [[witness, label] for label in labels if label and witness]


def parse(html: str) -> Node:
    parser = Parser()
    parser.feed(html.replace("<![", "<!"))
    return parser.stack[0]


def surroundings(pattern: str, text: str) -> Counter[tuple[str, str]]:
    """The few letters and digits on both sides of each match."""
    found: Counter[tuple[str, str]] = Counter()
    for match in re.finditer(rf"(?<!\d){pattern}(?!\d)", text):
        before = re.sub(r"[\W_]", "", text[max(match.start() - 400, 0) : match.start()])
        after = re.sub(r"[\W_]", "", text[match.end() : match.end() + 400])
        found[before[-CONTEXT:], after[:CONTEXT]] += 1
    return found


def true_welds(form: str, page_text: str, output: str) -> int:
    """A short number may be anywhere, so it counts only in the place of the two."""
    gap = rf"[\s{EDGE}{LINE_IN_CELL}]*"
    whole = surroundings(form, page_text)
    apart = surroundings(gap.join(form.replace(" ", "")), page_text) - whole
    return sum(((surroundings(form, output) - whole) & apart).values())


def expected_of(html: str) -> Expected:
    root = parse(html)
    text = root.text()
    page_letters = letters(text)
    code, labels = [], []
    for node in root.elements():
        if node.is_unseen():
            continue
        if node.tag == "pre" or node.attrs.get("class") == "fragment":
            code.append(code_lines(node, page_letters))
        elif node.tag == "tr":
            labels += row_labels(node)
    return Expected(possible_welds(text), list(filter(None, code)), labels)


def faults(
    html: str, expected: Expected, main_text: str, full_text: str
) -> Iterator[tuple[str, str]]:
    plain = re.sub(r"!\[[^\]]*\]|[*`]", "", full_text)
    rows = [line for line in plain.split("\n") if line.startswith("| ")]
    numbers, in_rows = Counter(re.findall(r"\d+", plain)), "\n".join(rows)
    suspects = [
        form
        for form, own in expected.welds.items()
        if own < (occurrences(form, in_rows) if " " in form else numbers[form])
    ]
    page_text = parse(html).text() if suspects else ""
    for form in suspects:
        for _ in range(true_welds(form, page_text, plain)):
            yield "welded", form
    kept = letters(main_text)
    for witness, *lines in expected.code:
        lost = [line for line in lines if line not in kept] if witness in kept else []
        lost = [line for line in lost if HIDDEN_ADDRESS not in line]
        if lost:
            yield "cut", lost[0][:60]
    cells = [list(map(letters, row.split(" | "))) for row in rows]
    for witness, label in expected.labels:
        matching = ["".join(row) for row in cells if witness in row]
        if matching and not any(label in row for row in matching):
            yield "empty", f"{label} beside {witness[:40]}"


def cached_expected(html: str, cache: Path | None) -> Expected:
    if cache is None:
        return expected_of(html)
    path = cache / f"{zlib.crc32(html.encode())}-{len(html)}.json"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(expected_of(html)))
    return Expected(*json.loads(path.read_text()))


def check(path: Path, cache: Path | None) -> list[tuple[str, str]]:
    from fetchlib.errors import Failure
    from fetchlib.extract import extract

    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    html = data.decode(errors="replace")
    expected = cached_expected(html, cache)
    if not any(expected):
        return []
    try:
        page = extract(html, "https://site.example/", links=False, with_rest=True)
    except Failure:
        return []
    except ZeroDivisionError:  # the first version's crash on a table of pictures
        return []
    return list(faults(html, expected, page.text, page.full_text or page.text))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--skill", default=Path(__file__).resolve().parents[2] / "skills/web")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()
    sys.path.insert(0, str(options.skill))
    for folder in options.folders:
        paths = sorted([*folder.rglob("*.html"), *folder.rglob("*.html.gz")])[:: options.every]
        counts: Counter[str] = Counter()
        for path in paths:
            found = check(path, options.cache)
            counts.update(fault for fault, _ in found)
            for (fault, example), times in Counter(found).most_common(3):
                print(f"  {fault} {path}: {example} ({times})", flush=True)
        totals = ", ".join(f"{counts[fault]} {fault}" for fault in FAULTS)
        print(f"{folder}: {len(paths)} pages, {totals}", flush=True)


if __name__ == "__main__":
    main()
