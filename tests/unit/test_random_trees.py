import random
import unittest
from contextlib import suppress

from random_pages import page

from fetchlib.errors import Failure
from fetchlib.extract import extract
from fetchlib.markup.blocks.flatten import flatten
from fetchlib.markup.parse import tree
from fetchlib.markup.render import to_markdown
from fetchlib.markup.repair.visibility import Visibility


def pages(count):
    return (page(random.Random(seed).randrange) for seed in range(count))


class RandomTrees(unittest.TestCase):
    def test_no_block_is_empty_and_a_second_reading_is_the_same(self):
        for html in pages(500):
            parsed = tree.parse(html)
            blocks, _ = flatten(parsed, Visibility(parsed))
            text, offsets = to_markdown.render(blocks, "https://site.example/", True)
            for block, start, end in zip(blocks, offsets, [*offsets[1:], len(text)]):
                self.assertTrue(block.text.strip() and text[start:end].strip(), html)
            self.assertFalse({"\x1b", "\u200b", "\u202e"} & set(text), html)
            elements = [element for found in parsed.by_tag.values() for element in found]
            self.assertTrue(all(e.start <= e.end <= len(blocks) for e in elements), html)
            again, _ = flatten(parsed, Visibility(parsed))
            self.assertEqual([b.text for b in again], [b.text for b in blocks], html)

    def test_extraction_gives_text_or_a_documented_failure(self):
        read = 0
        for html in pages(300):
            with self.subTest(html=html), suppress(Failure):
                read += bool(extract(html, "https://site.example/", with_rest=True).text)
        self.assertGreater(read, 100)
