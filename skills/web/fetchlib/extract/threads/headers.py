"""Put one line before each post, in place of the lines that said the same."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from fetchlib.extract.page import Reading
from fetchlib.extract.threads import facts
from fetchlib.extract.threads.facts import Fact
from fetchlib.extract.threads.names import LONGEST_LINE, Name, labels
from fetchlib.extract.threads.posts import Post, Thread, ancestors, role, shape
from fetchlib.markup.blocks.block import HEADING, Block
from fetchlib.markup.parse.tree import Element
from fetchlib.text.compose import POST_LEVEL, post_line

_LEAST_SHARE = 0.5  # of the prose, on a page that does not call itself a thread
_FILLER = 45  # characters, beside the facts, in a line that the header replaces
_DATED_LINE = 90
_BARE_DATE = 8  # letters at most
_NEAR_THE_TITLE = 12  # blocks
_ABOUT_THE_POST = r"author|meta|byline|date|time|head|info|user|poster"
_PROFILE_BOX = r"profile|author|user(?!text|content)|poster"
_OPENING, _A_TITLE = 3, 25  # blocks of a teaser, and bytes of its title
_NO_FACTS = "(no name)"
_DEEPEST_HEADING = 6


class Headed(NamedTuple):
    visible: list[Block]
    shown: list[Block]
    posts: int


class _Entry(NamedTuple):
    post: Post
    own: list[int]  # its blocks, without those of the replies inside it
    wrappers: list[Element]  # its element, and those around it that hold no other post
    author: Fact


class _Stated(NamedTuple):
    line: str
    author: Fact
    date: Fact
    score: Fact


def _widened(posts: list[Post], title_index: int) -> list[list[Element]]:
    """The score and the mark of acceptance often lie beside the element with the text."""
    starts = [post.start for post in posts]
    result = []
    for number, post in enumerate(posts):
        earliest = max(starts[number - 1] if number else -1, title_index) + 1
        following = bisect_right(starts, post.end - 1)
        latest = starts[following] if following < len(posts) else post.end + _NEAR_THE_TITLE
        above = list(ancestors(post.element))
        result.append(above[:1] + [e for e in above[1:] if earliest <= e.start and e.end <= latest])
    return result


def _own_blocks(posts: list[Post], wrappers: list[list[Element]], count: int) -> list[list[int]]:
    owners = [-1] * count
    for number, (post, around) in enumerate(zip(posts, wrappers)):
        start, end = (around[-1].start, around[-1].end) if len(around) > 1 else post[:2]
        owners[start:end] = [number] * (end - start)
    own: list[list[int]] = [[] for _ in posts]
    for index, owner in enumerate(owners):
        if owner >= 0:
            own[owner].append(index)
    return own


def _authors(blocks: list[Block], names: list[Name], own: list[list[int]]) -> list[Fact]:
    """Of a post's names, the one in the role that most posts have. Editors and fans are rarer."""
    owner_of = {index: number for number, indexes in enumerate(own) for index in indexes}
    found: list[list[tuple[Name, str]]] = [[] for _ in own]
    for name in names:
        if name.place in owner_of and (text := facts.person(name.element)):
            found[owner_of[name.place]].append((name, text))
    roles = Counter(r for pairs in found for r in {role(name, blocks) for name, _ in pairs})
    common = max(roles.values(), default=0) / 2
    texts = {(role(name, blocks), text) for pairs in found for name, text in pairs}
    variety = Counter(its_role for its_role, _ in texts)  # a label is the same in every post

    def merit(pair: tuple[Name, str]) -> tuple[bool, bool, int]:
        its_role = role(pair[0], blocks)
        return roles[its_role] > common, variety[its_role] > 1, pair[0].sureness

    best = [max(pairs, key=merit, default=None) for pairs in found]
    return [Fact(pair[1], pair[0].element) if pair else Fact() for pair in best]


def _may_be_said(block: Block) -> bool:
    """By the author, rather than by the site about the post."""
    if sum(map(str.isalpha, block.text)) < _BARE_DATE:
        return False
    return not any(re.search(_ABOUT_THE_POST, labels(e)) for e in (block.element, *block.inline))


class _Headers:
    def __init__(self, page: Reading, kept: list[bool], entries: list[_Entry]) -> None:
        self._page, self._blocks, self._kept = page, page.blocks, kept
        self._entries = entries
        self._entry_of = {entry.wrappers[-1]: entry for entry in entries if entry.wrappers}
        self._wrappers = {element for entry in entries for element in entry.wrappers}
        self._parents = {e.post.element.parent: e for e in entries[1:] if e.post.element}

    def _is_foreign(self, element: Element) -> bool:
        is_remark = element.attrs.get("itemprop") == "comment" and element not in self._wrappers
        return is_remark or element in self._entry_of or element.tag in ("blockquote", "pre", "svg")

    def _elements(self, entry: _Entry) -> list[Element]:
        if not entry.wrappers:
            blocks = [self._blocks[index] for index in entry.own]
            return [e for block in blocks for e in (block.element, *block.inline)]
        outer = entry.wrappers[-1]
        inside = (node for node in outer.walk(self._is_foreign) if not isinstance(node, str))
        return [outer, *(element for element in inside if element.start <= entry.own[-1] + 1)]

    def _replied_to(self, entry: _Entry) -> str:
        element = entry.post.element
        if not element or not element.parent:
            return ""
        for above in ancestors(element.parent):
            other = self._entry_of.get(above)
            if not other and above is not element.parent and shape(above) == shape(element.parent):
                other = self._parents.get(above)
            if other and other is not entry and other is not self._entries[0]:
                return other.author.text
        return ""

    def _state(self) -> str:
        start = next((i for i, block in enumerate(self._blocks) if block.level == 1), 0)
        near = self._blocks[start : start + _NEAR_THE_TITLE]
        return facts.state(e for block in near for e in (block.element, *block.inline))

    def drop_restating(self, entry: _Entry, stated: _Stated) -> None:
        elements = {fact.element for fact in stated[1:] if fact.element}
        shown = [index for index in entry.own if self._kept[index]]
        restating = [i for i in shown if self._restates(self._blocks[i], elements, entry.author)]
        if len(restating) < len(shown):
            for index in restating:
                self._kept[index] = False

    @staticmethod
    def _restates(block: Block, elements: set[Element], author: Fact) -> bool:
        if len(block.text) > LONGEST_LINE or block.level == 1:
            return False
        if block.text == author.text:
            return True
        held = elements.intersection([block.element, *block.inline])
        if not held or block.text.endswith(("?", "!")):
            return False
        said = sum(len(facts.text_of(element)) for element in held)
        words = sum(map(str.isalpha, block.text))
        return words - said < _FILLER

    def stated(self, entry: _Entry) -> _Stated:
        is_first = entry is self._entries[0]
        elements = self._elements(entry)
        blocks = [self._blocks[index] for index in entry.own]
        beside = [
            block
            for index, block in zip(entry.own, blocks)
            if not (self._kept[index] and _may_be_said(block)) and len(block.text) < _DATED_LINE
        ]
        date = facts.date(elements, [(block.text, block.element) for block in beside])
        score = facts.score(elements, self._page.visibility)
        accepted = not is_first and facts.is_accepted(entry.wrappers, [b.text for b in beside])
        replied_to = self._replied_to(entry)
        more = [f"reply to {replied_to}"] if replied_to else []
        if is_first:
            more.append(self._state())
        line = post_line(entry.author.text, date.text, score.text, accepted, more)
        return _Stated(line or _NO_FACTS, entry.author, date, score)


def _is_list_of_teasers(blocks: list[Block], entries: list[_Entry]) -> bool:
    """Each opens with a title that leads to a page of its own."""
    targets = set()
    for entry in entries:
        runs = [run for index in entry.own[:_OPENING] for run in blocks[index].runs]
        links = [link for text, _, link in runs if link and len(text.encode()) > _A_TITLE]
        targets.update([link.get("href").partition("#")[0] for link in links][:1])
    return len(targets) * 2 > len(entries)


def _header(text: str, entry: _Entry, blocks: list[Block], first: int) -> Block:
    header = Block(HEADING, blocks[first].element, text, [(text, 0, None)])
    header.level = POST_LEVEL
    around = set(ancestors(entry.post.element))
    for index in entry.own:
        block = blocks[index]
        block.containers = tuple(c for c in block.containers if c.element not in around)
        if index >= first and block.level:
            block.level = min(block.level + POST_LEVEL, _DEEPEST_HEADING)
        if index <= first:
            header.anchors += block.anchors
            block.anchors = []
    return header


def _entries(page: Reading, posts: list[Post], names: list[Name], title: int) -> list[_Entry]:
    wrappers = _widened(posts, title)
    own = _own_blocks(posts, wrappers, len(page.blocks))
    authors = _authors(page.blocks, names, own)
    return [entry for entry in map(_Entry, posts, own, wrappers, authors) if entry.own]


def _has_own_form(post: Post, other: Post) -> bool:
    return bool(post.element and other.element and shape(post.element) != shape(other.element))


def _looks_like_a_thread(page: Reading, thread: Thread, entries: list[_Entry]) -> bool:
    in_posts = sum(thread.prose(index, index + 1) for entry in entries for index in entry.own)
    people = {entry.author.text for entry in entries}
    if len(people) < 2 or in_posts < thread.total * _LEAST_SHARE:
        return False
    return not _is_list_of_teasers(page.blocks, entries)


def _are_posts(stated: list[_Stated], says_thread: bool) -> bool:
    """Reviews, quotations and an article's byline name people too, but seldom date each."""
    named = sum(bool(post.author.text) for post in stated)
    dated = sum(bool(post.date.text or post.score.text) for post in stated)
    if named * 2 <= len(stated):
        return False
    return dated * 2 > len(stated) or (says_thread and len(stated) > 2)


def _drop_profile(entry: _Entry, thread: Thread, kept: list[bool], title: int) -> None:
    """The rank, the number of posts and the like stand in a box with the author's name."""
    if not thread.prose(entry.post.start, entry.post.end):
        return
    boxes = [box for box in ancestors(entry.author.element) if not thread.prose(box.start, box.end)]
    box = next((box for box in reversed(boxes) if re.search(_PROFILE_BOX, labels(box))), None)
    if box and not box.start <= title < box.end:
        kept[box.start : box.end] = [False] * (box.end - box.start)


def _inserted(headers: dict[int, Block], blocks: list[Block], kept: list[bool]) -> Headed:
    visible, shown = [], []
    for index, block in enumerate(blocks):
        if index in headers:
            visible.append(headers[index])
            shown.append(headers[index])
        visible.append(block)
        if kept[index]:
            shown.append(block)
    return Headed(visible, shown, len(headers))


def with_headers(
    page: Reading, kept: list[bool], names: list[Name], says_thread: bool
) -> Headed | None:
    """None for a page that is no thread."""
    blocks = page.blocks
    title = next((i for i, block in enumerate(blocks) if kept[i] and block.level == 1), -1)
    thread = Thread(blocks, kept, names)
    posts = thread.posts()
    entries = _entries(page, posts, names, title)
    if len(entries) > 1 and not entries[0].author.text and _has_own_form(posts[0], posts[1]):
        entries = _entries(page, posts[1:], names, title)  # a notice, not an opening post
    if not (says_thread or _looks_like_a_thread(page, thread, entries)):
        return None
    reader = _Headers(page, kept, entries)
    stated = list(map(reader.stated, entries))
    if not _are_posts(stated, says_thread):
        return None
    headers = {}
    for entry, said in zip(entries, stated):
        _drop_profile(entry, thread, kept, title)
        reader.drop_restating(entry, said)
        after = title if entry is entries[0] and title in entry.own[:-1] else -1
        body = [index for index in entry.own if kept[index] and index > after]
        if body:
            headers[body[0]] = _header(said.line, entry, blocks, body[0])
    return _inserted(headers, blocks, kept)
