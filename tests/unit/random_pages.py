"""Build a page from a stream of choices, out of all that the converter treats specially.

The seeded tests draw the choices from a random generator, and the fuzzer from its bytes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

TAGS = (
    "p div span a b i s del ins code pre xmp sup sub h1 h2 ul ol li dl dt dd blockquote table tr "
    "td th caption thead button details summary dialog noscript main article nav footer figure "
    "math mfrac msup mi annotation mjx-container slot template label form time ruby rt"
).split()
CLASSES = (
    "hidden sr-only katex MathJax gutter lineno copy-button line fragment line-through old-price "
    "cents comma fa-times fa-check block slide tab-pane loweralpha popup remove add Pp Bd-indent "
    "syntaxhighlighter superscript post comment"
).split()
ATTRIBUTES = (
    *("hidden", "colspan=3", "rowspan=0", "start=²", "start=-2", "type=I", "reversed", "value=0"),
    *('href="#n"', 'href="/x y"', 'href="a.txt"', "id=n", "title=Stop", 'aria-label=" "', "slot=n"),
    *("role=grid", "role=row", "role=gridcell", "role=tab", "role=tabpanel", "aria-controls=n"),
    *("data-cfemail=5b39", "data-cfemail=00", "data-formula=x", "data-checked=true", "name=n"),
    *('style="display:none"', 'style="display:block"', 'style="font-family:monospace"'),
    *("shadowrootmode=open", 'class="Pp HP"', "itemprop=author"),
    *(f"class={name}" for name in CLASSES),
)
LEAVES = (
    *("", " ", "\n", "lamp ", "12", "$14", "95", "/", "(", ")", "-a", "•", "a.txt", "등대는 "),
    *("A tall tower stands on the rock, and its lamp is lit at dusk. ", "```", "# ", "| ", ": "),
    *("&#0;", "&nbsp;", "\u200b", "\x1b", "\u202e", "\ufe0f", "<br>", "<hr>", "</p>", "</table>"),
    *(
        '<img alt="A red tower">',
        "<img alt=Yes>",
        '<img alt="\u200b\u200b\u200b">',
        '<img alt=" " src=no.png>',
    ),
    *("<img class=math alt=$>", "<input type=checkbox checked>", "<input type=checkbox>"),
    *("<svg><text>Valve</text></svg>", "<svg><title>Yes</title></svg>", "<svg><text></svg>"),
    *("<select><option>2 m<option disabled>5 m</select>", "<textarea readonly>a\nb</textarea>"),
    *("<iframe src=/e></iframe>", '<iframe srcdoc="<li>Open<td>x"></iframe>'),
    '<script type="math/tex">x^2</script>',
    "<style>.post{text-decoration:line-through}.comma:after{content:','}#n{opacity:0}</style>",
)
# What must nest in the right order before the code behind it runs at all.
CHILDREN = {"table": "tr", "tr": "td", "thead": "tr", "ul": "li", "ol": "li", "dl": "dt"}
DEEPEST, MOST_NODES = 7, 150


class _Page:
    def __init__(self, below: Callable[[int], int]) -> None:
        self._below = below
        self._room = MOST_NODES
        # Some faults need a page that lacks something, such as a table with no text at all.
        self._leaves = [self._pick(LEAVES) for _ in range((1, 2, 4, 30)[below(4)])]

    def _pick(self, choices: Sequence[str]) -> str:
        return choices[self._below(len(choices))]

    def node(self, depth: int, usual_tag: str = "") -> str:
        self._room -= 1
        is_usual = bool(usual_tag) and self._below(8) < 7
        if self._room < 0 or (not is_usual and (depth > DEEPEST or self._below(5) < 2)):
            return self._pick(self._leaves)
        tag = usual_tag if is_usual else self._pick([*TAGS, "table", "table", "table"])
        attributes = [self._pick(ATTRIBUTES) for _ in range(self._below(4) - 1)]
        count = self._below(3) + (1 if is_usual or tag in CHILDREN else 0)
        children = [self.node(depth + 1, CHILDREN.get(tag, "")) for _ in range(count)]
        if tag in CHILDREN and self._below(2):
            children = children[:1] * 2  # as rows and cells are alike
        return f"<{' '.join([tag, *attributes])}>{''.join(children)}</{tag}>"


def page(below: Callable[[int], int]) -> str:
    """`below(n)` makes one choice of n."""
    builder = _Page(below)
    return "".join(builder.node(0) for _ in range(2 + below(8)))
