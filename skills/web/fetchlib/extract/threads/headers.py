"""Print a thread: one heading before each post, in place of the frame that said the same."""

from __future__ import annotations

import re
import textwrap
from collections import Counter

from fetchlib.extract.groups import letters
from fetchlib.extract.threads.facts import DATE_TEXT
from fetchlib.extract.threads.marks import LONGEST_LINE, labels, names_in
from fetchlib.extract.threads.posts import Post
from fetchlib.extract.threads.reader import Thread
from fetchlib.extract.threads.signs import LIKELY, is_prose, outwards
from fetchlib.markdown.write import DEEPEST_LEVEL, POST_LEVEL, escaped, imitates_post
from fetchlib.markup.blocks.block import IMAGE, PARAGRAPH, Block, Run, mark
from fetchlib.markup.parse.tree import Element

_SIGNATURE = r"signature|\bsig\b"
_ATTACHMENTS = r"(?<!has-)attach|uploaded"
_FILLER = 25  # letters of a button, or beside a name and a date
_SURE = 0.6  # the chance that text outside the posts needs
_ABOVE_TITLE = 5  # blocks in which a notice is the thread's, and not the site's
_QUOTED = 80  # characters that are left of a quotation
_CUT = " […]"
_NO_ONES = "(comments or other text)"  # heads what lies in no post, or it would seem the last one's


def _within(post: Post, block: Block, pattern: str) -> Element | None:
    """The outermost part of the post around the block that has such a tag or name."""
    parts = [element for element in outwards(block.element) if post.start < element.start]
    return next((e for e in parts[::-1] if re.search(pattern, f"{e.tag} {labels(e)}")), None)


def _restates(block: Block, author: str) -> bool:
    if len(block.text) > LONGEST_LINE:
        return False
    rest = re.sub(DATE_TEXT, "", block.text.replace(author, ""))
    return rest != block.text and sum(map(str.isalpha, rest)) < _FILLER


def _is_linked_title(block: Block) -> bool:
    if len(block.text) < _FILLER or not (block.runs and block.runs[0].link):
        return False
    is_bare = all(run.link for run in block.runs) and not re.search(DATE_TEXT, block.text)
    return is_bare or any("title" in labels(one) for one in outwards(block.element)[:3])


def _stays(post: Post, index: int, block: Block, was_kept: bool, is_repeated: bool) -> bool:
    """A body stays whole, however short. Of the frame, only prose stays that no other post has."""
    if _within(post, block, _SIGNATURE):
        return False
    if post.body and post.body.start <= index < post.body.end:
        is_button = len(block.text) < _FILLER and "expand" in labels(block.element)
        return not is_button and (was_kept or block.kind != IMAGE)
    if block.kind != IMAGE and _within(post, block, _ATTACHMENTS):
        return True
    if not post.facts.author and any(names_in([block], range(1))):
        return True  # the heading does not say it
    if not is_repeated and _is_linked_title(block):
        return True  # in a forum's search results, each post names its thread
    if post.body and (is_repeated or not is_prose(block)):
        return False
    return was_kept and not _restates(block, post.facts.author)


def _may_be_said(post: Post, block: Block) -> bool:
    """Whether it has words outside links, and is more than the post's name and date."""
    has_words = any(not run.link and re.search(r"[^\W\d]{2}|\+1", run.text) for run in block.runs)
    return has_words and bool(post.facts.author) and not _restates(block, post.facts.author)


def _who_did_what(post: Post, blocks: list[Block]) -> set[int]:
    """Where a post names several people, lines such as "edited 2 May" say who did what."""
    lines = [index for index in post.own if len(blocks[index].text) <= LONGEST_LINE]
    if post.facts.author or sum(any(names_in([blocks[at]], range(1))) for at in lines) < 2:
        return set()
    return {index for index in lines if re.search(DATE_TEXT, blocks[index].text)}


def _in_form(block: Block, start: int) -> bool:
    """Whether it lies in a form from that block on, as the rules for writing a reply do."""
    return any(one.tag == "form" and one.start >= start for one in outwards(block.element))


def _kept(thread: Thread, chosen: set[Block]) -> list[bool]:
    """Whether each block is printed.

    Outside the posts, what was chosen stays under the title, where a ticket has its state. Between
    posts it stays if it may be an event. Elsewhere are other threads, so only sure prose stays.
    """
    blocks, first = thread.blocks, thread.posts[0].start
    last = max(post.end for post in thread.posts)
    kept = []
    for index, (block, chance) in enumerate(zip(blocks, thread.chances)):
        if block not in chosen or block.text == blocks[thread.title].text:
            kept.append(False)
        elif thread.title < index < first:
            kept.append(True)
        elif first <= index < last:
            kept.append(is_prose(block) or chance > LIKELY)
        else:
            is_apart = index < min(thread.title, first) - _ABOVE_TITLE or _in_form(block, last)
            kept.append(chance > _SURE and is_prose(block) and not is_apart)
    copies = Counter(blocks[index].text for post in thread.posts for index in post.own)
    for post in thread.posts:
        roles = _who_did_what(post, blocks)
        for index in post.own:
            block = blocks[index]
            stays = _stays(post, index, block, block in chosen, copies[block.text] > 1)
            kept[index] = stays or index in roles
        if not (post.has_own_form or any(kept[index] for index in post.own)):
            # A post of a few words, which the model took for part of the frame.
            for index in post.own:
                block = blocks[index]
                kept[index] = copies[block.text] == 1 and _may_be_said(post, block)
    if thread.title in thread.posts[0].own and blocks[thread.title].level:
        kept[first : thread.title] = [False] * (thread.title - first)
    kept[thread.title] = blocks[thread.title] in chosen
    return kept


def _cut(block: Block) -> None:
    block.text = textwrap.shorten(block.text.removesuffix(_CUT) + _CUT, _QUOTED, placeholder=_CUT)
    block.runs = [Run(block.text)]


def _shorten_quotations(thread: Thread, kept: list[bool]) -> set[int]:
    """Cut each quotation of an earlier post to its opening. Return the blocks that this drops."""
    above: set[str] = set()
    needless = set()
    for post in thread.posts:
        texts = {index: letters(thread.blocks[index].text) for index in post.own if kept[index]}
        openings: dict[Element, Block] = {}
        for index, text in texts.items():
            block = thread.blocks[index]
            quotation = _within(post, block, "quote") if text in above else None
            if not quotation or post.facts.is_accepted:  # that one is read on its own
                openings.clear()
            elif quotation in openings:
                needless.add(index)
                _cut(openings[quotation])
            elif block.kind == PARAGRAPH and is_prose(block):
                openings[quotation] = block
                if len(block.text) > LONGEST_LINE:
                    _cut(block)
        above.update(texts.values())
    return needless


def _heading(text: str, before: Block) -> Block:
    return mark(escaped(text), before, POST_LEVEL)


def _header(post: Post, blocks: list[Block], first: int) -> Block:
    """Make a post's heading. Its own headings sink, and it leaves any list of posts."""
    header = _heading(post.line, blocks[first])
    around = set(outwards(post.body or post.roots[0]))
    for index in post.own:
        block = blocks[index]
        block.containers = tuple(c for c in block.containers if c.element not in around)
        if block.level and imitates_post(block.text):
            block.kind, block.level = PARAGRAPH, 0
        if index >= first and block.level:
            block.level = min(block.level + POST_LEVEL, DEEPEST_LEVEL)
        if index <= first:
            header.anchors += block.anchors
            block.anchors = []
    return header


def _headers(thread: Thread, kept: list[bool]) -> dict[int, Block]:
    """A heading for each block at which the writer changes, by the block's index."""
    blocks = thread.blocks
    owners = {index: post for post in thread.posts for index in post.own}
    headers: dict[int, Block] = {}
    headed: set[Post] = set()
    last = None
    for index in filter(kept.__getitem__, range(len(blocks))):
        post = owners.get(index)
        if index == thread.title and blocks[index].level and not headed:
            blocks[index].level = 1  # or it might pass for a post
            continue
        if post is not last and post and post not in headed:
            headers[index] = _header(post, blocks, index)
            headed.add(post)
        elif post is not last:
            headers[index] = _heading(post.line if post else _NO_ONES, blocks[index])
        last = post
    return headers


def with_headers(thread: Thread, chosen: list[Block]) -> tuple[list[Block], list[Block]]:
    """All visible blocks, and those that are shown."""
    kept = _kept(thread, set(chosen))
    needless = _shorten_quotations(thread, kept)
    headers = _headers(thread, kept)
    visible, shown = [], []
    for index, block in enumerate(thread.blocks):
        if index not in needless:
            both = [headers[index], block] if index in headers else [block]
            visible += both
            shown += both if kept[index] else []
    return visible, shown
