"""Where the content lies, judged from the blocks that the model finds likely.

    <nav>...</nav>
    <main>                                      the frame: what the page calls its content
      <div><h1>sluice</h1> 7.3.1</div>          the head: from the title's box to the text
      <div><p>...</p><p>...</p></div>           the body: the element around the likely blocks
      <div>Licence: Zlib</div>                  beside the body, but in the frame
    </main>

The extent runs from the start of the head to the end of the body.
"""

from __future__ import annotations

from enum import Enum

from fetchlib.base.typed import NamedTuple
from fetchlib.extract.groups import SHORT_PAGE, Group, PageLayout, letters
from fetchlib.extract.headline import names_the_site, title_parts
from fetchlib.extract.prices import has_price
from fetchlib.extract.relations import CHROME
from fetchlib.extract.rules.choice import Choice

_BODY_SHARE = 0.9  # of the likely text
_LEVELS_TO_TITLE = 5  # from the body up to an element that holds the title too
_MUCH = 0.5  # times the frame's text; on a short page, any is much
_LONGEST_HEAD = 40  # blocks from the title to the first likely one
_LINES_ABOVE_TITLE = 3
_FEWEST_CODE_ELEMENTS = 3
_FEWEST_OFFERS = 3  # one or two prices may be a basket's total or the postage
_FEW_IMAGES = 5
_FEW_SCRIPTS = 12
_LONGEST_CREDIT = 300  # characters
_GENERATORS = (
    "antora asciidoc docbook docfx docusaurus docutils doxygen dartdoc exdoc gtk-doc haddock "
    "javadoc makeinfo mdbook mediawiki mkdocs pdoc rustdoc sphinx starlight texi2 typedoc "
    "vitepress vuepress"
).split()
_PERMALINK = "headerlink"  # Sphinx and MkDocs often name no generator, but give headings this link


class Genre(Enum):
    """It says how much furniture to expect among the content."""

    DOCUMENT = "a manual, or a plain page"
    NEWS = "a page that calls itself a news article"
    ARTICLE = "any other article"
    THREAD = "a page of posts"
    OTHER = "a shop, a list or the like"

    @property
    def is_story(self) -> bool:
        return self in (Genre.NEWS, Genre.ARTICLE)


class Extent(NamedTuple):
    genre: Genre
    title: int  # the index of its block, or -1 if the page shows none
    frame: Group
    body: Group
    span: range  # the head and the body
    text: range  # from the first likely block in the body to the last


def _is_generated(layout: PageLayout) -> bool:
    generator = layout.metadata.tags.get("generator", "").lower()
    last_line = layout.blocks[-1].text[:_LONGEST_CREDIT].lower()
    if last_line.startswith("generated "):
        generator += last_line
    if any(name in generator for name in _GENERATORS):
        return True
    return any(link.attrs.get("class") == _PERMALINK for link in layout.tree.by_tag["a"])


def genre_of(choice: Choice) -> Genre:
    layout, kinds = choice.layout, choice.relations.kinds
    by_tag = layout.tree.by_tag
    if _is_generated(layout):
        return Genre.DOCUMENT
    has_code = len(by_tag["pre"]) + len(by_tag["code"]) >= _FEWEST_CODE_ELEMENTS
    if has_code and ("manual" in kinds or not kinds):
        return Genre.DOCUMENT
    if "article" in kinds:
        is_news = any(name.endswith("newsarticle") for name in layout.metadata.types)
        return Genre.NEWS if is_news else Genre.ARTICLE
    is_plain = len(by_tag["img"]) <= _FEW_IMAGES and len(by_tag["script"]) <= _FEW_SCRIPTS
    return Genre.DOCUMENT if is_plain and not kinds else Genre.OTHER


def _upper_headline(choice: Choice) -> int:
    """A repository's name stands far above its README, whose own <h1> may seem the headline."""
    layout, title = choice.layout, choice.relations.title
    name = title_parts(layout)[0]
    for index, block in enumerate(layout.blocks[:title]):
        is_named = block.level == 1 and name and name in letters(block.text.lower())
        if is_named and not names_the_site(layout, index):
            return index
    return title


def _title(choice: Choice) -> int:
    """Return the headline's index. A line named "title" above the text beats a minor heading."""
    index = _upper_headline(choice)
    block = choice.layout.blocks[index]
    is_stated = block.text.lower() in choice.layout.metadata.window_title.lower()
    headline = index if index or block.level or is_stated else -1
    first = choice.kept.index(True)
    if 0 <= headline <= first or block.level == 1:
        return headline
    for leaf in choice.layout.leaves[max(first - _LINES_ABOVE_TITLE, 0) : first]:
        if "title" in leaf.names | leaf.parent.names:
            return leaf.start
    return headline


def _outwards(group: Group) -> list[Group]:
    groups = [group]
    while groups[-1].index:
        groups.append(groups[-1].parent)
    return groups


def _is_landmark(group: Group) -> bool:
    return any(one.tag == "main" or one.get("role") == "main" for one in group.elements)


def _misses_much(choice: Choice, frame: Group) -> bool:
    """Whether much plain text lies below the frame, as an API's operations below its summary."""
    below = range(frame.end, len(choice.kept))
    plain = [i for i in below if not (choice.odd_regions[i] & CHROME or choice.is_link(i))]
    much = 0 if choice.layout.total < SHORT_PAGE else choice.layout.size(frame) * _MUCH
    return sum(choice.layout.sizes[i] for i in plain) > much


def _frame(choice: Choice, body: Group, genre: Genre, title: int) -> Group:
    around = _outwards(body)
    likely = choice.kept_indexes()
    is_one_block = len(likely) == 1  # a body always has several, so it may be wider than <main>
    landmarks = _outwards(choice.layout.leaves[likely[0]]) if is_one_block else around
    articles = [group for group in landmarks if "<article" in group.names]
    mains = [group for group in landmarks if _is_landmark(group)]
    titled = [group for group in around[:_LEVELS_TO_TITLE] if title in group.span()]
    if genre.is_story:
        return (articles or titled or mains or around)[0]
    frame = (mains or articles or titled or around)[0]
    is_plain = genre is Genre.DOCUMENT or choice.layout.total < SHORT_PAGE
    if is_plain and not (mains or articles) and _misses_much(choice, frame):
        return around[-1]
    return frame


def _head_start(choice: Choice, first: int, frame: Group, title: int) -> int:
    """Return where the head starts. A line or two may stand above the title, in the same box."""
    is_framed = frame.index and title in frame.span()
    is_near = first - title <= _LONGEST_HEAD or choice.layout.blocks[title].level == 1
    is_head = 0 <= title <= first and (is_framed or is_near)
    top = title if is_head else first
    box = choice.layout.leaves[top].parent
    return box.start if box.index and top - box.start <= _LINES_ABOVE_TITLE else top


def _over_plain_lines(choice: Choice, start: int) -> int:
    """Move the start up over a few lines of no menu. A generated title is often a mere <div>."""
    highest = max(start - _LINES_ABOVE_TITLE, 0)
    for index in reversed(range(highest, start)):
        if choice.is_link(index) or choice.odd_regions[index] & CHROME:
            return index + 1
    return highest


def _offers_apart(choice: Choice, genre: Genre, body: Group) -> list[int]:
    """Return the prices of a page whose likely text has none, as a shop's small print has none."""
    if genre is not Genre.OTHER or choice.kept_size() > SHORT_PAGE:
        return []
    plain = (index for index, odd in enumerate(choice.odd_regions) if not odd & CHROME)
    priced = [index for index in plain if has_price(choice.layout.blocks[index].text)]
    is_apart = len(priced) >= _FEWEST_OFFERS and set(priced).isdisjoint(body.span())
    return priced if is_apart else []


def extent_of(choice: Choice, genre: Genre) -> Extent:
    relations = choice.relations
    body = relations.holder(relations.running_total(choice.kept), _BODY_SHARE)
    title = _title(choice)
    frame = _frame(choice, body, genre, title)
    if genre is Genre.DOCUMENT or choice.layout.total < SHORT_PAGE:
        body = frame
    offers = _offers_apart(choice, genre, body)
    if offers:
        frame = body = choice.layout.groups[0]
    likely = [index for index in body.span() if choice.kept[index]]
    text = range(likely[0], likely[-1] + 1)
    start = _head_start(choice, text.start, frame, title)
    if genre is Genre.DOCUMENT:
        start = _over_plain_lines(choice, min(start, body.start) if body.index else start)
    if offers:
        start = min(start, choice.layout.leaves[offers[0]].parent.start)
    end = body.end
    while not body.index and end > text.stop and choice.odd_regions[end - 1] & CHROME:
        end -= 1  # the body is the whole page, and this is the site's footer
    return Extent(genre, title, frame, body, range(start, end), text)
