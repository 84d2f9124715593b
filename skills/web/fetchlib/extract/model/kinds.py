"""What kind of page its JSON-LD, its Open Graph type and the URL that it states suggest."""

from __future__ import annotations

from fetchlib.extract.groups import PageLayout

STATED_TYPES = {
    "article": "article newsarticle blogposting techarticle reportagenewsarticle recipe howto",
    "thread": "discussionforumposting qapage question socialmediaposting",
    "product": "product productgroup offer",
    "list": "itemlist collectionpage searchresultspage",
}
URL_PARTS = {
    "thread": "forum thread topic discuss community /t/ /questions/ /comments/ board bbs",
    "product": "/product/ /products/ /p/ /dp/ /item /goods",
    "list": "/collection categor /c/ /shop /tag/ /tags/ /search /browse",
    "manual": "docs. /docs/ /doc/ manual reference wiki /api /guide tutorial",
    "article": "/blog/ /news/ /article /201 /202",
}
URL_CHARACTERS = 500


def stated_kinds(layout: PageLayout) -> set[str]:
    types = layout.metadata.types | {layout.metadata.tags.get("og:type", "").lower()}
    return {kind for kind, names in STATED_TYPES.items() if not types.isdisjoint(names.split())}


def url_kinds(layout: PageLayout) -> set[str]:
    url = layout.url[:URL_CHARACTERS].lower().rstrip("/")
    return {kind for kind, parts in URL_PARTS.items() if any(map(url.__contains__, parts.split()))}
