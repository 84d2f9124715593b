"""Whether a quotation leaves out a negation that bears on its words.

"safe to delete" leaves one out of "It is not safe to delete", and so does "환불이 가능" of
"환불이 가능하지 않다". A negation counts if it is in the same clause and a few words away at most.
"""

from __future__ import annotations

import re

from fetchlib.research import words
from fetchlib.research.matching import SENTENCE_END
from fetchlib.text.structure import Span

_CONTRACTED = r"[a-z]{2,6}n['’]t|cannot"
# These may also follow what they negate.
_TRAILING = (
    "nicht|nie|niemals|kein(?:e[mnrs]?)?|pas|jamais|niet|geen|nooit|inte|ikke|değil(?:dir)?|नहीं"
)
_LEADING = (
    rf"not(?! (?:only|just|least)\b)|no|never|none|nor|neither|nothing|nobody|nowhere|{_CONTRACTED}"
    r"|without|hardly|scarcely|rarely|seldom|unable|impossible|unlikely|non|fail(?:s|ed)? to"
    r"|ohne|ne|sans|aucune?|nunca|não|ningun[ao]?|senza|не|нет|без|никогда|нельзя|không|tidak|bukan|لا"
)
# A negation as a word, or the n' of French.
_WORD = rf"\b(?:{_LEADING}|{_TRAILING})(?![^\W_])|\bn['’](?=\w)"
# Not inside words such as 不同 (different) or 未来 (future).
_CHINESE = (
    r"不(?![同断斷仅僅过過少错錯管论論久])|[没沒勿]|[无無](?![论論线線数數])|未(?![来來])|非(?!常)"
)
_KOREAN_BEFORE = r"(?<!\S)(?:[안못]\s?|[불비무미부])"  # 안 된다, 불가능
_KOREAN = (
    r"않|없(?!이)|못[하한할합했해\s]|아[니닌닙님닐녔]|(?<!\S)안[\s되된됩돼]|지\s?[마말]|불가|금지"
)
_JAPANESE = r"ない|ません|なかっ|なく(?!とも)|[せきれわら]ず"
_ANY = f"(?i){_WORD}|{_CHINESE}|{_KOREAN}|{_JAPANESE}"

_AUXILIARY = (
    "is|are|was|were|do|does|did|has|have|had|can|could|will|would|shall|should|may|might|must"
)
# " is still not", " never", " doesn't"
_RIGHT_AFTER = (
    rf"(?i)\s+(?:(?:{_AUXILIARY})\s+(?:\w+ly\s+|still\s+|also\s+)?)?"
    rf"(?:not(?! (?:only|just)\b)|never|no\s+longer|{_CONTRACTED})\b"
)
_AFTER_A_VERB = r"(?i)\s+(?:no|none|nothing|neither)\b"  # found| no evidence
# The endings that join two clauses, as "and", "but" and "because" do.
_KOREAN_JOINER = "(?:지만|으며|는데|므로|면서|니까|[하이되있]고|[하이되]며|[하으되]면|때문에)"
# A negation reaches as far as its clause.
_CLAUSE_END = (
    r"(?i)[;:!?()|—、。]|[,.](?!\d)|\s-+\s|\n\n"
    r"|\b(?:and|but|because|since|so|which|while|whereas|although|though|when|if|unless|until|then"
    r"|und|aber|sondern|et|mais|pero)\b|"
    rf"{_KOREAN_JOINER}\s(?!있|안\s)"
)
_INTERRUPTION = r"(?i)(\bnot|\bnever|n['’]t),[^,.;]{1,30},"  # is not, however, safe
_REACH = 120  # characters
_WORDS_BEFORE = 8
_WORDS_AFTER = 4
_CHARACTERS_AROUND = 8  # in a script without spaces


def _is_negated_before(text: str, start: int) -> bool:
    lead = re.sub(_INTERRUPTION, r"\1", text[max(start - _REACH, 0) : start])
    if re.match(_CLAUSE_END, text[start : start + _REACH]):  # it opens a clause, or is "not so"
        return re.search(rf"(?i)(?:{_WORD})\s+\Z", lead) is not None
    clause = re.split(_CLAUSE_END, lead)[-1]
    near = " ".join(clause.split()[-_WORDS_BEFORE:])
    if re.search(f"(?i){_WORD}", near) or re.search(rf"{_KOREAN_BEFORE}\Z", clause):
        return True
    found = re.finditer(_CHINESE, clause[-_CHARACTERS_AROUND:] + text[start])
    return any(match.end() < len(match.string) for match in found)


def _is_negated_after(text: str, end: int) -> bool:
    if re.search(rf"\b(?:and|or|but)\Z|{_KOREAN_JOINER}\Z", text[max(end - _REACH, 0) : end]):
        return False
    clause = re.split(_CLAUSE_END, text[end : end + _REACH])[0]
    if re.match(_RIGHT_AFTER, clause) or re.match(_AFTER_A_VERB, clause):
        return True
    near = " ".join(clause.split()[:_WORDS_AFTER])
    if re.search(rf"(?i)\b(?:{_TRAILING})(?![^\W_])|{_KOREAN}", near):
        return True
    return re.search(_JAPANESE, clause[: _CHARACTERS_AROUND * 2]) is not None


def _skips_negation(gap: str) -> bool:
    """Whether an ellipsis hides one. Whole sentences may be skipped, with whatever they deny."""
    is_one_sentence = not SENTENCE_END.search(gap + "X") and words.HEADING not in gap
    return is_one_sentence and re.search(_ANY, gap) is not None


def is_left_out(text: str, spans: list[Span]) -> bool:
    """`spans` are the places of a quotation's parts in a plain text."""
    previous_end = 0
    for index, (start, end) in enumerate(spans):
        following = spans[index + 1][0] if index + 1 < len(spans) else len(text)
        if index and _skips_negation(text[previous_end:start]):
            return True
        lead_start = max(previous_end, start - _REACH)
        around = text[lead_start : min(following, end + _REACH)]  # without the other parts
        if _is_negated_before(around, start - lead_start):
            return True
        if _is_negated_after(around, end - lead_start):
            return True
        previous_end = end
    return False
