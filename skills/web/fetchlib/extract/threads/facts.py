"""What a post states about itself, read from its frame: the elements around its text.

    <a class=nick>bob</a> Joined: 2019 <time datetime=2025-03-02> <b class=votes>9</b>

gives the author bob, the date 2025-03-02 and the score 9. A frame has other names and dates too,
so each candidate is ranked by how it is stated. A fact that stays in doubt is left empty.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from fetchlib.base.dates import MONTHS, iso_date
from fetchlib.base.sanitize import one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.extract.groups import letters
from fetchlib.extract.threads import marks
from fetchlib.extract.threads.declared import Facts
from fetchlib.extract.threads.marks import LONGEST_DATED_LINE, Mark, labels
from fetchlib.extract.threads.posts import Post
from fetchlib.extract.threads.signs import Role, outwards, role
from fetchlib.markup.blocks.block import Block
from fetchlib.markup.parse.tree import Element
from fetchlib.markup.repair.visibility import Visibility

_LONGEST_NAME = 50  # characters
_LONGEST_DATE = 45  # characters
_NEAR = 40  # nodes
_LEAD_IN = r"(?i)^(?:(?:originally )?(?:posted|written|started|submitted|asked|answered) )?by:? "
_NO_NAME = (
    r"#?\d+(?:[,.: ]|$)|[A-Z][a-z]+: \d|.* \| "  # a number, a count, or a row of links
    r"|(?i:log ?in|sign (?:in|up)|reply|quote|flag|author|editor|o(?:n|ff)line|follow|message"
    r"|joined|registered|(?:view )?profile)$"
)
_NOT_THE_NAME = (
    r"mention|avatar|title|rank|badge|date|time|flair|count|quote|edit|status|hidden|sr-"
)
_OTHER_PERSON = (  # the words before a name
    r"(?i)edit|modif|updated|\blike[ds]|react|thank|@"
    r"|repl(?:y|ied|ying) to|last (?:post|reply)"
)
_OTHER_DATE = r"(?i)edit|join|regist|since|seen|activ|modif|updat|last|가입|수정|注册"
_OTHER_DATE_CLASS = r"edit(?!or|target|able)|join|regist|modif|updat|last-?(?:seen|activ|post)"
_POST_DATE = r"(?i)post|date|sent|on:|writ|publi|작성|등록|发表|发布|дата|投稿"
_A_DURATION = r"read|^[\d:]+$"  # "6 min read", or a video's length
_DATE_CLASS = r"date|time(?!line)|\bage\b|\bago\b|posted|created"
DATE_TEXT = (
    r"(?:\d{4}[-./년年] ?\d\d?[-./월月] ?\d\d?"  # 2025-03-01, 2025년 3월 1
    r"|\d\d?[-./]\d\d?[-./]\d{2,4}"  # 1.3.25
    rf"|(?:\d\d?\w{{0,2}} )?\b(?i:{'|'.join(MONTHS)})[a-z]{{0,6}}\.?,? "  # 1st March 2025,
    r"(?:\d\d?\w{0,2},? )?\d{4}"  # or Mar. 1, 2025
    r"|\d\d?\.? [^\W\d]{3,10}\.? [12]\d{3}"  # 1. März 2025
    r"|\d+ (?:min(?:ute)?|hour|day|week|month|year)s? ago)"
)
_SCORE_CLASS = (
    r"score|votes?[-_]?(?:count|total|num|value)|\bvotes\b|upvotes|likes?[-_]?count|-likes"
)
_OF_THE_PERSON = r"reputation|karma|user|profile|author|member"
_NUMBER = r"[-−]?\d(?:[\d,.]{0,9}\d)?[kKM]?(?![\d%])"  # -3, 1,204, 1.2k
_ACCEPTED_CLASS = (
    r"(?<!un)(?<!not-)(?<!has-)accepted|(?:best|correct|chosen)[-_]?(?:answer|reply)"
    r"|(?:--|is-?)solution|(?:comment|reply)[-_]solved"
)
_ACCEPTED_LABEL = r"(?i)\W*(?:accepted (?:answer|solution)|best answer|marked as answer)\W*"


class Frame(NamedTuple):
    elements: list[Element]
    lines: list[Block]
    textless: set[Element]  # those of its elements that hold none of the post's text

    def around(self, element: Element, levels: int = 2) -> list[Element]:
        """The element, and those close around it that may say what it is."""
        return [element, *filter(self.textless.__contains__, element.ancestors(levels))]


def _is_unspoken(element: Element) -> bool:
    return element.tag in ("script", "style", "svg")


def text_of(element: Element, skip: Callable[[Element], bool] = _is_unspoken) -> str:
    """The start of its text. All of it, for each of many nested elements, would be quadratic."""
    nodes = islice(element.walk(skip), _NEAR)
    return one_line(" ".join([node[:200] for node in nodes if isinstance(node, str)]))


def _is_no_name(element: Element) -> bool:
    return _is_unspoken(element) or re.search(_NOT_THE_NAME, labels(element)) is not None


def _person(element: Element) -> str:
    """The name itself, without the rank and the figures that may stand beside it."""
    inner = [node for node in islice(element.walk(_is_no_name), _NEAR) if not isinstance(node, str)]
    marked = [node for node in inner if node.attrs.get("itemprop") == "name"]
    links = [node for node in inner if node.tag == "a"]
    for candidate in [*marked, *links, element]:
        text = one_line(candidate.get("content")) or text_of(candidate, _is_no_name)
        text = re.sub(_LEAD_IN, "", text).strip(" :,@")
        fits = len(text.encode()) > 1 and len(text) <= _LONGEST_NAME
        if fits and not re.match(_NO_NAME, text) and not re.search(DATE_TEXT, text):
            return text
    return ""


def _is_another_person(near: list[Element], name: str) -> bool:
    """Whether the name is an editor's, or that of the one who is answered."""
    for around in near:
        if re.search(r"edit(?!able)|react|parent|reply-?to", labels(around)):
            return True
        lead_in, found, _ = text_of(around).partition(name)
        if found and lead_in.strip():
            return re.search(_OTHER_PERSON, lead_in[-60:]) is not None
    return False


def _is_borne_out(name: str, element: Element, line: Block, pictures: str) -> bool:
    """Whether an avatar, a link's address or its place shows that unmarked words are a name."""
    key = letters(name).casefold()
    if len(key) > 2 and (key in pictures or letters(element.get("href")).casefold().endswith(key)):
        return True
    return element.tag == "dt" or bool(
        re.match(rf" [·•|] {DATE_TEXT}", line.text.removeprefix(name))
    )


class _Name(NamedTuple):
    sureness: int  # as `marks.sureness` gives it
    text: str  # empty where two lines of the post disagree


def _names(frame: Frame) -> dict[Role, _Name]:
    """The name in each role of a post's frame."""
    found: dict[Role, _Name] = {}
    line_of = {element: line for line in frame.lines[::-1] for element in marks.elements_of(line)}
    images = [element for element in frame.elements[:300] if element.tag == "img"]
    pictures = " ".join(letters(image.get("alt")[:80]) for image in images).casefold()
    first_line: dict[Role, Block | None] = {}
    for element in frame.elements:
        sureness, line = marks.sureness(element), line_of.get(element)
        is_shown = line is not None and not marks.is_control(element, line.element)
        name = _person(element) if is_shown or sureness == marks.BY_MICRODATA else ""
        if not name or _is_another_person(frame.around(element, 3), name):
            continue
        if sureness or (line and _is_borne_out(name, element, line, pictures)):
            its_role = role(element)
            first = found.setdefault(its_role, _Name(sureness, name))
            if first_line.setdefault(its_role, line) is not line and first.text != name:
                found[its_role] = _Name(sureness, "")
    return found


def _authors(names: list[dict[Role, _Name]]) -> list[str]:
    """Choose each post's author from its names.

    The best role is one that most posts fill, and with different names: "Member" in every post is
    a label. A post without that role takes its surest name, if it has just one.
    """
    filled = Counter(its_role for own in names for its_role in own)
    distinct = {(its_role, name.text) for own in names for its_role, name in own.items()}
    variety = Counter(its_role for its_role, _ in distinct)
    common = {its_role for its_role in filled if filled[its_role] * 2 > len(names) > 1}
    authors = []
    for own in names:
        usual = [one for one in own if one in common and (own[one].sureness or variety[one] > 1)]
        if usual:
            best = max(usual, key=lambda one: (variety[one] > 1, own[one].sureness))
            authors.append(own[best].text)
        else:
            surest = max((name.sureness for name in own.values()), default=0)
            texts = {name.text for name in own.values() if name.sureness == surest > 0}
            authors.append(texts.pop() if len(texts) == 1 else "")
    return authors


def _leads_to_another_date(lead_in: str) -> bool:
    is_labelled = lead_in.rstrip().endswith(":") and not re.search(_POST_DATE, lead_in)
    return is_labelled or re.search(_OTHER_DATE, lead_in[-25:]) is not None


def _is_another_date(near: list[Element], date: str) -> bool:
    """Whether it is the day of an edit, or the day that the author joined."""
    own = text_of(near[0])
    for around in near:
        if re.search(_OTHER_DATE_CLASS, labels(around)):
            return True
        before, found, _ = text_of(around).partition(date if date in own else own or date)
        if found and _leads_to_another_date(before):
            return True
    return False


def _stated_dates(element: Element) -> Iterator[tuple[int, str]]:
    """Yield (rank, date). The lower the rank, the surer; `_date` gives plain lines 3 and 4."""
    attrs = element.attrs
    machine_form = element.get("datetime") or element.get("content") or element.get("title")
    if attrs.get("itemprop") in ("dateCreated", "datePublished"):
        yield 0, iso_date(machine_form) or iso_date(text_of(element))
    elif "date" in attrs.get("itemprop", ""):
        return
    if element.tag.endswith(("time", "time-ago", "timeago")):
        yield 1, iso_date(machine_form) or iso_date(element.get("ts"))
        yield 2, text_of(element)
    if attrs and re.search(_DATE_CLASS, labels(element)):
        text = text_of(element)
        stated = re.search(DATE_TEXT, text[:100])
        yield 2, iso_date(machine_form) or (stated[0] if stated else "")
        if re.search(r"\d", text) and not re.search(f"{_OTHER_DATE}|{_A_DURATION}", text):
            yield 5, text


def dates_in(blocks: list[Block]) -> Iterator[Mark]:
    for index, block in enumerate(blocks):
        if len(block.text) >= LONGEST_DATED_LINE or not block.runs or marks.is_quoted(block):
            continue
        if any(e.tag == "time" for e in block.inline) or re.search(DATE_TEXT, block.text):
            yield Mark(index, block.element)


def _date(frame: Frame) -> str:
    """A date that could be read two ways stays as the page wrote it."""
    found = [(rank, text, e) for e in frame.elements for rank, text in _stated_dates(e)]
    for line in frame.lines:
        stated = re.search(DATE_TEXT, line.text) if len(line.text) < LONGEST_DATED_LINE else None
        if stated and not _leads_to_another_date(line.text[: stated.start()]):
            has_hour = re.search(r"\d:\d\d", line.text)  # the day of joining has none
            found.append((3 if has_hour else 4, stated[0], line.element))
    for _, text, element in sorted(found, key=lambda entry: entry[0]):
        if 0 < len(text) <= _LONGEST_DATE and not _is_another_date(frame.around(element), text):
            return iso_date(text) or text
    return ""


def _scores(frame: Frame, visibility: Visibility) -> Iterator[tuple[int, str]]:
    for element in filter(lambda element: element.attrs, frame.elements):
        if element.attrs.get("itemprop") == "upvoteCount":
            yield 0, element.get("content") or text_of(element)
        elif "data-score" in element.attrs or "score" in element.attrs:
            yield 1, element.get("data-score") or element.get("score")
        elif re.search(_SCORE_CLASS, labels(element)) and not visibility.hides(element):
            around = " ".join(map(labels, frame.around(element)))
            if not re.search(_OF_THE_PERSON, around):
                yield 2, text_of(element)


def _score(frame: Frame, visibility: Visibility) -> str:
    found = [(rank, re.findall(_NUMBER, text[:60])) for rank, text in _scores(frame, visibility)]
    found = [(rank, numbers) for rank, numbers in found if len(numbers) == 1]
    surest = {numbers[0] for rank, numbers in found if rank == min(found)[0]}
    if len(surest) == 3 and all(number.isdecimal() for number in surest):
        low, middle, high = sorted(map(int, surest))
        if high - low == 2:
            return str(middle)  # with what it would be after a vote either way
    is_idle_counter = surest == {"0"} and min(found)[0] == 2
    return surest.pop() if len(surest) == 1 and not is_idle_counter else ""


def _is_accepted(post: Post, frame: Frame, is_first: bool) -> bool:
    wrappers = set(outwards(post.body or post.roots[0])).intersection(frame.elements)
    if any("acceptedAnswer" in element.attrs.get("itemprop", "") for element in wrappers):
        return True
    if is_first:
        return False  # on a question, such a mark says that it has an answer
    if any(re.search(_ACCEPTED_CLASS, labels(element)) for element in wrappers):
        return True
    return any(re.fullmatch(_ACCEPTED_LABEL, line.text) for line in frame.lines)


def read(frames: dict[Post, Frame], linked: dict[range, Facts], visibility: Visibility) -> None:
    """Give each post its facts. What JSON-LD says of its very text goes first."""
    authors = _authors(list(map(_names, frames.values())))
    linked_at = {text.start: said for text, said in linked.items()}
    for number, (post, frame) in enumerate(frames.items()):
        said = next((linked_at[index] for index in post.own if index in linked_at), Facts())
        post.facts = Facts(
            said.author or authors[number],
            said.date or _date(frame),
            said.score or _score(frame, visibility),
            said.is_accepted or _is_accepted(post, frame, number == 0),
        )
