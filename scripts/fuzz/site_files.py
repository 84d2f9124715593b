"""What a crawl reads: the bytes are robots.txt, each kind of index, and a page with links."""

from __future__ import annotations

import gzip
import zlib
from contextlib import suppress

from fetchlib.base import urls
from fetchlib.crawl import indexes, robots
from fetchlib.crawl.frontier import Frontier
from fetchlib.crawl.indexes import generator_of
from fetchlib.crawl.scope import Scope
from fetchlib.errors import Failure
from fetchlib.extract.links import links_of
from fetchlib.find.relevance import Relevance
from fetchlib.markup.parse import tree

_START = urls.parse("https://site.example/docs/")


def seeds() -> list[bytes]:
    sitemap = b"<urlset><url><loc>https://site.example/docs/a?b=1&amp;c</loc></url></urlset>"
    return [
        b"User-agent: *\nDisallow: /d*s/%7Ea$\nAllow: /docs\nSitemap: https://site.example/s.xml\n",
        sitemap,
        gzip.compress(sitemap),
        b"# Sphinx inventory version 2\n#\n#\n#\n" + zlib.compress(b"job py:class 1 a.html#$ -\n"),
        b'Search.setIndex({docnames:["a"],titles:["Job"],terms:{job:0,retri:[0]},'
        b'objects:{q:[[0,1,1,"","job"]],r:{job:[0]}},alltitles:{Job:[[0,null]]}})',
        b'{"docs":[{"location":"a/#b","title":"Job","text":"<p>retry</p>"}]}',
        b'{"doc_urls":["a.html"],"index":{"documentStore":{"docs":{"0":{"body":"job"}}}}}',
        b'<html data-content_root="../"><ul><li>Job<ul><li><a href="a/../b#c">x<img alt=y></a></ul>'
        b"</ul><table><tr><td><a href=%2e%2e/z>z</a></table><iframe src=toc.html></iframe>",
    ]


def feed(data: bytes) -> None:
    text, relevance = indexes.text_of(data), Relevance(["retry a q.job"])
    rules = robots.parse(text)
    generator_of(text)
    indexes.sphinx(text, relevance)
    frontier = Frontier(Scope(_START, "/docs/"), relevance)
    entries = [*indexes.inventory(text), *indexes.mkdocs(text), *indexes.mdbook(text)]
    frontier.add(entry._replace(url=_START.address + entry.url) for entry in entries)
    frontier.add(indexes.sitemap(text)[0])
    with suppress(Failure):
        frontier.add(links_of(tree.parse(text), _START.address))
    url = frontier.take(lambda url: rules.allows(url.target))
    if url:
        assert f"{url.address}/".startswith(_START.address) and "/../" not in url.path
