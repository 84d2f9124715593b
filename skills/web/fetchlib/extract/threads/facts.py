"""What a page states about one post."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from fetchlib.base.dates import MONTHS, iso_date
from fetchlib.base.sanitize import one_line
from fetchlib.extract.threads.names import is_beside_the_name, labels
from fetchlib.extract.threads.posts import ancestors
from fetchlib.markup.parse.tree import Element
from fetchlib.markup.repair.visibility import Visibility

_LONGEST_NAME, _LONGEST_DATE = 50, 45
_NEAR = 40  # nodes
_LEAD_IN = r"(?i)^(?:(?:originally )?(?:posted|written|started|submitted|asked|answered) )?by:? "
_NO_NAME = (
    r"#?\d+(?:[,.: ]|$)|[A-Z][a-z]+: \d"  # a number, or a count
    r"|(?i:log ?in|sign (?:in|up)|reply|quote|flag|author|o(?:n|ff)line|follow|message"
    r"|(?:view )?profile)$"
)
_OTHER_DATE = r"(?i)edit|join|regist|since|seen|activ|modif|updat|last|가입|수정|注册"
_OTHER_DATE_CLASS = r"edit(?!or|target|able)|join|regist|modif|updat|last-?(?:seen|activ|post)"
_POST_DATE = r"(?i)post|date|sent|on:|writ|publi|작성|등록|发表|发布|дата|投稿"
_DATE_CLASS = r"date|time(?!line)|\bage\b|\bago\b|posted|created"
_DATE_TEXT = (
    r"(?:\d{4}[-./년年] ?\d\d?[-./월月] ?\d\d?|\d\d?[-./]\d\d?[-./]\d{2,4}"
    rf"|(?:\d\d?\w{{0,2}} )?\b(?i:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?,? "
    r"(?:\d\d?\w{0,2},? )?\d{4}"
    r"|\d\d?\.? [^\W\d]{3,10}\.? [12]\d{3}|\d+ (?:min(?:ute)?|hour|day|week|month|year)s? ago)"
)
_SCORE_CLASS = (
    r"score|votes?[-_]?(?:count|total|num|value)|\bvotes\b|upvotes|likes?[-_]?count|-likes"
)
_OF_THE_PERSON = r"reputation|karma|user|profile|author|member"
_NUMBER = r"[-−]?\d(?:[\d,.]{0,9}\d)?[kKM]?(?![\d%])"
_ACCEPTED_CLASS = (
    r"(?<!un)(?<!not-)(?<!has-)accepted|(?:best|correct|chosen)[-_]?(?:answer|reply)"
    r"|(?:--|is-?)solution|comment_solved"
)
_ACCEPTED_LABEL = r"(?i)\W*(?:accepted (?:answer|solution)|best answer|marked as answer)\W*"


class Fact(NamedTuple):
    text: str = ""
    element: Element | None = None


def _is_unspoken(element: Element) -> bool:
    return element.tag in ("script", "style", "svg")


def text_of(element: Element, skip: Callable[[Element], bool] = _is_unspoken) -> str:
    """Its opening only, so that asking each of many nested elements stays linear."""
    nodes = islice(element.walk(skip), _NEAR)
    return one_line(" ".join([node[:200] for node in nodes if isinstance(node, str)]))


def _is_no_name(element: Element) -> bool:
    return _is_unspoken(element) or is_beside_the_name(element)


def person(element: Element) -> str:
    """The name itself, without the rank and the figures that may stand beside it."""
    inner = [node for node in islice(element.walk(_is_no_name), _NEAR) if not isinstance(node, str)]
    marked = [node for node in inner if node.attrs.get("itemprop") == "name"]
    links = [node for node in inner if node.tag == "a"]
    for candidate in [*marked, *links, element]:
        text = one_line(candidate.get("content")) or text_of(candidate, _is_no_name)
        text = re.sub(_LEAD_IN, "", text).rstrip(" :,")
        fits = len(text.encode()) > 1 and len(text) <= _LONGEST_NAME
        if fits and not re.match(_NO_NAME, text) and not re.search(_DATE_TEXT, text):
            return text
    return ""


def _leads_to_another_date(lead_in: str) -> bool:
    is_labelled = lead_in.rstrip().endswith(":") and not re.search(_POST_DATE, lead_in)
    return is_labelled or re.search(_OTHER_DATE, lead_in[-25:]) is not None


def _is_another_date(element: Element, date: str) -> bool:
    """Such as the day of an edit, or the day that the author joined."""
    own = text_of(element)
    for around in islice(ancestors(element), 3):
        if re.search(_OTHER_DATE_CLASS, labels(around)):
            return True
        before, found, _ = text_of(around).partition(date if date in own else own or date)
        if found and _leads_to_another_date(before):
            return True
    return False


def _stated_dates(element: Element) -> Iterator[tuple[int, str]]:
    """Each with its rank: the lower, the surer."""
    attrs = element.attrs
    machine_form = element.get("datetime") or element.get("content") or element.get("title")
    if attrs.get("itemprop") in ("dateCreated", "datePublished"):
        yield 1, iso_date(machine_form) or iso_date(text_of(element))
    elif "date" in attrs.get("itemprop", ""):
        return
    if element.tag.endswith(("time", "time-ago", "timeago")):
        yield 0, iso_date(machine_form) or iso_date(element.get("ts"))
        yield 2, text_of(element)
    if attrs and re.search(_DATE_CLASS, labels(element)):
        text = text_of(element)
        stated = re.search(_DATE_TEXT, text[:100])
        yield 2, iso_date(machine_form) or (stated[0] if stated else "")
        if any(map(str.isdigit, text)) and "read" not in text:  # "6 min read"
            yield 4, text


def date(elements: Iterable[Element], lines: Iterable[tuple[str, Element]]) -> Fact:
    """A date that could be read two ways stays as the page wrote it."""
    found = [(rank, text, e) for e in elements for rank, text in _stated_dates(e)]
    for line, element in lines:
        stated = re.search(_DATE_TEXT, line)
        if stated and not _leads_to_another_date(line[: stated.start()]):
            found.append((3, stated[0], element))
    for _, text, element in sorted(found, key=lambda entry: entry[0]):
        if 0 < len(text) <= _LONGEST_DATE and not _is_another_date(element, text):
            return Fact(iso_date(text) or text, element)
    return Fact()


def _scores(elements: list[Element], visibility: Visibility) -> Iterator[tuple[int, str, Element]]:
    for element in filter(lambda element: element.attrs, elements):
        words = labels(element)
        if element.attrs.get("itemprop") == "upvoteCount":
            yield 0, element.get("content") or text_of(element), element
        elif "data-score" in element.attrs or "score" in element.attrs:
            yield 1, element.get("data-score") or element.get("score"), element
        elif re.search(_SCORE_CLASS, words) and not visibility.hides(element):
            around = " ".join(map(labels, islice(ancestors(element), 3)))
            if not re.search(_OF_THE_PERSON, around.replace("usertext", "")):
                # A page may hold the score thrice: as it is, and after a vote either way.
                yield 2 if "unvoted" in words else 3, text_of(element), element


def score(elements: list[Element], visibility: Visibility) -> Fact:
    for _, text, element in sorted(_scores(elements, visibility), key=lambda entry: entry[0]):
        numbers = re.findall(_NUMBER, text[:60])
        if len(numbers) == 1:
            return Fact(numbers[0], element)
    return Fact()


def is_accepted(wrappers: Iterable[Element], lines: Iterable[str]) -> bool:
    for element in wrappers:
        if "acceptedAnswer" in element.attrs.get("itemprop", ""):
            return True
        if re.search(_ACCEPTED_CLASS, labels(element)):
            return True
    return any(re.fullmatch(_ACCEPTED_LABEL, line) for line in lines)


def state(elements: Iterable[Element]) -> str:
    """Of an issue or a pull request."""
    for element in elements:
        if element.attrs and re.search("state|status", labels(element)):
            text = text_of(element).lower()
            if re.fullmatch(r"open|draft|merged|closed(?: as [a-z ]{1,20})?", text):
                return text
    return ""
