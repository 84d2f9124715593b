import re
import unittest

from fetchlib.errors import Failure
from fetchlib.extract import extract
from fetchlib.extract.model import weights
from fetchlib.extract.model.chances import load
from fetchlib.extract.model.vocabulary import Vocabulary
from fetchlib.extract.page import Reading
from fetchlib.extract.relations import Relations

# For each language: title, sentences, menu entries, teasers, a comment and small print.
STORIES = {
    "en": (
        "Harbour light to be restored",
        "The city will restore the harbour light over the next {n} years, the mayor said on Monday. "
        "Engineers found cracks in the tower, and the lens has not turned since the storm of last winter.",
        "Politics Economy Society Culture World Sport Opinion Login",
        "Rents rise for month {n} in a row",
        "Great news, I went there {n} times as a child.",
        "Copyright Harbour Daily. All rights reserved.",
    ),
    "ko": (
        "팔미도 등대 복원 사업 내년 시작",
        "인천시는 앞으로 {n}년 동안 팔미도 등대를 복원한다고 월요일 밝혔다. "
        "조사 결과 등탑 곳곳에서 균열이 발견됐으며 렌즈는 지난겨울 폭풍 이후 멈춘 상태다.",
        "정치 경제 사회 문화 국제 스포츠 오피니언 로그인",
        "전셋값 {n}개월 연속 상승세 이어져",
        "어릴 때 {n}번이나 가 봤는데 반가운 소식이네요.",
        "저작권자 항구일보 무단 전재 및 재배포 금지",
    ),
    "zh": (
        "港口灯塔明年开始修复",
        "市政府周一宣布，将在今后{n}年内修复港口灯塔。工程师在塔身发现多处裂缝，透镜自去年冬天的风暴以来一直没有转动。",
        "时政 财经 社会 文化 国际 体育 评论 登录",
        "房租连续{n}个月上涨引发关注",
        "小时候去过{n}次，真是好消息。",
        "版权所有 港口日报 未经许可不得转载",
    ),
    "ja": (
        "港の灯台、来年から修復へ",
        "市は月曜日、今後{n}年かけて港の灯台を修復すると発表した。調査で塔にひびが見つかり、レンズは昨冬の嵐以来止まったままだという。",
        "政治 経済 社会 文化 国際 スポーツ 社説 ログイン",
        "家賃が{n}か月連続で上昇、都市部で顕著",
        "子どもの頃に{n}回行きました。うれしいです。",
        "港新聞社 記事の無断転載を禁じます",
    ),
}
PROSE = STORIES["en"][1]
LINKS = "<ul><li><a href=/a{n}>About us</a><li><a href=/b{n}>Privacy policy</a><li><a href=/c{n}>Contact</a></ul>"


def each(template, count, start=1):
    return "".join(template.format(n=n) for n in range(start, start + count))


def semantic_page(title, sentence, menu, teaser, comment, small_print, extra=""):
    links = "".join(f"<li><a href='/{word}'>{word}</a>" for word in menu.split())
    return f"""<title>{title}</title><meta property=og:type content=article><header><nav><ul>{links}</ul></nav></header>
        <main><article><h1>{title}</h1>{each(f"<p>{sentence}</p>", 6)}{extra}{each(f"<p>{sentence}</p>", 6, 7)}</article>
        <div class=comments>{each(f"<div class=comment><b class=author>user{{n}}</b><p>{comment}</p></div>", 5)}</div></main>
        <aside><ul>{each(f"<li><a href='/a{{n}}'>{teaser}</a>", 9)}</ul></aside><footer><p>{small_print}</p></footer>"""


def div_page(title, sentence, menu, teaser, _, small_print):
    """As many Korean papers write it: no landmarks, and paragraphs made of line breaks."""
    links = "".join(f"<li><a href='/{word}'>{word}</a>" for word in menu.split())
    return f"""<title>{title}</title><div id=wrap><div id=gnb><ul>{links}</ul></div><div id=container><div class=left>
        <h2 class=tit>{title}</h2><div id=txt>{each(f"{sentence}<br><br>", 12)}</div></div>
        <div class=right><ul>{each(f"<li><a href='/a{{n}}'>{teaser}</a>", 9)}</ul></div></div>
        <div id=foot><ul>{links}</ul>{small_print}</div></div>"""


def read(html, url="https://site.example/page"):
    return extract(html, url)


def relations_of(html):
    return Relations(Reading(html, "https://site.example/page").layout)


class Model(unittest.TestCase):
    def test_each_word_model_prefers_content_to_furniture(self):
        vocabulary = Vocabulary(*weights.VOCABULARY)
        layout = relations_of(f"<div class=entry-content><p>{PROSE}</p></div><div class=footer-menu><p>Sign in | Privacy policy</p></div>" * 2).layout  # fmt: skip
        for scores in (vocabulary.markup_scores(layout), vocabulary.wording_scores(layout)):
            self.assertGreater(scores[0], scores[1] + 1)

    def test_a_very_long_page_is_judged_alike_throughout(self):
        relations = relations_of(
            f"<main><h1>Log</h1>{each(f'<p>{PROSE}', 4100)}</main><footer>{LINKS}</footer>"
        )
        chances = load(vars(weights)).chances(relations)
        self.assertEqual(len(chances), 4104)
        self.assertGreater(min(chances[1:4101]), 0.5)
        self.assertLess(max(chances[4101:]), 0.5)

    def test_the_headline_is_not_the_name_of_the_site(self):
        for top in ("<h1><a href=/>Harbour Daily</a></h1>", "<h1 class=logo>Harbour Daily</h1>"):
            relations = relations_of(f"<title>Light to be restored | Harbour Daily</title>{top}<div>Light to be restored</div>")  # fmt: skip
            self.assertEqual(relations.title, 1)

    def test_a_line_that_opens_the_stated_title_beats_an_unrelated_heading(self):
        name = "Brass lamp with a glass chimney"
        relations = relations_of(f"<title>{name} - Lamps and Lanterns - Harbour Supplies</title><div>{name}</div><h1>Shipping</h1>")  # fmt: skip
        self.assertEqual(relations.title, 0)


class Content(unittest.TestCase):
    def test_a_short_story_among_teasers_stays(self):
        for language, (title, sentence, _, teaser, comment, _) in STORIES.items():
            for card in (
                f"<div class=k><a href=/n{{n}}>{teaser}</a><div>{comment} {comment}</div></div>",
                f"<table><tr><td><h4><a href=/n{{n}}>{teaser}</a></h4><p>{comment} {comment}</table>",
            ):
                story = f"<div><h1>{title}, {title}</h1>{each(f'<p>{sentence}</p>', 3)}</div>"
                text = read(
                    f"<title>{title}, {title}</title>{story}<div>{each(card, 30)}</div>"
                ).text
                with self.subTest(language=language, card=card[:9]):
                    self.assertIn(sentence.format(n=3), text)

    def test_a_story_is_kept_whole_and_alone_in_each_language(self):
        for language, story in STORIES.items():
            title, sentence, menu, teaser, comment, small_print = story
            for page in (semantic_page, div_page):
                with self.subTest(language=language, page=page.__name__):
                    text = read(page(*story)).text
                    for wanted in (title, *(sentence.format(n=n) for n in range(1, 13))):
                        self.assertIn(wanted, text)
                    for unwanted in (
                        menu.split()[-1],
                        teaser.format(n=3),
                        comment.format(n=3),
                        small_print,
                    ):
                        self.assertNotIn(unwanted, text)

    def test_code_tables_items_and_headings_inside_the_text_stay(self):
        extra = "<h2>Share</h2><pre>ls</pre><ul><li>Login<li><a href=/x>Privacy policy</a></ul>"
        extra += "<table><tr><th>a<th>b<tr><td>1<td>2</table>"
        text = read(semantic_page(*STORIES["en"], extra)).text
        for wanted in ("## Share", "```\nls\n```", "- Login", "- [Privacy policy]", "| 1 | 2 |"):
            self.assertIn(wanted, text)

    def test_a_definition_keeps_its_terms(self):
        terms = "<dt><a href=/login>Login {n}</a><dt><div><a href=/share>Share {n}</a></div>"
        inner = f"<div><div><dl>{each(f'{terms}<dd><p>{PROSE}</p>', 4, 20)}</dl></div></div>"
        text = read(
            semantic_page(
                *STORIES["en"], f"<dl><dt>--mode<dd><p>{PROSE.format(n=30)}</p>{inner}</dl>"
            )
        ).text
        for n in range(20, 24):
            self.assertRegex(text, rf"Login {n}\S+\s+\[Share {n}\S+\s+: The city [a-z ]+ {n} years")

    def test_a_long_manual_is_kept_to_its_end(self):
        clause = f"<div class=sect><h3>Clause {{n}}</h3><p>Rule {{n}}a. {PROSE}<p>Rule {{n}}b. {PROSE}</div>"
        opening = f"<div class=intro><h1>Manual</h1>{each('<p>' + PROSE, 8)}</div>"
        text = read(
            f"<meta property=og:type content=article><nav>{LINKS}</nav><div>{opening}{each(clause, 200)}</div>"
        ).text
        self.assertEqual((text.count("### Clause"), text.count("Rule ")), (200, 400))

    def test_a_thread_keeps_every_post_with_its_author(self):
        for language, (title, sentence, *_, small_print) in STORIES.items():
            bodies = [
                sentence.format(n=1) * 4,
                "+1",
                sentence.format(n=2) * 3,
                "ok?",
                sentence.format(n=3) * 4,
                "thx",
            ]
            posts = "".join(
                f"<div class=post><div class=meta><a class=username href=/u/{n}>member{n}</a></div>"
                f"<div class=body><p>{body}</p></div><div class=actions><a href=/r>Reply</a></div></div>"
                for n, body in enumerate(bodies)
            )
            html = f"<title>{title}</title><h1>{title}</h1><div class=thread>{posts}</div><footer>{small_print}</footer>"
            text = extract(html, "https://site.example/forum/thread/7", links=False).text
            for n, body in enumerate(bodies):
                with self.subTest(language=language, post=n):
                    self.assertIn(f"member{n}\n\n{body}", text)

    def test_an_author_is_found_by_profile_link_before_or_after_the_post(self):
        body = "<div class=text>" + each("<p>Post #. " + PROSE, 2) + "</div>"
        for template in (
            "<div class=row><div class=side><a href=/members/#>poster#</a><p>Posts: 1#</div>{}</div>",
            "<div class=row>{}<div class=card><a href=/users/9>editor</a></div>"
            "<div class=card><a href=/users/#>poster#</a></div></div>",
        ):
            posts = "".join(template.format(body).replace("#", letter) for letter in "ABCD")
            text = extract(
                f"<title>Lamps</title><h1>Lamps</h1><div>{posts}</div>",
                "https://site.example/forum/7",
            ).text
            self.assertEqual(re.findall(r"poster(\w)", text), list("ABCD"))

    def test_tab_labels_and_a_price_stay(self):
        tabs = each("<a role=tab href=#p{n}>Shell {n}</a>", 2) + each(
            "<div role=tabpanel id=p{n} hidden><pre>run {n}</pre></div>", 2
        )
        self.assertIn(
            "**Shell 2**\n\n```\nrun 2\n```", read(semantic_page(*STORIES["en"], tabs)).text
        )
        buttons = "<div class=buy><span>₩39,000</span></div><button>Add to cart</button>"
        html = f"<title>Brass lamp</title><h1>Brass lamp</h1>{buttons}<div class=description>{each(f'<p>{PROSE}', 12)}</div>"
        self.assertIn("₩39,000", read(html, "https://site.example/products/lamp").text)

    def test_a_short_page_is_not_an_empty_page(self):
        for html in (
            "<p>Closed.",
            "Closed.",
            "<nav><a href=/>Home</a></nav><main>Closed.</main><script src=a.js></script>",
        ):
            self.assertEqual(read(html).text, "Closed.")

    def test_walls_and_shells_are_refused(self):
        for code, html in (
            (69, "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue"),
            (
                69,
                "<title>Access Denied</title><h1>Access Denied</h1>You don't have permission to access this server.",
            ),
            (69, "<title>보안 확인</title><p>사람인지 확인하는 중입니다."),
            (70, "<div id=root></div><script src=app.js></script>"),
            (
                70,
                f"<nav>{LINKS}</nav><div id=x></div><div class=footer>{each(LINKS, 3)}</div><p>© 2026",
            ),
            (
                70,
                "<nav><a href=/>Home</a></nav><div id=app>Loading…</div><script src=app.js></script>",
            ),
            (
                70,
                "<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div><script></script>",
            ),
        ):
            with self.subTest(html=html), self.assertRaises(Failure) as caught:
                read(html)
            self.assertEqual(caught.exception.code, code)

    def test_an_article_about_walls_is_no_wall(self):
        quoted = '<p>The box says "Verify you are human", and a shell says "You need to enable JavaScript".</p>'
        html = f"<title>CAPTCHA - a history</title><h1>CAPTCHA</h1>{quoted}{each(f'<p>{PROSE}', 3)}<script></script>"
        self.assertIn("Verify you are human", read(html).text)

    def test_title_author_and_date(self):
        linked = '{"@type": "NewsArticle", "author": [{"name": "Desk"}], "datePublished": "2026-03-14T09:00"}'
        for head in (
            f"<script type=application/ld+json>{linked}</script>",
            "<meta name=author content=Desk><meta property=article:published_time content='2026년 3월 14일'>",
            "<span itemprop=author>Desk</span><time itemprop=datePublished>March 14, 2026</time>",
        ):
            page = read(
                f"<title>Harbour light | Daily</title>{head}<h1>Harbour light</h1><p>{PROSE}"
            )
            self.assertEqual(
                (page.title, page.author, page.published), ("Harbour light", "Desk", "2026-03-14")
            )
        for byline, name in (
            ("<p>By Harbour Desk | 14 March 2026", "Harbour Desk"),
            ("<p>항구팀 기자<p>입력 2026.03.14 09:00", "항구팀"),
        ):
            page = read(f"<h1>Harbour light</h1>{byline}<p>{PROSE}")
            self.assertEqual((page.author, page.published), (name, "2026-03-14"))
        self.assertEqual(read("<h1>Lamp</h1><p>It was first lit on June 1, 1903.").published, "")
        self.assertEqual(read("<meta name=date content=01/02/2026><p>Text.").published, "")
