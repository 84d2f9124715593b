"""Tell a price in any currency."""

from __future__ import annotations

import re
from unicodedata import category

# A sign or a short word, before or after a figure: "$5", "Rs. 499", "199,- kr", "3만원".
_BEFORE_FIGURE = re.compile(r"([^\w\s.,:/-]|\b[A-Za-z]{2,3})\.? ?\d")
_AFTER_FIGURE = re.compile(r"\d(?:[,.]-|\s?[万만천])? ?([^\w\s.,:/-]|[원円元]|[^\W\d]{1,4}\b)")
# Signs are known by their Unicode class. These currencies are written in letters.
_CODES = (
    "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR JPY KES "
    "KRW KZT MXN MYR NGN NOK NZD PKR PLN QAR RMB RON RUB SAR SEK SGD THB TWD UAH USD VND ZAR"
)
_LEADING = frozenset(f"{_CODES} Rs Rp RM kr Kr Fr Tk KSh".split())
_TRAILING = frozenset(
    f"{_CODES} 원 円 元 zł kr Kč Ft lei TL руб р грн лв đ บาท ريال euro Euro".split()
)


def has_price(text: str) -> bool:
    for pattern, words in ((_BEFORE_FIGURE, _LEADING), (_AFTER_FIGURE, _TRAILING)):
        for unit in pattern.findall(text):
            if unit in words or category(unit[0]) == "Sc":
                return True
    return False
