"""Ask a site for the lists of its own pages, and give their entries to the frontier.

A search index is best, since it tells each page's words. Failing that there are llms.txt,
sitemaps and Sphinx's objects.inv. Most of their addresses are guesses, and each round of guesses
costs a round trip, so the likely ones are asked together and the unlikely ones only after them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from fetchlib.base.typed import NamedTuple
from fetchlib.base.urls import Url, joined
from fetchlib.crawl import indexes
from fetchlib.crawl.frontier import Frontier
from fetchlib.crawl.indexes import Generator
from fetchlib.crawl.scope import Scope
from fetchlib.crawl.visitor import Visitor
from fetchlib.find.relevance import Relevance
from fetchlib.markdown.inline import Link, links_in

_SITEMAPS_AT_ONCE = 3
_SITEMAP_ROUNDS = 3  # before any page is read; an index of sitemaps takes one for each level
# Its menus are made by a script, so no link leads to these.
_DOXYGEN_CONTENTS = ("pages.html", "topics.html", "modules.html", "annotated.html")
_LENGTH_BY_VOCABULARY = 1.55  # a page with n different words has about n to this power characters


class _IndexFile(NamedTuple):
    name: str  # in our words
    address: str
    read: Callable[[str, str], bool]  # takes the text and the root, and says if it was of use
    root: str


class SiteIndexes:
    def __init__(
        self, scope: Scope, visitor: Visitor, frontier: Frontier, relevance: Relevance
    ) -> None:
        self._scope = scope
        self._visitor = visitor
        self._frontier = frontier
        self._relevance = relevance
        self._folder = scope.start.origin + scope.folder
        self._asked: set[Url] = set()
        self._sitemaps: dict[Url, int] = {}  # that the site names and that wait, with their merit
        self._missed = 0  # files that could not be had in full, or are on another host
        self.used: list[str] = []

    @property
    def unread(self) -> int:
        """How many of the site's lists may hold pages that the frontier lacks."""
        return self._missed + len(self._sitemaps)

    def _note_sitemaps(self, addresses: list[str]) -> None:
        """Put them first in the queue, so that an index of indexes is followed down to pages."""
        relevances = [Relevance([self._scope.folder, "docs pages"]), self._relevance]
        named = {}
        for url in map(self._scope.on_site, addresses):
            self._missed += url is None
            if url and url not in self._asked:
                named[url] = sum(bin(words.of_text(url.target)).count("1") for words in relevances)
        self._sitemaps = named | self._sitemaps

    def _add(self, entries: Iterable[Link], root: str) -> bool:
        addresses: dict[str, str] = {}

        def whole() -> Iterator[Link]:
            for entry in entries:
                reference, _, fragment = entry.url.partition("#")
                if reference not in addresses:
                    addresses[reference] = joined(root, reference)
                yield entry._replace(url=f"{addresses[reference]}#{fragment}")

        self._frontier.add(whole(), is_index=True)
        return any(map(self._scope.page_at, addresses.values()))

    def _read_llms(self, text: str, root: str) -> bool:
        is_html = text.lstrip().startswith("<")  # some sites answer any path with their front page
        return not is_html and self._add(links_in(text), root)

    def _read_sitemap(self, text: str, root: str) -> bool:
        pages, further = indexes.sitemap(text)
        self._note_sitemaps([joined(root, address) for address in further])
        return self._add(pages, root)

    def _read_inventory(self, text: str, root: str) -> bool:
        return self._add(indexes.inventory(text), root)

    def _read_sphinx(self, text: str, root: str) -> bool:
        pages = indexes.sphinx(text, self._relevance)
        has_folder_urls = self._frontier.has_folder_urls
        for page in pages:
            if has_folder_urls:
                address = f"{root}{page.name}".removesuffix("/index") + "/"
            else:
                address = f"{root}{page.name}.html"
            size = round(page.vocabulary**_LENGTH_BY_VOCABULARY)
            self._frontier.add_page(address, page.labels, page.in_text, size)
        return bool(pages)

    def _read_search_index(self, text: str, root: str) -> bool:
        entries = indexes.mdbook if '"doc_urls"' in text else indexes.mkdocs
        is_of_use = self._read_sphinx(text, root) or self._add(entries(text), root)
        self._frontier.has_full_index |= is_of_use
        return is_of_use

    def _search_indexes(self, generator: Generator, root: str) -> list[_IndexFile]:
        names = {
            indexes.SPHINX: ["searchindex.js"],
            indexes.MDBOOK: [generator.index_name or "searchindex.js"],
            indexes.MKDOCS: ["search/search_index.json"],
            indexes.ZENSICAL: ["search.json"],
        }.get(generator.name, ["search/search_index.json", "searchindex.js"])
        file = partial(_IndexFile, "search index", read=self._read_search_index, root=root)
        return [file(address=root + name) for name in names]

    def _sitemap(self, address: str) -> _IndexFile:
        return _IndexFile("sitemap", address, self._read_sitemap, self._folder)

    def read_sitemaps(self, most: int) -> bool:
        """Read the waiting sitemaps whose names fit best. Return whether there was any."""
        best = self._take_sitemaps(most)
        self._ask(best)
        return bool(best)

    def _take_sitemaps(self, most: int) -> list[_IndexFile]:
        ranked = sorted(self._sitemaps, key=self._sitemaps.__getitem__, reverse=True)
        best = ranked[: min(max(most, 0), _SITEMAPS_AT_ONCE)]
        for url in best:
            del self._sitemaps[url]
        return [self._sitemap(url.address) for url in best]

    def _ask(self, files: Iterable[_IndexFile]) -> None:
        """Fetch the files side by side and read them, except those that were asked before."""
        wanted: dict[Url, _IndexFile] = {}
        for file in files:
            url = self._scope.on_site(file.address)
            if url and url not in self._asked:
                self._asked.add(url)
                wanted[url] = file
        for file, text in zip(wanted.values(), self._visitor.files(list(wanted))):
            self._missed += text is None or len(text.encode()) >= indexes.MAX_SIZE
            if text and file.read(text, file.root) and file.name not in self.used:
                self.used.append(file.name)

    def _llms(self, folder: str) -> _IndexFile:
        return _IndexFile("llms.txt", folder + "llms.txt", self._read_llms, folder)

    def _likely_sitemaps(self, generator: Generator, root: str) -> list[_IndexFile]:
        """Return the best of those that robots.txt or the page names, or else a guess."""
        start = self._scope.start
        named = filter(None, [*self._visitor.robots(start).sitemaps, generator.sitemap])
        self._note_sitemaps([joined(start.address, address) for address in named])
        return self._take_sitemaps(1) or [self._sitemap(root + "sitemap.xml")]

    def _guess_at_top(self) -> None:
        """Look at the top of the site for the kinds of list that are still missing."""
        top = self._scope.start.origin + "/"
        for name in ("sitemap.xml", "sitemap-index.xml"):
            guesses = [] if "llms.txt" in self.used else [self._llms(top)]
            if "sitemap" not in self.used and not self._sitemaps:
                guesses.append(self._sitemap(top + name))
            self._ask(guesses)

    def gather(self, generator: Generator, max_pages: int) -> None:
        """Read the site's lists, before any page but the first."""
        root = self._folder
        if generator.name:
            root = joined(self._scope.start.address, generator.root)
        if generator.name == indexes.DOXYGEN:
            self._add([Link(name, "contents") for name in _DOXYGEN_CONTENTS], root)
            return
        likely = self._search_indexes(generator, root)
        if generator.name:
            self._ask(likely)
        if self.used:
            return
        if generator.name == indexes.SPHINX:
            likely.append(
                _IndexFile("objects.inv", root + "objects.inv", self._read_inventory, root)
            )
        self._ask([self._llms(root), *likely, *self._likely_sitemaps(generator, root)])
        if self._frontier.has_full_index:
            self._sitemaps.clear()
            return
        self._guess_at_top()
        for rounds_left in reversed(range(_SITEMAP_ROUNDS)):
            spare = self._visitor.allowance.left - max_pages - rounds_left
            least = 0 if "sitemap" in self.used else 1  # even at the cost of a page
            self.read_sitemaps(max(spare, least))
