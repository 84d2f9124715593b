"""--find, --outline and --section on Markdown, code and JSON. The first line is the question."""

from __future__ import annotations

from fetchlib.base.records import Form
from fetchlib.base.sanitize import clean
from fetchlib.output import views
from fetchlib.output.parts import Selection
from fetchlib.text.document import of_text

_MAX_CHARS = 300


def seeds() -> list[bytes]:
    return [
        b"a_b default\n# T\n\n`a_b` (int)\n: It is 4.\n\n  c(*x*)\n  : [d](e) f.\n\n```\ng\n```\n",
        b'-a "b c"\nX\n===\n\n```\n -a, --all\n     b c\n -b  x\n -c  y\n```\n\n- b\n- c\n',
        b"x y\n[page 1]\n\n1 Scope\n\n| x | y |\n| --- | --- |\n| 1 | 2 |\n\n[page 2]\ny.",
        b"f()\n\n\nf(_a_)[\xc2\xb6](#f)\n\nOne.\n\n`g`\n\nTwo.\n\n**-h**\n\nThree \xeb\xac\xbc.",
        b'/a~1b/0\n{"a/b": [{"c": "\\ud55c\\n"}, 1e9, null], "": {"a": "' + b"b " * 400 + b'"}}',
    ]


def feed(data: bytes) -> None:
    question, _, text = clean(data.decode(errors="replace")).partition("\n")
    if not question.strip() or not text.strip():
        return
    asked = Selection(_MAX_CHARS)
    selections = (
        asked._replace(find=(question,)),
        asked._replace(outline=True),
        asked._replace(sections=(question,)),
        asked._replace(sections=(question,), find=(question, text[-20:] + "x")),
    )
    for form in (Form.TEXT, Form.DATA):
        document = of_text(text, form)
        for selection in selections:
            assert len(views.choose(document, selection).part(_MAX_CHARS).content) <= _MAX_CHARS
