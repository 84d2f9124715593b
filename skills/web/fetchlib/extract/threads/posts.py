"""Find where each post starts and ends, where the page does not declare it.

A post is the smallest element that holds both a mark and some prose (signs.py explains these):

    <div class=post>                                 widened, to take in the score
      <b class=votes>7</b>
      <div class=main>                               the smallest around both
        <a class=nick>ann</a>                        a mark
        <p>The pump runs for a minute and ...</p>    prose
      </div>
    </div>
    <div class=post> a guest: Thanks! </div>         a post too, since it looks like one

A page has several series of marks: names, dates, the names of those who liked a post. Each series
gives a set of posts, and `by_structure` takes the best set. `with_posts_in_gaps` then adds those
with a form of their own, such as a question above its answers.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter

from fetchlib.base.typed import NamedTuple
from fetchlib.extract.threads.declared import Facts
from fetchlib.extract.threads.signs import LIKELY, REACH, Signs, count_in, look, outwards, role
from fetchlib.markup.parse.tree import HEADINGS, Element

PARTS_OF_A_TEXT = frozenset(HEADINGS).union("p ul ol li pre blockquote a span".split())
_LARGEST_FRAME = 60  # blocks; a name further from the text is not its author's
_EVENNESS = 0.8  # an exponent under 1, so that many posts count for more than one of their size


class Post:
    def __init__(self, roots: list[Element], body: Element | None = None) -> None:
        self.roots = roots  # one element, or several siblings where it has none of its own
        self.start = roots[0].start
        self.end = roots[-1].end
        self.body = body  # the part that the author wrote, if that is known
        self.own: list[int] = []  # its blocks, without those of the replies inside it
        self.has_own_form = False  # it does not look like the other posts
        self.is_comment = False  # on a question or an answer
        self.facts = Facts()
        self.line = ""  # the words of its heading


class _Merit(NamedTuple):
    """How good a set of posts is. An earlier field goes before a later one."""

    has_several: bool
    prose: int  # how much they hold, and how evenly
    filled: int  # posts that say something, less twice the empty ones


def _first_mark(element: Element, marks: list[int]) -> int:
    """The first of the marks in an element that holds some."""
    return marks[bisect_left(marks, element.start)]


def _smallest_with_prose(
    signs: Signs, marks: list[int], within: range, more_than: int = 0
) -> set[Element]:
    """For each mark, the smallest element around it with prose among the blocks `within`.

    One that holds another of them is left out: its mark is the page's, and no post's.
    """
    found = set()
    for mark in marks:
        for element in outwards(signs.blocks[mark].element):
            start, end = max(element.start, within.start), min(element.end, within.stop)
            if signs.prose_between(start, end) > more_than:
                found.add(element)
                break
    return found - {outer for element in found for outer in element.ancestors(REACH)}


def _widened(signs: Signs, element: Element, marks: list[int]) -> Element:
    """The largest element around it that adds no text, no mark and not the page's title."""
    is_nested = look(element).name and look(element) in map(look, element.ancestors(REACH))
    texts = signs.remarks if is_nested else signs.prose  # the post around a reply may be short
    for outer in element.ancestors(REACH):
        adds_text = count_in(outer, texts) > count_in(element, texts)
        adds_mark = count_in(outer, marks) > count_in(element, marks)
        if adds_text or adds_mark or outer.start <= signs.title < outer.end:
            break
        element = outer
    return element


def _lookalikes(signs: Signs, examples: set[Element], series: list[int]) -> set[Element]:
    """The other elements in the role of the examples, such as a guest's post, which has no mark.

    They are sought outwards from each text, and from each mark, whose post may have no likely text.
    Without them, a guest's words would stand under "(comments or other text)".
    """
    roles = set(map(role, examples))
    parents = {example.parent for example in examples}
    used_marks = {_first_mark(example, series) for example in examples}

    def is_like_them(element: Element) -> bool:
        if role(element) not in roles:
            return False
        if count_in(element, series) and _first_mark(element, series) in used_marks:
            return False  # it is a part of an example, or a box around one
        may_be_nested = look(element).name and count_in(element, signs.marks)
        return element.parent in parents or bool(may_be_nested)

    found, seen = set(), set(examples)
    for index in signs.texts + series:
        for element in outwards(signs.blocks[index].element):
            if element in seen:
                break
            seen.add(element)
            if is_like_them(element):
                found.add(element)
                break
    return found


def _from_mark_to_mark(signs: Signs, parent: Element, series: list[int]) -> list[Post]:
    """Posts with no element of their own: each is a child with a mark, and those up to the next."""
    groups: list[list[Element]] = []
    for child in parent.child_elements():
        if count_in(child, series):
            groups.append([child])
        elif groups and child.end > child.start:
            groups[-1].append(child)
    if len(groups) < 2:
        return []
    if signs.prose_between(parent.start, groups[0][0].start):
        return []  # each name may stand below its text
    return [Post(group) for group in groups]


def _with_short_replies(signs: Signs, found: set[Element], series: list[int]) -> set[Element]:
    """A reply of a few words has no prose, so its mark has led to the post around it.

    Give each mark the nearest element that looks as most posts do, if that holds any text.
    """
    by_mark = {_first_mark(element, series): element for element in found}
    usual, times = Counter(map(look, found)).most_common(1)[0]
    if usual.name and times > 1:
        for mark in series:
            alike = (one for one in outwards(signs.blocks[mark].element) if look(one) == usual)
            own = next((one for one in alike if count_in(one, signs.texts)), None)
            if own and _first_mark(own, series) == mark:
                by_mark[mark] = own
    return set(by_mark.values())


def _marked_by(signs: Signs, series: list[int]) -> list[Post]:
    """The posts that one series of marks gives."""
    smallest = _smallest_with_prose(signs, series, range(len(signs.blocks)))
    if not smallest:
        return []
    if len(smallest) == 1 and (posts := _from_mark_to_mark(signs, next(iter(smallest)), series)):
        return posts
    smallest = _with_short_replies(signs, smallest, series)
    elements = {_widened(signs, element, series) for element in smallest}
    examples = elements | {element for element in smallest if look(element).name}
    elements |= {_widened(signs, one, series) for one in _lookalikes(signs, examples, series)}
    return [Post([element]) for element in elements]


def _in_order(posts: list[Post]) -> list[Post]:
    """A post comes before the replies inside it."""
    return sorted(posts, key=lambda post: (post.start, -post.end))


def _share_out_blocks(posts: list[Post], count: int) -> list[Post]:
    """Give each block to the innermost post around it. Return those that got any, in order."""
    posts = _in_order(posts)
    owners: list[Post | None] = [None] * count
    for post in posts:
        post.own = []
        owners[post.start : post.end] = [post] * (post.end - post.start)
    for index, owner in enumerate(owners):
        if owner:
            owner.own.append(index)
    return [post for post in posts if post.own]


def _merit(signs: Signs, posts: list[Post]) -> _Merit:
    _share_out_blocks(posts, len(signs.blocks))
    sizes = [sum(signs.prose_sizes[index] for index in post.own) for post in posts]
    filled = sum(any(signs.chances[index] > LIKELY / 2 for index in post.own) for post in posts)
    return _Merit(
        has_several=len(posts) > 1,
        prose=int(sum(size**_EVENNESS for size in sorted(sizes))),
        filled=filled - 2 * (len(posts) - filled),
    )


def by_structure(signs: Signs) -> list[Post]:
    candidates = (_marked_by(signs, series) for series in signs.series)
    return max(candidates, key=lambda posts: _merit(signs, posts), default=[])


def by_texts(signs: Signs, texts: list[range]) -> list[Post]:
    """The posts around texts that JSON-LD has declared. Each text is a range of blocks."""
    posts = []
    for text in texts:
        for body in outwards(signs.blocks[text.start].element):
            if body.end >= text.stop and body.tag not in PARTS_OF_A_TEXT:
                posts.append(Post([_widened(signs, body, [])], body))
                break
    return posts


def _in_gap(signs: Signs, gap: range) -> list[Post]:
    """The marked posts among blocks that no post has: a question, or an answer among comments."""
    marks = signs.marks[bisect_left(signs.marks, gap.start) : bisect_left(signs.marks, gap.stop)]
    below_title = range(signs.title, gap.stop) if signs.title in gap else gap
    # The top of the page has one post at most. It holds most of the prose there, and any marks.
    is_top = gap.start == 0
    more_than = signs.prose_between(below_title.start, gap.stop) // 2 if is_top else 0
    posts = []
    for element in _smallest_with_prose(signs, marks, below_title, more_than):
        post = Post([_widened(signs, element, [] if is_top else signs.marks)])
        post.start = max(post.start, gap.start)
        post.end = min(post.end, gap.stop)
        post.has_own_form = True
        frame = sum(chance <= LIKELY for chance in signs.chances[post.start : post.end])
        if frame < _LARGEST_FRAME and element.start >= gap.start:
            posts.append(post)
    return posts


def with_posts_in_gaps(signs: Signs, found: list[Post]) -> list[Post]:
    """Return these posts and those in the gaps between them, in order and with their blocks."""
    posts = _in_order(found)
    if len(posts) > 1 and posts[0].end >= posts[-1].end:
        posts[0].end = posts[1].start  # the opening post's element is the whole thread's
    others: list[Post] = []
    covered = 0  # the end of the posts so far
    for post in posts:
        others += _in_gap(signs, range(covered, post.start))
        covered = max(covered, post.end)
    others += _in_gap(signs, range(covered, len(signs.blocks)))
    return _share_out_blocks(posts + others, len(signs.blocks))
