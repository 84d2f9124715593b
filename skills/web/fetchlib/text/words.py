"""Words, terms, scripts and sentence ends, in any language.

A *word* is a run of letters and digits. A *term* is the form in which words are compared: folded,
without accents and without its ending, so that "Retries" and "retrying" are both `retr`. Korean,
Chinese, Japanese and Thai give pairs of characters, since spaces do not tell their words apart.

    terms("Retrying maxRetries") == ["retr", "maxretr", "max", "retr"]
    terms("재시도를") == ["재시", "시도"]

The patterns here are strings, so that none is compiled until it is used.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from functools import lru_cache

# Ranges of characters, for use inside [...] in a pattern.
HANGUL = "\uac00-\ud7a3"
# Thai, Lao, Burmese, Khmer, kana and Han, which are written without spaces.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Accents, and the vowel signs of Hebrew, Arabic and the scripts of India, which \w leaves out.
VOWEL_SIGNS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u0900-\u0963\u0971-\u0dff"

# The marks that end a statement, those that end any sentence, and those that may follow them.
FULL_STOPS = ".。।۔"
END_MARKS = FULL_STOPS + "!?！？؟"
CLOSING_MARKS = "\"'”’»」*)"

_ABBREVIATIONS = (
    r"e\.g|i\.e|Fig|Jan|Feb|Mar|Apr|Aug|Sep|Oct|Nov|Dec",
    r"vs|al|pp|Dr|Mr",
    r"[A-Z]|p",
)  # by length, since all that one look-behind tries must be equally long
# One of . ! ? that does not end an abbreviation or an initial.
LATIN_END = "[.!?]" + "".join(rf"(?<!\b(?:{some})\.)" for some in _ABBREVIATIONS)
# In other scripts the mark has no other use, and no space need follow it.
OTHER_END = "[。！？।۔؟][」”]?"
# Matches `."` in `He said "Go." Then`, and nothing in `e.g. This` or `v1. and`.
SENTENCE_END = rf"{LATIN_END}[{CLOSING_MARKS}]{{0,3}}(?=\s+[^\sa-z])|{OTHER_END}"

_LETTER = rf"[^\W_{HANGUL}{UNSPACED}]"
_WORD = rf"[{HANGUL}]+|[{UNSPACED}]+|{_LETTER}+(?:[{VOWEL_SIGNS}]+{_LETTER}*)*"
_CAMEL_PART = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"  # parse, HTTP and 2 in parseHTTP2
_MAY_HAVE_SIGNS = "[\u0300-\u036f\u05b0-\u1fff]"
_LAST_SYMBOL = "\u2fff"  # the scripts of East Asia come after it
_FIRST_THAI = "\u0e00"
_FIRST_KANA = "\u3040"
_FIRST_KATAKANA = "\u30a0"
_FIRST_HAN = "\u3400"
_LONGEST_WORD = 40  # characters; a longer one is a hash or a key, and is not stemmed
_SCRIPT_NAMES = {
    "HANGUL": "Korean",
    **dict.fromkeys(["CJK", "HIRAGANA", "KATAKANA"], "Chinese or Japanese"),
}

# These only make a question of the other words.
_STOP_WORDS = frozenset(
    (
        "a about am an and any are as at be been but by can could did do does e eg etc for from g "
        "get had has have how i if in into is it its me my of on or our per s should so such t "
        "than that the their them then there these they this to us versus vs was we were what "
        "when where which who why will with would you your "
        "무엇 무엇인가 무엇인가요 뭔가요 어떻게 어떤 언제 어디 어디서 얼마 얼마나 얼마인가요 왜 "
        "하나요 인가요 있나요 되나요 누가 누구 누구인가요 언제인가요 몇 알려줘 알려주세요 "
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
# The endings that Korean attaches to a noun or a verb, such as 를 in 재시도를.
_PARTICLES = (
    "(?<=.)(?:에서는|에서|에게|으로|부터|까지|보다|처럼|에는|이란|인가요|입니다|합니다|하나요|"
    "되나요|하려면|하는|하면|하기|나요|[은는이가을를의에로와과도만])$"
)


def words(text: str) -> list[str]:
    """In a script that is written without spaces, a whole run counts as one word."""
    # The pattern for all scripts is slow to compile, and a dash or an accent does not call for it.
    if text.isascii():
        return re.findall("[A-Za-z0-9]+", text)
    if max(text) > _LAST_SYMBOL or re.search(_MAY_HAVE_SIGNS, text):
        return re.findall(_WORD, text)
    return re.findall(r"[^\W_]+", text)


def is_paired(word: str) -> bool:
    """Whether its terms are pairs of characters, as in Korean, Chinese, Japanese and Thai."""
    return max(word) >= _FIRST_THAI and bool(re.match(f"[{HANGUL}{UNSPACED}]", word))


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
    """Return pairs of syllables, without a particle. A noun of one syllable is a term too."""
    bare = re.sub(_PARTICLES, "", word)
    return (*_pairs(word), bare) if len(bare) == 1 < len(word) else _pairs(bare)


def _unspaced_terms(run: str) -> tuple[str, ...]:
    if len(run) == 1 or run[0] < _FIRST_KANA:
        return _pairs(run)
    # A pair of hiragana is mostly grammar, and one Han character is often a word.
    meaningful = tuple(pair for pair in _pairs(run) if max(pair) >= _FIRST_KATAKANA)
    han = tuple(character for character in run if character >= _FIRST_HAN)
    return (meaningful or _pairs(run)) + han


@lru_cache(maxsize=50_000)
def terms_of_word(word: str) -> tuple[str, ...]:
    """Return the term of the whole word, and then those of its parts if it is in camelCase."""
    if is_paired(word):
        return _korean_terms(word) if word[0] >= HANGUL[0] else _unspaced_terms(word)
    if len(word) > _LONGEST_WORD:
        return (word.casefold(),)
    if word[0] in "vV" and word[1:].isdigit():  # v2 is version 2
        return (word[1:],)
    if not word.isascii():
        return (_stem(_without_accents(word).casefold()),)
    parts = [] if word.islower() or word.isupper() else re.findall(_CAMEL_PART, word)
    return tuple(_stem(part.lower()) for part in ([word, *parts] if len(parts) > 1 else [word]))


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in terms_of_word(word)]


def without_stop_words(every: list[str]) -> list[str]:
    return [word for word in every if word.lower() not in _STOP_WORDS]


def script_of(text: str) -> str:
    """Name the script of most of the letters, such as "Latin" or "Korean"; "" without letters."""
    names = Counter(unicodedata.name(sign, "?").split()[0] for sign in text if sign.isalpha())
    name = max(names, key=names.__getitem__, default="")
    return _SCRIPT_NAMES.get(name, name.title())


def ends_sentence(text: str) -> bool:
    """Whether the text ends with a sentence's mark, or with quotes or brackets after one."""
    return text.rstrip(CLOSING_MARKS).endswith(tuple(END_MARKS))
