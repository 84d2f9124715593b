"""Reduce text to the terms by which a question and a passage are compared."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_HANGUL = "\uac00-\ud7a3"
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_VOWEL_SIGNS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u0900-\u0963\u0966-\u0dff"  # not in \w
_LETTER = rf"[^\W_{_HANGUL}{_UNSPACED}]"
_WORD = rf"[{_HANGUL}]+|[{_UNSPACED}]+|{_LETTER}+(?:[{_VOWEL_SIGNS}]+{_LETTER}*)*"
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_CAMEL_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_FIRST_KANA, _FIRST_KATAKANA, _FIRST_HAN = "\u3040", "\u30a0", "\u3400"
_LONGEST_WORD = 40
_MARKED, _LAST_SIGN = "[\u0300-\u036f\u05b0-\u1fff]", "\u2fff"

# These only make a question of the other words.
_STOP_WORDS = frozenset(
    (
        "a about am an and any are as at be been but by can could did do does e eg etc for from g "
        "get had has have how i if in into is it its me my of on or our per s should so such t "
        "than that the their them then there these they this to us versus vs was we were what "
        "when where which who why will with would you your "
        "무엇 무엇인가 무엇인가요 뭔가요 어떻게 어떤 언제 어디 어디서 얼마 얼마나 얼마인가요 왜 "
        "하나요 인가요 있나요 되나요 누가 누구 몇 "
        "wie warum wann welche welcher ist ich kann pourquoi quel quelle quels combien quand est "
        "qué cómo cuál cuánto cuándo dónde como qual quanto quando perché "
        "как что какой какая какие сколько когда где почему ли"
    ).split()
)

_SHORT_ENDINGS = "ing ied ies ed ly es ers s e y".split()  # may leave three letters
_ENDINGS = (
    "izations ization ations ation ating ated ates ate ically ments ment ness ities ity ively ive "
    "ions ion ingly ings ing edly ied ies ably able ances ance ences ence ally ers er est "
    "ed ly es al s e y"
).split()
_ENDINGS_BY_LAST = {last: [e for e in _ENDINGS if e[-1] == last] for last in "sngdeytrl"}
IRREGULAR = dict(
    pair.split(":")
    for pair in (
        "ran:run kept:keep sent:send built:build made:make wrote:write written:write chose:choose "
        "chosen:choose found:find took:take taken:take gave:give given:give held:hold lost:lose "
        "paid:pay sold:sell bought:buy began:begin broke:break broken:break thrown:throw "
        "caught:catch shown:show known:know hidden:hide children:child indices:index used:use "
        "using:use uses:use died:die mice:mouse women:woman men:man added:add adding:add ids:id"
    ).split()
)
_PARTICLES = (
    "(?<=.)(?:에서는|에서|에게|으로|부터|까지|보다|처럼|에는|이란|인가요|입니다|합니다|하나요|"
    "되나요|하려면|하는|하면|하기|나요|[은는이가을를의에로와과도만])$"
)


def words(text: str) -> list[str]:
    """In a script that is written without spaces, a whole run counts as one word."""
    # The pattern for all scripts is slow to compile, and a dash or an accent does not call for it.
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return re.findall(
        _WORD if max(text) > _LAST_SIGN or re.search(_MARKED, text) else r"[^\W_]+", text
    )


def is_paired(word: str) -> bool:
    """Whether its terms are pairs of characters, as in Korean, Chinese, Japanese and Thai."""
    return max(word) >= "\u0e00" and bool(re.match(f"[{_HANGUL}{_UNSPACED}]", word))


def _without_ending(word: str) -> str:
    for ending in _ENDINGS_BY_LAST.get(word[-1], ()):
        if word.endswith(ending):
            least = 3 if ending in _SHORT_ENDINGS else 4
            if len(word) - len(ending) >= least:
                return word if word.endswith("ss") and ending == "s" else word[: -len(ending)]
    return word


def _stem(word: str) -> str:
    word = _without_ending(_without_ending(IRREGULAR.get(word, word)))
    is_doubled = len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha()
    return word[:-1] if is_doubled else word


def _without_accents(word: str) -> str:
    """Ligatures and wide letters become plain ones too."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word)) or word


def _pairs(run: str) -> tuple[str, ...]:
    return tuple(run[index : index + 2] for index in range(max(len(run) - 1, 1)))


def _korean_terms(word: str) -> tuple[str, ...]:
    """Pairs match through particles and compounds; a noun of one syllable must be bared."""
    bare = re.sub(_PARTICLES, "", word)
    return (*_pairs(word), bare) if len(bare) == 1 < len(word) else _pairs(bare)


def _unspaced_terms(run: str) -> tuple[str, ...]:
    if len(run) == 1 or run[0] < _FIRST_KANA:
        return _pairs(run)
    telling = tuple(pair for pair in _pairs(run) if max(pair) >= _FIRST_KATAKANA)  # not grammar
    han = tuple(character for character in run if character >= _FIRST_HAN)
    return (telling or _pairs(run)) + han


@lru_cache(maxsize=50_000)
def terms_of_word(word: str) -> tuple[str, ...]:
    """The first is that of the whole word. The parts of a camelCase word follow it."""
    if is_paired(word):
        return _korean_terms(word) if word[0] >= _HANGUL[0] else _unspaced_terms(word)
    if len(word) > _LONGEST_WORD:
        return (word.casefold(),)
    if not word.isascii():
        return (_stem(_without_accents(word).casefold()),)
    parts = [] if word.islower() or word.isupper() else _CAMEL_PART.findall(word)
    return tuple(_stem(part.lower()) for part in ([word, *parts] if len(parts) > 1 else [word]))


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in terms_of_word(word)]


def without_stop_words(every: list[str]) -> list[str]:
    return [word for word in every if word.lower() not in _STOP_WORDS]


def query_words(query: str) -> list[str]:
    """Without the words that only make it a question, unless there are no others."""
    every = words(query)
    return without_stop_words(every) or every


def query_terms(query: str) -> list[str]:
    return terms(" ".join(query_words(query)))
