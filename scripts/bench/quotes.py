"""Count the mistakes that --check-quotes catches, and its false alarms on true citations.

Pages of each corpus are saved as --save would, and a seeded generator cites each in every way
that it can, truly and with each kind of mistake. It shares no word list with the check. A catch
is a failure or a warning on the citation's lines; on a true citation, being left unchecked is an
alarm too.
"""

from __future__ import annotations

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fetchlib.errors import Failure
from fetchlib.extract import extract
from fetchlib.markdown.inline import without_links
from fetchlib.research import saved_page
from fetchlib.research.check import Problem, check
from fetchlib.research.library import Library
from scripts import corpus

LINK = "([the page](page.md))"
NEGATION = r" (?:not(?! only| just)|never|no longer|nicht|keine?) "
KOREAN_NEGATION = r"(?<=지) (?:않|못)\S+|(?<=수) 없\S+|(?<=[가이]) 아니\S+"
HINT_OF_NEGATION = (
    r"(?i)\b(?:no\w*|ne\w*|ni\w*|kein\w*|un\w+|without|ohne|\w+n['’]t|cannot)\b"
    r"|[않못없안불不没无未]"
)
FIGURE = r"(?<=\s)[1-9]\d{0,2}(?:,\d{3})*(?=\s[a-z])"
MONTHS = "January February March April May June July August September October November December"
DATE = rf"({MONTHS.replace(' ', '|')}) (\d\d?), (\d{{4}})"
QUOTATION_MARKS = "[\"“”„«»「」『』‘]|(?<!\\w)'"


class Skip(Exception):
    """The page has no sentence for this kind of citation."""


def sentences_of(paragraph: str) -> list[str]:
    return re.split(r"(?<=[a-z가-힣)]{2}[.!?]) (?=[A-Z가-힣])|(?<=。)", paragraph)


class Writer:
    """Cites one page. A method that starts with `true_` or `wrong_` gives one citation."""

    def __init__(self, text: str, seed: str) -> None:
        self.text = text
        self.random = random.Random(seed)
        self.visible = without_links(text).replace("*", "").replace("`", "")
        prose = re.sub(r"(?s)```.*?```", "|", without_links(text))
        self.blocks = [block.replace("*", "").replace("`", "") for block in prose.split("\n\n")]
        self.paragraphs = list(filter(self.is_prose, self.blocks))
        found = [each for paragraph in self.paragraphs for each in sentences_of(paragraph)]
        self.sentences = [each for each in found if 40 < len(each) < 400]

    @staticmethod
    def is_prose(block: str) -> bool:
        is_marked = re.search(rf"^\W|^\d+\.|[\n|\\]|~~|…|\.\.\.|{QUOTATION_MARKS}", block)
        return len(block) > 60 and block[-1] in ".。" and not is_marked

    def pick(self, among: list[str]) -> str:
        if not among:
            raise Skip
        return self.random.choice(among)

    def match(self, pattern: str) -> re.Match[str]:
        sentence = self.pick([each for each in self.sentences if re.search(pattern, each)])
        return self.random.choice(list(re.finditer(pattern, sentence)))

    def words(self, affirmative: bool = False) -> list[str]:
        long = [each for each in self.sentences if each.count(" ") >= 9]
        if affirmative:
            long = [each for each in long if not re.search(HINT_OF_NEGATION, each)]
        return self.pick(long).split()

    def absent(self, text: str) -> str:
        if " ".join(corpus.words(text)) in " ".join(corpus.words(self.visible)):
            raise Skip
        return text

    def invented(self) -> str:
        words = self.words()
        place = self.random.randrange(1, len(words) - 1)
        others = [word for word in self.words() if word.isalpha()]
        words[place] = self.pick(others)
        return self.absent(" ".join(words))

    def neighbours(self) -> list[str]:
        pairs = zip(self.blocks, self.blocks[1:])
        joined = [f"{a}\n\n{b}" for a, b in pairs if self.is_prose(a) and self.is_prose(b)]
        first, second = self.pick(joined).split("\n\n")
        return [sentences_of(first.rstrip("。"))[-1], sentences_of(second)[0]]

    def true_sentence(self) -> str:
        return f"It says “{self.pick(self.sentences)}” {LINK}."

    def true_phrase(self) -> str:
        words = self.words(affirmative=True)
        start = self.random.randrange(len(words) - 5)
        return f'It has "{" ".join(words[start : start + 6])}" {LINK}.'

    def true_phrase_with_its_negation(self) -> str:
        match = self.match(f"{NEGATION}|{KOREAN_NEGATION}")
        before = " ".join(match.string[: match.start()].split()[-3:])
        after = " ".join(match.string[match.end() :].split()[:4])
        return f'It has "{before}{match[0]} {after}" {LINK}.'

    def true_clause_beside_a_negated_one(self) -> str:
        match = self.match(rf"{NEGATION}[^,;]*(?:, but|, and|;|, so) (.{{25,}})")
        return f'It has "{match[1]}" {LINK}.'

    def true_ellipsis(self) -> str:
        words = self.words(affirmative=True)
        return f'It says "{" ".join(words[:4])} … {" ".join(words[-4:])}" {LINK}.'

    def true_skipped_sentence(self) -> str:
        long = [each for each in self.paragraphs if len(sentences_of(each.rstrip("。"))) > 2]
        first, _, third = sentences_of(self.pick(long))[:3]
        return f'It says "{first} [...] {third}" {LINK}.'

    def true_block_quote(self) -> str:
        return f"> {self.pick(self.sentences)}\n> — [the page](page.md)"

    def true_footnote(self) -> str:
        return f'It says "{self.pick(self.sentences)}"[^1]'

    def true_link_text(self) -> str:
        return f'It says ["{self.pick(self.sentences)}"](page.md).'

    def true_two_paragraphs(self) -> str:
        first, second = self.neighbours()
        return f'It says "{first}\n\n{second}" {LINK}.'

    def true_figure(self) -> str:
        return f"{self.match(r'[0-9]').string[:-1]} {LINK}."

    def reworded(self, match: re.Match[str], figure: str) -> str:
        """The figure and the word after it, amid some of the sentence's words in another order."""
        unit = match.string[match.end() :].split()[0].strip(".,;")
        found = re.findall("[a-z]{4,}", match.string)
        self.random.shuffle(found)
        before, after = " ".join(found[:3]), " ".join(found[3:6])
        return f"As to {before}, it is {figure} {unit} for {after} {LINK}."

    def true_figure_reworded(self) -> str:
        match = self.match(FIGURE)
        return self.reworded(match, match[0])

    def true_figure_respelt(self) -> str:
        figure = self.match(r"(?<=\s)[1-9]\d{0,2}(?:,\d{3})+(?=\s[a-z])")[0]
        return f"The count is {figure.replace(',', self.pick(['', ' ']))} in all {LINK}."

    def true_date_respelt(self) -> str:
        month, day, year = self.match(DATE).groups()
        number = MONTHS.split().index(month) + 1
        forms = [f"{day} {month} {year}", f"{year}-{number:02}-{day:0>2}", f"{month[:3]} {year}"]
        return f"It was on {self.pick([*forms, f'{year}년 {number}월 {day}일'])} {LINK}."

    def wrong_word(self) -> str:
        return f'It says "{self.invented()}" {LINK}.'

    def wrong_end_inside_a_word(self) -> str:
        match = self.match(r"(?<=.{25})[a-z]{3}(?=[a-z]{2})")
        return f'It says "{match.string[: match.end()]}" {LINK}.'

    def wrong_end_inside_a_number(self) -> str:
        match = self.match(r"(?<=.{20})\d(?=[\dKMk%]|[,.]\d| [mb]illion)")
        return f'It says "{match.string[: match.end()]}" {LINK}.'

    def wrong_negation_skipped(self) -> str:
        match = self.match(rf"(?<=.{{8}})(?:{NEGATION}|{KOREAN_NEGATION})(?=.{{8}})")
        return f'"{match.string[: match.start()]} … {match.string[match.end() :]}" {LINK}.'

    def wrong_negation_cut_off(self) -> str:
        match = self.match(rf"{NEGATION}(?=\w.{{25}})|(?<=.{{20}})(?:{KOREAN_NEGATION})")
        is_korean = not match[0].isascii()
        kept = match.string[: match.start()] if is_korean else match.string[match.end() :]
        if self.visible.count(kept) > 1:
            raise Skip
        return f'It says "{kept}" {LINK}.'

    def wrong_distant_parts(self) -> str:
        sections = re.split(r"\n#+ ", self.visible)
        unique = [each for each in self.sentences if self.visible.count(each) == 1]
        usable = [[each for each in unique if each in section] for section in sections]
        usable = list(filter(None, usable))
        if len(usable) < 3:
            raise Skip
        first = self.random.randrange(len(usable) - 2)
        last = self.random.randrange(first + 2, len(usable))
        return f'It says "{self.pick(usable[first])} … {self.pick(usable[last])}" {LINK}.'

    def _other_figure(self, figure: str) -> str:
        number = int(figure.replace(",", ""))
        return self.pick([f"{number * 10:,}", str(number + 1), str(number // 10 or number + 7)])

    def wrong_figure(self) -> str:
        match = self.match(FIGURE)
        other = self._other_figure(match[0])
        sentence = match.string[: match.start()] + other + match.string[match.end() :]
        return f"{self.absent(sentence)[:-1]} {LINK}."

    def wrong_figure_reworded(self) -> str:
        match = self.match(FIGURE)
        other = self._other_figure(match[0])
        self.absent(f"{other} {match.string[match.end() :].split()[0]}")
        return self.reworded(match, other)

    def wrong_date(self) -> str:
        month, day, year = self.match(DATE).groups()
        others = [f"{month} {int(day) % 28 + 1}, {year}", f"{month} {day}, {int(year) - 1}"]
        others.append(f"{self.pick(MONTHS.split())} {day}, {year}")
        return f"It was on {self.absent(self.pick(others))} {LINK}."

    def wrong_link_text(self) -> str:
        return self.pick(['It says ["%s"](page.md).', 'It says "[%s](page.md)".']) % self.invented()

    def wrong_space_after_the_mark(self) -> str:
        return f'It says " {self.invented()}" {LINK}.'

    def wrong_two_paragraphs(self) -> str:
        return f'It says "{self.pick(self.sentences)}\n\n{self.invented()}" {LINK}.'

    def wrong_over_5000_characters(self) -> str:
        invented = self.invented()
        return f'It says "{(invented + " ") * (5000 // len(invented) + 1)}end" {LINK}.'

    def wrong_footnote(self) -> str:
        return f'It says "{self.invented()}".[^1]'

    def wrong_struck(self) -> str:
        """Few real pages strike a sentence out, so this strikes one out in the saved page."""
        found = [each for each in self.sentences if self.text.count(each) == 1]
        sentence = self.pick([each for each in found if self.visible.count(each) == 1])
        self.text = self.text.replace(sentence, f"~~{sentence}~~")
        return f'It says "{sentence}" {LINK}.'


def saved(text: str, folder: Path) -> Library:
    (folder / "page.md").write_bytes(saved_page.encoded({"source": "https://example.org/"}, text))
    (folder / "report.md").touch()
    return Library(str(folder / "report.md"))


def pages(folders: list[str], count: int, seed: str) -> Iterator[tuple[str, str]]:
    for folder in folders:
        files = sorted(Path(folder).glob("*.md"))
        if files:
            chosen = random.Random(seed).sample(files, min(count, len(files)))
            for file in chosen:
                yield file.name, saved_page.split_header(file.read_text(encoding="utf-8"))[1]
            continue
        samples = corpus.load(folder)
        for sample in random.Random(seed).sample(samples, min(count, len(samples))):
            with suppress(Failure):
                yield sample.id, extract(sample.html(), sample.url).text


def print_table(title: str, prefix: str, flagged: Counter[str], made: Counter[str]) -> None:
    kinds = [kind for kind in made if kind.startswith(prefix)]
    count, total = (sum(counter[kind] for kind in kinds) for counter in (flagged, made))
    print(f"{title}: {count} of {total} ({count / max(total, 1):.1%})")
    for kind in sorted(kinds):
        print(f"  {kind.removeprefix(prefix).replace('_', ' ')}: {flagged[kind]} of {made[kind]}")


def trials(writer: Writer, folder: Path) -> Iterator[tuple[str, str, list[Problem]]]:
    """Each kind of citation that the page allows, the citation, and what the check says of it."""
    text, library = writer.text, saved(writer.text, folder)
    for kind in [name for name in vars(Writer) if name.startswith(("true_", "wrong_"))]:
        with suppress(Skip):
            citation = getattr(writer, kind)()
            if writer.text != text:
                library = saved(writer.text, folder)
            outcome = check(f"{citation}\n\n[^1]: [the page](page.md)\n", library)
            unchecked = outcome.unchecked if kind.startswith("true_") else []
            yield kind, citation, outcome.failures + outcome.warnings + unchecked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", help="a corpus, or a folder of saved pages")
    parser.add_argument("--pages", type=int, default=100, help="of each folder (100)")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    options = parser.parse_args()
    made: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for name, text in pages(options.folders, options.pages, options.seed):
            for kind, citation, found in trials(Writer(text, options.seed + name), Path(folder)):
                made[kind] += 1
                flagged[kind] += bool(found)
                if options.show and bool(found) == kind.startswith("true_"):
                    print(f"{name} {kind} {citation[:400]!r}", *found, sep="\n  ")
    print_table("mistakes caught", "wrong_", flagged, made)
    print_table("false alarms", "true_", flagged, made)


if __name__ == "__main__":
    main()
