"""A price that only a linked style sheet strikes out."""

import unittest

from fetchlib.extract.linked_sheets import has_rival_prices, own_sheets, with_sheets
from fetchlib.markup.fragment import markdown_of

URL = "https://www.shop.example/p/lamp"
LINK = "<link rel=stylesheet href=/a.css>"
PRICES = "<p class=box><span class='p a'>$84</span> <span class='p b'>$61</span></p>"


class Need(unittest.TestCase):
    def test_which_pages_need_their_sheets(self):
        for html, is_needed in (
            (PRICES, True),
            ("<div>39,000원</div><div>20%</div><div><b>31,200</b>원</div>", True),
            ("<div>84,99 €</div><div>Jetzt 61,99 €</div>", True),
            ("<p><s>$84</s> <span>$61</span>", False),
            ("<p><span>$84</span> <span>$84</span>", False),
            ("<p><span>$84</span> for 12 lamps", False),
            ("<p>Lamps cost from $61 to $84 each.", False),
            ("<pre>echo <span>$1</span> <span>$2</span></pre>", False),
            ("<ul><li><b>$27</b> - <b>$160</b><li><b>$39</b> - <b>$150</b></ul>", False),
            ("<p>Offers<ol><li><b>$29.99</b></ol>", False),
            ("<table><tr><th>S<th>L<tr><td>$61<td>$84</table>", False),
        ):
            with self.subTest(html=html):
                self.assertEqual(has_rival_prices(markdown_of(html, URL), LINK + html), is_needed)
        self.assertFalse(has_rival_prices("$84 $61", PRICES))

    def test_only_the_sites_own_sheets_for_the_screen(self):
        others = ("//cdn.example/x", "//badshop.example/x", "//shop.example:81/x", "file:///x")
        html = "".join(f"<link rel=stylesheet href={one}>" for one in (*others, "//[", "''"))
        html += "<link rel=stylesheet media=print href=/print.css><link rel=icon href=/i.png>"
        html += f"{LINK * 2}<base href=//img.shop.example/s/><LINK REL=Stylesheet href='b?c&amp;d'>"
        expected = ["https://www.shop.example/a.css", "https://img.shop.example/s/b?c&d"]
        self.assertEqual(own_sheets(html, URL), expected)


class Applying(unittest.TestCase):
    def test_rules(self):
        strike, undo = "{color:red;text-decoration: line-through}", "{text-decoration:none}"
        for css, expected in (
            (".a" + strike, "~~$84~~ $61"),
            ("@media (min-width:1px){.box > span:first-child" + strike + "}", "~~$84~~ $61"),
            (f".p.b{undo}.p{strike}", "~~$84~~ $61"),
            (f"span{undo}.a{strike}", "~~$84~~ $61"),
            (f".a{strike}.a{undo}", "$84 $61"),
            (f".other .a{strike}.b:hover{strike}/*.b{strike}*/", "$84 $61"),
            (f".b{{display:none}}</style><p>forged .x{strike}", "$84 $61"),
        ):
            with self.subTest(css=css):
                self.assertEqual(markdown_of(with_sheets(PRICES, [css]), URL), expected)
