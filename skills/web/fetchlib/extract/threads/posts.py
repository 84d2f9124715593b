"""Where each post starts and ends, and which part of it the author wrote.

Unless the page declares it, a post is the smallest element around both a mark and some prose.
Its like are posts too, or a guest's words would be credited to the author above.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import accumulate
from operator import mul

from fetchlib.extract.relations import REGIONS
from fetchlib.extract.rules.choice import Choice
from fetchlib.extract.threads.declared import Facts
from fetchlib.extract.threads.marks import Mark
from fetchlib.markup.blocks.block import HEADING, IMAGE, Block
from fetchlib.markup.parse.tree import HEADINGS, Element

_LEAST_PROSE = 40  # bytes
_LIKELY = 0.4  # the chance from which a block counts as text
_TEASERS = REGIONS["related"] | REGIONS["promotion"]
_REPLY_OR_FORM = REGIONS["comments"] | REGIONS["form"] | REGIONS["byline"]
_REACH = 30  # levels between a block and its post
_LARGEST_FRAME = 60  # blocks; a name further from the text is not its author's
_ROLES_TRIED = 12
_EVENNESS = 0.8  # under 1, so that many posts count for more than one of the same size
_PARTS_OF_A_TEXT = frozenset(HEADINGS).union("p ul ol li pre blockquote a span".split())

Role = tuple[tuple[str, str], tuple[str, str]]


class Post:
    def __init__(self, roots: list[Element], body: Element | None = None) -> None:
        self.roots = roots  # several siblings, where it has no element of its own
        self.start, self.end = roots[0].start, roots[-1].end
        self.body = body
        self.own: list[int] = []  # its blocks, without those of the replies inside it
        self.has_own_form = False
        self.facts = Facts()
        self.line = ""


@lru_cache(maxsize=500)
def _first_name(names: str) -> str:
    return re.sub(r"\d+", "", names.strip().partition(" ")[0][:80])


def shape(element: Element) -> tuple[str, str]:
    return element.tag, _first_name(element.attrs.get("class") or element.attrs.get("id", ""))


def role(element: Element) -> Role:
    return shape(element), shape(element.parent or element)


def outwards(element: Element) -> list[Element]:
    return [element, *element.ancestors(_REACH)]


def is_prose(block: Block) -> bool:
    unlinked = (text for text, _, link in block.runs if not link)
    return block.kind not in (HEADING, IMAGE) and len("".join(unlinked).encode()) >= _LEAST_PROSE


def _count(places: list[int], element: Element) -> int:
    return bisect_left(places, element.end) - bisect_left(places, element.start)


def _innermost(elements: set[Element]) -> set[Element]:
    return elements - {above for element in elements for above in element.ancestors(_REACH)}


class PostFinder:
    def __init__(
        self, blocks: list[Block], choice: Choice, marks: list[Mark], says_thread: bool
    ) -> None:
        self.blocks = blocks
        self._places = sorted({mark.place for mark in marks})
        by_role = defaultdict(set)
        for mark in marks:
            by_role[shape(mark.element), shape(blocks[mark.place].element)].add(mark.place)
        self._roles = sorted(map(sorted, by_role.values()), key=len, reverse=True)[:_ROLES_TRIED]
        judged = choice.layout.blocks
        self.title = blocks.index(judged[choice.relations.title])
        chance_of = {b: max(c, keep / 2) for b, c, keep in zip(judged, choice.chances, choice.kept)}
        if says_thread:  # the model takes replies for an article's comments
            regions = zip(judged, choice.relations.regions)
            replies = [b for b, mask in regions if mask & _REPLY_OR_FORM == REGIONS["comments"]]
            chance_of.update({b: max(chance_of[b], 0.5) for b in replies if is_prose(b)})
        self.chances = [chance_of.get(block, 0.0) for block in blocks]
        no_text = {block for block, odd in zip(judged, choice.odd_regions) if odd & _TEASERS}
        no_text.update(blocks[index] for index in self._places)
        no_text.update(block for block in judged if block.text == blocks[self.title].text)
        self._texts = [
            i for i, c in enumerate(self.chances) if c > _LIKELY and blocks[i] not in no_text
        ]
        self._sizes = [0] * len(blocks)
        self._prose = [index for index in self._texts if is_prose(blocks[index])]
        for index in self._prose:
            self._sizes[index] = len(blocks[index].text)
        self._prose_before = [0, *accumulate(self._sizes)]
        lengths = [len(block.text) for block in blocks]
        self._length_before = [0, *accumulate(lengths)]
        self._likely_before = [0.0, *accumulate(map(mul, lengths, self.chances))]

    def prose(self, start: int, end: int) -> int:
        return self._prose_before[end] - self._prose_before[start]

    def could_be_a_post(self, element: Element) -> bool:
        return self.prose(element.start, element.end) > 0 and _count(self._places, element) > 0

    def _around(self, places: list[int], start: int, end: int, least: int = 0) -> set[Element]:
        """For each mark, the smallest element with some of the prose from `start` to `end`."""
        found = set()
        for place in places:
            for element in outwards(self.blocks[place].element):
                if self.prose(max(element.start, start), min(element.end, end)) > least:
                    found.add(element)
                    break
        return _innermost(found)

    def _widened(self, element: Element, places: list[int]) -> Element:
        """The score and the mark of acceptance often lie beside the element with the text."""
        is_reply = shape(element)[1] and shape(element) in map(shape, element.ancestors(_REACH))
        texts = self._texts if is_reply else self._prose  # its parent's text may be short
        for above in element.ancestors(_REACH):
            has_more = _count(texts, above) > _count(texts, element)
            has_others = _count(places, above) > _count(places, element)
            if has_more or has_others or above.start <= self.title < above.end:
                break
            element = above
        return element

    def _like(self, examples: set[Element], places: list[int]) -> set[Element]:
        roles = set(map(role, examples))
        parents = {element.parent for element in examples}
        taken = {places[bisect_left(places, element.start)] for element in examples}
        found, seen = set(), set(examples)
        for index in self._texts + places:
            for element in outwards(self.blocks[index].element):
                if element in seen:
                    break
                seen.add(element)
                is_nested = shape(element)[1] and _count(self._places, element)
                if role(element) in roles and (element.parent in parents or is_nested):
                    first = places[bisect_left(places, element.start) :][:1]
                    if not _count(places, element) or taken.isdisjoint(first):
                        found.add(element)
                        break
        return found

    def _runs(self, places: list[int], parent: Element) -> list[Post]:
        """Without elements of their own, posts run from each mark to the next."""
        runs: list[list[Element]] = []
        for child in parent.child_elements():
            if _count(places, child):
                runs.append([child])
            elif runs and child.end > child.start:
                runs[-1].append(child)
        posts = list(map(Post, runs))
        # Prose above the first mark may mean that each name stands below its text.
        is_clear = len(posts) > 1 and not self.prose(parent.start, posts[0].start)
        return posts if is_clear else []

    def _with_short_ones(self, around: set[Element], places: list[int]) -> set[Element]:
        """A reply of a few words has no prose, so the element around it may be its parent's."""
        by_mark = {places[bisect_left(places, element.start)]: element for element in around}
        for usual, count in Counter(map(shape, around)).most_common(1):
            for place in places if usual[1] and count > 1 else ():
                above = outwards(self.blocks[place].element)
                own = next((e for e in above if shape(e) == usual and _count(self._texts, e)), None)
                if own and places[bisect_left(places, own.start)] == place:
                    by_mark[place] = own
        return set(by_mark.values())

    def _marked_by(self, places: list[int]) -> list[Post]:
        around = self._around(places, 0, len(self.blocks))
        if len(around) == 1 and (runs := self._runs(places, *around)):
            return runs
        around = self._with_short_ones(around, places)
        examples = {self._widened(element, places) for element in around}
        named = {element for element in around if shape(element)[1]}
        like = {self._widened(e, places) for e in self._like(examples | named, places)}
        return [Post([element]) for element in examples | like]

    def _merit(self, posts: list[Post]) -> tuple[bool, int, int]:
        sizes = [sum(map(self._sizes.__getitem__, post.own)) for post in self._owning(posts)]
        # Between equals, the one that tells more short posts apart and has fewer empty ones.
        says = [any(self.chances[i] > _LIKELY / 2 for i in post.own) for post in posts]
        count = says.count(True) - 2 * says.count(False)
        return len(posts) > 1, int(sum(size**_EVENNESS for size in sizes)), count

    def _owning(self, posts: list[Post]) -> list[Post]:
        """In order, and each with its own blocks."""
        posts = sorted(posts, key=lambda post: (post.start, -post.end))
        owners: list[Post | None] = [None] * len(self.blocks)
        for post in posts:
            post.own = []
            owners[post.start : post.end] = [post] * (post.end - post.start)
        for index, owner in enumerate(owners):
            if owner:
                owner.own.append(index)
        return [post for post in posts if post.own]

    def by_structure(self) -> list[Post]:
        return max(map(self._marked_by, self._roles), key=self._merit, default=[])

    def by_texts(self, texts: list[range]) -> list[Post]:
        posts = []
        for text in texts:
            holders = (e for e in outwards(self.blocks[text.start].element) if e.end >= text.stop)
            if body := next((e for e in holders if e.tag not in _PARTS_OF_A_TEXT), None):
                posts.append(Post([self._widened(body, [])], body))
        return posts

    def _between(self, start: int, end: int) -> list[Post]:
        """Posts with a form of their own: a question, or an answer among comments."""
        places = self._places[bisect_left(self._places, start) : bisect_left(self._places, end)]
        below_title = self.title if start <= self.title < end else start
        least = 0 if start else self.prose(below_title, end) // 2
        posts = []
        for element in self._around(places, below_title, end, least):
            post = Post([self._widened(element, self._places if start else [])])
            post.start, post.end = max(post.start, start), min(post.end, end)
            post.has_own_form = True
            others = sum(chance <= _LIKELY for chance in self.chances[post.start : post.end])
            if others < _LARGEST_FRAME and element.start >= start:
                posts.append(post)
        return posts

    def completed(self, found: list[Post]) -> list[Post]:
        """In order, with the posts between them, and each with its own blocks and its body."""
        posts = sorted(found, key=lambda post: (post.start, -post.end))
        if len(posts) > 1 and posts[0].end >= posts[-1].end:
            posts[0].end = posts[1].start  # the opening post's element is the whole thread's
        ends = accumulate([0, *(post.end for post in posts)], max)
        starts = [*(post.start for post in posts), len(self.blocks)]
        for start, end in list(zip(ends, starts)):
            posts += self._between(start, end)
        posts = self._owning(posts)
        self._find_bodies(posts)
        return posts

    def _parts(self, post: Post, usual: list[set[int]]) -> dict[Role, Element]:
        """The elements that could be its body: they hold neither its name nor its date."""
        own = set(post.own)
        marked = sorted(min(own & places) for places in usual if own & places)
        marked = marked or sorted(own.intersection(self._places))[:1]
        parts: dict[Element, None] = {}
        for index in post.own:
            for element in outwards(self.blocks[index].element):
                is_part = element.end - element.start < len(own) and element.end - 1 in own
                if element in parts or not is_part or _count(marked, element):
                    break
                parts[element] = None
        ranked = sorted(parts, key=lambda part: self._gain(part, 0))
        return {role(element): element for element in ranked if element.tag not in _PARTS_OF_A_TEXT}

    def _gain(self, part: Element, cost: float) -> float:
        likely = self._likely_before[part.end] - self._likely_before[part.start]
        return likely - cost * (self._length_before[part.end] - self._length_before[part.start])

    def _find_bodies(self, posts: list[Post]) -> None:
        """The part that, over all posts, holds the most likely text and the least else."""
        usual = [set(places) for places in self._roles if len(places) * 3 > len(posts) * 2]
        parts = {post: self._parts(post, usual) for post in posts}
        counts = Counter(its_role for own in parts.values() for its_role in own)
        gains: defaultdict[Role, float] = defaultdict(float)
        for own in parts.values():
            for its_role, element in own.items():
                gains[its_role] += self._gain(element, _LIKELY) * (counts[its_role] > 1)
        # Answers and comments may each have a kind of body.
        for _ in range(2):
            best = max(
                (r for own in parts.values() for r in own), key=gains.__getitem__, default=None
            )
            if best and gains[best] > 0:
                for post in [post for post in parts if best in parts[post]]:
                    post.body = post.body or parts[post][best]
                    del parts[post]
