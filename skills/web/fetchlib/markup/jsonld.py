"""Content that a page carries only in its JSON-LD, as HTML for the usual pipeline."""

from __future__ import annotations

import html
import re
from typing import Any

from fetchlib.markup.metadata import Metadata

_PRODUCT_FACTS = ("price", "priceCurrency", "availability")


def _paragraphs(text: Any) -> str:
    if not isinstance(text, str):
        return ""
    if re.search(r"</(?:p|div|li|h\d)>|<br", text):
        return f"<div>{text}</div>"
    return "".join(f"<p>{html.escape(html.unescape(line))}</p>" for line in text.split("\n"))


def _item(item: dict[str, Any]) -> str:
    kind = str(item.get("@type"))
    if "Question" in kind or "HowToSection" in kind:
        given = [item.get("acceptedAnswer"), item.get("suggestedAnswer")]
        answers = [
            one
            for answer in given
            for one in (answer if isinstance(answer, list) else [answer])
            if isinstance(one, dict)
        ]
        return _paragraphs(item.get("name")) + "".join(
            _paragraphs(part.get("text")) for part in [item, *answers]
        )
    if "Recipe" in kind and isinstance(item.get("recipeIngredient"), list):
        return (
            "<ul>"
            + "".join(f"<li>{_paragraphs(line)}</li>" for line in item["recipeIngredient"])
            + "</ul>"
        )
    if "Product" in kind or "JobPosting" in kind:
        offer = item["offers"] if isinstance(item.get("offers"), dict) else {}
        facts = " ".join(
            str(offer[key]).rpartition("/")[2] for key in _PRODUCT_FACTS if key in offer
        )
        return _paragraphs(item.get("description")) + _paragraphs(facts)
    return "" if "Answer" in kind else _paragraphs(item.get("articleBody") or item.get("text"))


def as_html(metadata: Metadata, title: str) -> str:
    body = "".join(dict.fromkeys(map(_item, metadata.items)))
    return body and f"<h1>{html.escape(title)}</h1>{body}"
