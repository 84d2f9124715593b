"""Read a page as a thread, or find that it is none.

`thread_of` gathers the signs, takes the posts that the page declares or else finds them
(posts.py), finds their bodies (bodies.py), and reads author, date and score from the frame around
each body (facts.py). Last it checks that these are posts, and not teasers or an article's comments.
"""

from __future__ import annotations

import re
from bisect import bisect_left

from fetchlib.base.typed import NamedTuple
from fetchlib.extract.page import Reading
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.rules.story import ARTICLE_SIZE, is_article
from fetchlib.extract.threads import declared, facts
from fetchlib.extract.threads.bodies import find_bodies
from fetchlib.extract.threads.declared import Facts
from fetchlib.extract.threads.marks import BY_LINK, has_timestamps, labels, names_in, sureness
from fetchlib.extract.threads.posts import Post, by_structure, by_texts, with_posts_in_gaps
from fetchlib.extract.threads.signs import Signs, look, outwards
from fetchlib.markdown.write import post_line
from fetchlib.markup.blocks.block import Block
from fetchlib.markup.parse.tree import Element

_LEAST_SHARE = 0.5  # of the prose, on a page that does not call itself a thread
_NEAR_THE_TITLE = 12  # blocks
_TEASER_OPENING = 3  # blocks
_SHORTEST_TITLE = 25  # bytes


class Thread(NamedTuple):
    blocks: list[Block]
    chances: list[float]
    title: int
    posts: list[Post]


def _posts(signs: Signs, scopes: dict[Element, Element], texts: list[range]) -> list[Post]:
    in_microdata = [
        Post([e], text if text.end > text.start else None) for e, text in scopes.items()
    ]
    if len(in_microdata) > 1:
        return in_microdata
    found = by_structure(signs)
    starts = sorted(text.start for text in texts)
    # JSON-LD may list only some posts, so it leads only where the structure fails to part them.
    parted = {bisect_left(starts, post.end) for post in found}
    if len(parted) < 2 <= len(texts):
        return by_texts(signs, texts)
    return found if len(found) > 1 else in_microdata or found


def _is_comment(element: Element) -> bool:
    return "comment" in labels(element) or declared.kind(element) == "Comment"


def _frame(post: Post, roots: set[Element], signs: Signs) -> facts.Frame:
    """The elements that the site put around a post's text. Comments on it cease to be its own."""
    comments: set[int] = set()
    has_comments = not any(map(_is_comment, post.roots))

    def is_foreign(element: Element) -> bool:
        if element is post.body or element in roots or element.start >= post.end:
            return True
        is_below = (
            element.start >= post.body.end
            if post.body
            else signs.prose_between(post.start, element.start) > 0
        )
        is_comment = signs.could_be_a_post(element) or (has_comments and _is_comment(element))
        if is_below and is_comment:
            comments.update(range(element.start, min(element.end, post.end)))
            return True
        return element.tag in ("blockquote", "pre", "svg")

    outer = [root for root in post.roots if root is not post.body]
    nodes = [node for root in outer for node in (root, *root.walk(is_foreign))]
    post.own = [index for index in post.own if index not in comments]
    elements = [node for node in nodes if not isinstance(node, str)]
    textless = {
        element for element in elements if not signs.prose_between(element.start, element.end)
    }
    if post.body:
        textless.difference_update(post.body.ancestors())
    inside = set(elements)
    own = [signs.blocks[i] for i in post.own if post.body or not signs.prose_between(i, i + 1)]
    return facts.Frame(elements, [b for b in own if b.runs and b.element in inside], textless)


def _state(thread: Thread) -> str:
    """The state of an issue or a pull request, such as "closed", if it has one."""
    for block in thread.blocks[thread.title : thread.title + _NEAR_THE_TITLE]:
        for element in (block.element, *block.inline):
            text = facts.text_of(element) if re.search("state|status", labels(element)) else ""
            if re.fullmatch(r"open|draft|merged|closed(?: as [a-z ]{1,20})?", text.lower()):
                return text.lower()
    return ""


def _replies_to(post: Post, earlier: Post) -> bool:
    """Whether it lies in that post, or beside it in a box like the one around that post."""
    root = earlier.roots[-1]
    if post.start < root.end:
        return True
    if not root.parent or post.start >= root.parent.end:
        return False
    around = outwards(post.body or post.roots[0])
    inner = [look(element) for element in around if element.start >= root.end]
    return look(root.parent) in inner[:-1] and inner[-1] != look(root)


def _write_lines(thread: Thread) -> None:
    first, *replies = thread.posts
    first.line = post_line(*first.facts, [_state(thread)]) or "(no name)"
    comments = {post for post in replies if any(map(_is_comment, outwards(post.roots[0])[:2]))}
    has_answers = any(p.has_own_form and p.facts.author and p not in comments for p in replies)
    above: list[Post] = []  # the posts that the next one may lie in
    for post in replies:
        while above and not _replies_to(post, above[-1]):
            above.pop()
        more = [f"reply to {other.facts.author}" for other in above[-1:] if other.facts.author]
        if post in comments and (has_answers or declared.kind(first.roots[0]) == "Question"):
            post.is_comment = True
            more.insert(0, "comment")
        post.line = post_line(*post.facts, more) or "(no name)"
        above.append(post)


def _is_list_of_teasers(blocks: list[Block], posts: list[Post]) -> bool:
    """Whether most of them open with a long link, each to another page."""
    titles = {}
    for post in posts:
        texts = [blocks[index] for index in post.own if blocks[index].runs][:_TEASER_OPENING]
        for text, _, link in [run for block in texts for run in block.runs]:
            is_long = len(text.encode()) > _SHORTEST_TITLE
            if link and is_long and not re.search(facts.DATE_TEXT, text):
                titles[text] = link.get("href").partition("#")[0]
                break
    return len(set(titles.values())) * 2 > len(posts) > 2


def _is_the_content(choice: Choice, signs: Signs, thread: Thread) -> bool:
    """Whether the posts are what the page is for, and not the comments under an article."""
    alike = [post for post in thread.posts if not post.has_own_form]
    in_posts = sum(signs.prose_between(index, index + 1) for post in alike for index in post.own)
    total = signs.prose_between(0, len(thread.blocks))
    if len({post.facts.author for post in thread.posts}) < 2 or in_posts < total * _LEAST_SHARE:
        return False
    return total - in_posts <= ARTICLE_SIZE or not is_article(choice)


def _are_posts(stated: list[Facts], says_thread: bool, profiles: int) -> bool:
    """Bylines and quotations name people too, but seldom date each or link to a profile."""
    are_named = sum(bool(said.author) for said in stated) * 2 > len(stated)
    are_dated = sum(bool(said.date or said.score) for said in stated) * 2 > len(stated)
    if len(stated) > 2 and (says_thread or profiles >= len(stated)):
        return are_named or (are_dated and says_thread)
    return are_named and are_dated


def thread_of(page: Reading, choice: Choice, says_thread: bool) -> Thread | None:
    blocks = page.blocks
    marks = list(names_in(blocks, range(len(blocks))))
    if says_thread or has_timestamps(choice):
        marks += facts.dates_in(blocks)
    scopes, linked = declared.scopes(page), declared.linked(page)
    signs = Signs(blocks, choice, marks, says_thread)
    found = _posts(signs, scopes, list(linked))
    posts = with_posts_in_gaps(signs, found) if found else []
    find_bodies(signs, posts)
    roots = {root for post in posts for root in post.roots}
    facts.read({post: _frame(post, roots, signs) for post in posts}, linked, page.visibility)
    thread = Thread(blocks, signs.chances, signs.title, posts)
    profiles = sum(bool(sureness(mark.element) & BY_LINK) for mark in marks)
    if not _are_posts([post.facts for post in posts], says_thread, profiles):
        return None
    if not (scopes or linked) and _is_list_of_teasers(blocks, posts):
        return None
    _write_lines(thread)
    return thread if says_thread or _is_the_content(choice, signs, thread) else None
