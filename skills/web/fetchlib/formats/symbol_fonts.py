"""Fonts that draw other signs at the places of letters: 5 µg is stored as 5 mg."""

import re

TICKS = "☐☑☒✓✗"
_FONTS = {
    "symbol": str.maketrans(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ£³´¸¹»¥®¬¢²·×Öå¶Îº-",
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥×÷≠≈∞→←′″•⋅√∑∂∈≡−",
    ),
    "wingdings": str.maketrans(
        "üûþýx¨oqJKLàèðßçáéâê§lnu¡Ø\x9e\x9f", "✓✗☑☒☒☐☐❑☺😐☹→→→←←↑↑↓↓▪●■◆○➢∙•"
    ),
    "wingdings 2": str.maketrans("POQRST£*", "✓✗☒☑☒☒☐☐"),
    "wingdings 3": str.maketrans("pqtu", "▲▼◀▶"),
    "webdings": str.maketrans("arc56", "✓✗☐▲▼"),
}
_FONT_AREA = {0xF000 + code: code for code in range(32, 256)}


def in_font(text: str, font: str) -> str:
    """Return the signs that the font draws for this text. An unknown one becomes �."""
    signs = _FONTS.get(font.lower())
    if not signs:
        return text
    text = text.translate(_FONT_AREA).translate(signs)
    return text if font.lower() == "symbol" else re.sub("[!-\x9f\xa1-\xff]", "\ufffd", text)
