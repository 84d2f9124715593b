"""Content that a page carries only in its JSON-LD, as HTML for the usual pipeline."""

from __future__ import annotations

import html
import re

from fetchlib.base.typed import Any
from fetchlib.markup.data.metadata import Metadata, as_list

_PRODUCT_FACTS = ("price", "priceCurrency", "availability")


def _paragraphs(text: Any) -> str:
    if not isinstance(text, str):
        return ""
    if re.search(r"</(?:p|div|li|h\d)>|<br", text):
        return f"<div>{text}</div>"
    return "".join(f"<p>{html.escape(html.unescape(line))}</p>" for line in text.split("\n"))


def _question(item: dict[str, Any]) -> str:
    answers = as_list(item.get("acceptedAnswer")) + as_list(item.get("suggestedAnswer"))
    texts = [part.get("text") for part in [item, *answers] if isinstance(part, dict)]
    return "".join(map(_paragraphs, [item.get("name"), *texts]))


def _product(item: dict[str, Any]) -> str:
    offer = item["offers"] if isinstance(item.get("offers"), dict) else {}
    facts = [str(offer[key]).rpartition("/")[2] for key in _PRODUCT_FACTS if key in offer]
    subject = item.get("description") or item.get("name")  # a price alone says nothing
    return _paragraphs(subject) + _paragraphs(" ".join(facts))


def _item(item: dict[str, Any]) -> str:
    kind = str(item.get("@type"))
    if "Question" in kind or "HowToSection" in kind:
        return _question(item)
    if "Recipe" in kind and isinstance(item.get("recipeIngredient"), list):
        lines = [f"<li>{_paragraphs(line)}</li>" for line in item["recipeIngredient"]]
        return f"<ul>{''.join(lines)}</ul>"
    if "Product" in kind or "JobPosting" in kind:
        return _product(item)
    if "Answer" in kind:
        return ""  # it is given with its question
    return _paragraphs(item.get("articleBody") or item.get("text"))


def as_html(metadata: Metadata, title: str) -> str:
    body = "".join(dict.fromkeys(map(_item, metadata.items)))
    return f"<h1>{html.escape(title)}</h1>{body}" if body else ""
