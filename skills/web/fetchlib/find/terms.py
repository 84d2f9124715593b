"""For crawl/wording.py, until it gives way to find/relevance.py."""

from fetchlib.text.words import terms, without_stop_words, words

__all__ = ["query_terms", "terms"]


def query_terms(query: str) -> list[str]:
    return terms(" ".join(without_stop_words(words(query)) or words(query)))
