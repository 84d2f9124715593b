"""Recognise what stands in for a page: a bot wall, or the empty shell of a JavaScript application."""

from __future__ import annotations

import re

_LONGEST_WALL = 1500
_WALL_TITLE = (
    r"(?i)\W*(?:just a moment|one moment,? please|attention required|access denied|access to this page has been denied"
    r"|are you (?:a )?(?:human|robot)|robot or human|(?:security|bot|robot|browser|human) (?:check(?:point)?|verification)"
    r"|verify(?:ing)? (?:that )?you|pardon our interruption|checking your browser|ddos-guard|captcha|client challenge"
    r"|making sure you.re not a bot|request (?:blocked|rejected)|you have been blocked|vercel security checkpoint"
    r"|잠시만 기다리십시오|보안 확인|请稍候|安全验证|しばらくお待ちください)(?: are (?:a )?human)?(?:\W*$|\W*[|–-] )"
)
# Said to the visitor, so at the start of a sentence. An article about such pages quotes them.
_WALL_PHRASE = (
    r"(?im)(?:^[#*> ]*|[.!?] )(?:please )?"
    r"(?:(?:verify|verifying|confirm|prove) (?:that )?you(?: are|.re) (?:a )?(?:human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection)|enable javascript and cookies to continue|press (?:&|and) hold"
    r"|complete the (?:security check|captcha)|(?:our systems have|we.ve|we have) detected unusual (?:traffic|activity)"
    r"|(?:sorry, )?you(?: have|.ve) been blocked|enable js and disable any ad ?blocker|performing security verification"
    r"|(?:enter|type) the characters you see|request unsuccessful\. incapsula|making sure you.re not a bot"
    r"|you don.t have permission to access|the requested url was rejected|as you were browsing)"
    r"|사람인지 확인|로봇이 아닙니다|자동입력 방지|비정상적인 접근|验证您是真人|请完成安全验证|人間であることを確認"
)
_WALL_MACHINERY = r"_cf_chl_opt|challenge-form|captcha-delivery\.com|px-captcha|_Incapsula_Resource|awswaf\.com|anubis_challenge"
_CAPTCHA_WIDGET = r"challenge-platform|cf-turnstile|[gh]-(?:re)?captcha|validateCaptcha"
_NOTICE = (
    r"(?i)(?:enable|turn on|requires?|needs?|without|activate|support) javascript"
    r"|javascript (?:is |must be |to be )?(?:dis|en|req|not|need)"
    r"|^\W*(?:loading|please wait|로딩|불러오는|加载|読み込み)"
    r"|(?:자바스크립트|javascript)\S{0,2} ?(?:활성|사용|有効)|启用 ?javascript"
)


def is_bot_wall(title: str, text: str, html: str = "") -> bool:
    """Needs two signs on a short page, since any one of them also occurs on honest pages."""
    if len(text) > 4 * _LONGEST_WALL:
        return False
    text = re.sub(r"\]\([^)\s]{0,2000}\)", "]", text)
    if len(text) > _LONGEST_WALL:
        return False
    titled = any(re.match(_WALL_TITLE, line) for line in (title, text.strip().partition("\n")[0]))
    phrased = re.search(_WALL_PHRASE, text) is not None
    if (titled or phrased or len(text) < 100) and re.search(_WALL_MACHINERY, html):
        return True
    return (titled and phrased) or ((titled or phrased) and (len(text) < 250 or re.search(_CAPTCHA_WIDGET, html) is not None))


def is_waiting_notice(text: str) -> bool:
    """Such as "Loading…" or "This site needs JavaScript"."""
    return len(text) < 300 and re.search(_NOTICE, text) is not None
