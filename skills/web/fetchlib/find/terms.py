"""Reduce text to the terms by which a question and a passage are compared."""

from __future__ import annotations

import re
from functools import lru_cache

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"[\uac00-\ud7a3]+|[\u3040-\u30ff\u3400-\u9fff]+|[^\W_{CJK}]+")
_CAMEL_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_STOP_WORDS = frozenset(
    "a about am an and any are as at be been but by can could did do does for from get had has have how i if in into is it "
    "its me my of on or our s should so t than that the their them then there these they this to us versus vs was we were "
    "what when where which who why will with would you your "
    "무엇 무엇인가 무엇인가요 어떻게 어떤 언제 어디 어디서 얼마 얼마나 얼마인가요 왜 하나요 인가요 있나요 되나요".split()
)
_ENDINGS = (
    "izations ization ations ation ating ated ates ate ically ments ment ness ities ity ively ive ions ion ingly ings ing "
    "edly ied ies ably able ance ence ally ers er est ed ly es al s e y".split()
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in "ran:run kept:keep sent:send built:build made:make wrote:write written:write chose:choose chosen:choose "
    "found:find took:take taken:take gave:give given:give held:hold lost:lose paid:pay sold:sell bought:buy began:begin "
    "broke:break broken:break thrown:throw caught:catch shown:show known:know hidden:hide children:child indices:index "
    "used:use using:use uses:use died:die".split()
)
_PARTICLES = re.compile(
    r"(?<=.)(?:에서는|에서|에게|으로|부터|까지|보다|처럼|에는|이란|인가요|입니다|합니다|하나요|되나요|하려면|하는|하면|하기|나요|[은는이가을를의에로와과도만])$"
)


def _stem(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    for _ in range(2):
        for ending in _ENDINGS:
            if word.endswith(ending) and len(word) - len(ending) >= (
                3 if ending[-1] in "sdgey" and len(ending) < 4 else 4
            ):
                if ending != "s" or word[-2] != "s":
                    word = word[: -len(ending)]
                break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha() else word


def _pairs(run: str) -> tuple[str, ...]:
    return tuple(run[index : index + 2] for index in range(max(len(run) - 1, 1)))


@lru_cache(maxsize=50_000)
def _terms_of_word(word: str) -> tuple[str, ...]:
    if "\uac00" <= word[0] <= "\ud7a3":
        # Pairs of syllables match through particles and compounds; a noun of one syllable needs its particle taken off.
        bare = _PARTICLES.sub("", word)
        return _pairs(word) + (bare,) if len(bare) == 1 < len(word) else _pairs(bare)
    if "\u3040" <= word[0] <= "\u9fff":
        kept = tuple(
            pair for pair in _pairs(word) if max(pair) >= "\u30a0"
        )  # two hiragana are mostly grammar
        return (kept or _pairs(word)) + tuple(
            character for character in word if character >= "\u3400" and len(word) > 1
        )
    parts = _CAMEL_PART.findall(word) if word.isascii() and not word.islower() else []
    return tuple(_stem(part.casefold()) for part in ([word, *parts] if len(parts) > 1 else [word]))


def terms(text: str) -> list[str]:
    return [term for word in _WORD.findall(text) for term in _terms_of_word(word)]


def query_terms(query: str) -> list[str]:
    """Without the words that only make it a question, unless there are no others."""
    telling = [word for word in _WORD.findall(query) if word.lower() not in _STOP_WORDS]
    return terms(" ".join(telling)) or terms(query)


# A page may use these rarely, which would make them look telling.
VAGUE_TERMS = frozenset(
    terms(
        "actually after all also another before being best between both during each every go good happen just like make many "
        "mean more most much need no not once one only other out possible really same say some still thing up use want way "
        "while without"
    )
)
