"""Tell a link that does something from a link that shows something.

On many sites a plain GET logs the user out, deletes an item or ends a subscription. Only the
link can tell, and the same verb also names pages of manuals. So there are two tests:

    /item/5/delete, /delete?id=5, /logout.jsp    `acts`: no crawl asks for these
    /sql/delete.html, /api/removeChild           `may_act`: a crawl with credentials does not
"""

from __future__ import annotations

import re
from urllib.parse import parse_qsl, unquote

# These need no object, so a bare link is enough to act.
_ENDS_SOMETHING = frozenset("logout logoff signout signoff unsubscribe optout".split())
_DESTROYS = _ENDS_SOMETHING | frozenset(
    "cancel del delete destroy erase purge remove revoke trash wipe 로그아웃 삭제 탈퇴 취소".split()
)
_VERBS = _DESTROYS | frozenset(
    """
    accept activate add approve archive assign ban block buy checkout clear close confirm
    deactivate decline deploy disable disconnect discard dismiss downvote drop edit empty enable
    flag flush follow hide join kill leave like lock mark merge mute pin publish reboot rebuild
    reject reopen rerun reset restart restore retry revert rollback send shutdown star stop submit
    subscribe suspend terminate toggle trigger unblock unfollow uninstall unlink unlock unpublish
    unstar unwatch upvote vote watch
    """.split()
)
# Parameters whose value says what to do, as in ?action=delete.
_COMMAND_PARAMETERS = frozenset("act action cmd command do event method mode op task".split())
# Parameters that only a request with an effect needs, such as ?csrf_token=1f0c.
_EFFECT_PARAMETER = r"add[-_]to[-_]cart|_wpnonce|_?[cx]srf\w*|sesskey|replytocom|_method"
# Parameters that only say how to show a page. Any other may name the thing to act on.
_VIEWING_PARAMETERS = frozenset("highlight hl lang locale page tab tabs v version view".split())
_ITEM_ID = r"\d+|[0-9a-f-]{16,}"  # such as 5, or a UUID
_HOLDS_VERSIONS = ("doc", "docs", "manual", "version")  # so /docs/16/delete names no item
_STATIC_ENDINGS = (".html", ".htm", ".md", ".txt", ".pdf")
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[가-힣]+"  # deleteItem.do has three
_MOST_WORDS = 3  # in a command or on a button; more words are a title


def _words(text: str) -> list[str]:
    """Return the words in lower case, with `log-out` and its like as one."""
    spaced = " ".join(re.findall(_WORD, text)).lower()
    return re.sub(r"\b(log|sign|opt) (out|off)\b", r"\1\2", spaced).split()


def _steps(path: str) -> list[str]:
    return [step for step in unquote(path).split("/") if step]


def _query_acts(query: str) -> bool:
    for name, value in parse_qsl(query, keep_blank_values=True):
        if re.fullmatch(_EFFECT_PARAMETER, name.lower()):
            return True
        if name.lower() in _COMMAND_PARAMETERS and _is_command(value, _VERBS):
            return True
        if "".join(_words(name)) in _VERBS:  # ?delete=5, or ?logout
            return True
    return False


def _names_an_item(steps: list[str], query: str) -> bool:
    """Tell whether the link says which thing to act on: /item/5/…, or ?id=5."""
    for before, step in zip(["", *steps], steps):
        if re.fullmatch(_ITEM_ID, step) and before not in ("", *_HOLDS_VERSIONS):
            return True
    return any(name.lower() not in _VIEWING_PARAMETERS for name, _ in parse_qsl(query))


def _is_command(text: str, verbs: frozenset[str]) -> bool:
    """Tell `delete` or `postDelete` from a title such as `how-to-delete-a-post`."""
    words = _words(text)
    return len(words) <= _MOST_WORDS and not verbs.isdisjoint(words)


def _name(step: str) -> str:
    """Return a step of a path without its ending, such as `.jsp`."""
    return step.partition(".")[0]


def acts(path: str, query: str) -> bool:
    """Tell whether the link has the form of a command. `path` is the part below the folder."""
    if _query_acts(query):
        return True
    steps = _steps(path)
    if not steps or (steps[-1].endswith(_STATIC_ENDINGS) and not query):
        return False
    if "".join(_words(_name(steps[-1]))) in _ENDS_SOMETHING:
        return True
    # The verb stands last, or just before the item: /item/5/delete, /item/delete/5.
    ends_in_item = len(steps) > 1 and re.fullmatch(_ITEM_ID, steps[-1])
    verb_step = steps[-2] if ends_in_item else steps[-1]
    return _is_command(_name(verb_step), _VERBS) and _names_an_item(steps, query)


def may_act(path: str, query: str, label: str) -> bool:
    """Tell whether any step of the path, any parameter or the link's label is a command."""
    is_static = path.endswith(_STATIC_ENDINGS) and not query
    verbs = _DESTROYS if is_static else _VERBS
    parameters = [text for pair in parse_qsl(query, keep_blank_values=True) for text in pair]
    texts = [*map(_name, _steps(path)), *parameters, label]
    return acts(path, query) or any(_is_command(text, verbs) for text in texts)
