"""Labelled pages for training, and altered copies that stand for pages which the corpus lacks.

The corpus is mostly recent and English. Without the copies, the model would lean on words, class
names and metadata that much of the web does not offer.
"""

from __future__ import annotations

import copy
import random
from collections import Counter
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from fetchlib.extract.groups import PageLayout
from fetchlib.extract.relations import Relations
from fetchlib.markup.blocks.block import IMAGE, Block
from fetchlib.markup.data.metadata import Metadata
from fetchlib.markup.parse import tree as dom
from scripts import corpus
from scripts.train import labels

Array = Any

HEAVIEST_BLOCK = 0.15  # a share of its page's weight
WORLD_WEIGHT = 2.0  # there are few such pages, and they are the real thing
COPY_WEIGHT = 0.6
# The chance that a page gets a copy.
COPIED_ARTICLES = 0.7
COPIED_OTHERS = 0.4
# The chance that the copy is altered in each way.
FOREIGN_WORDS = 0.85
FOREIGN_NAMES = 0.4
OLD_FASHIONED = 0.5
SHORTENED = 0.5
# The share that a foreign page still has in common with an English one.
SHARED_WORDS = 0.05
SHARED_NAMES = 0.3
SHORT_STORY = (300, 1800)  # text size
NEW_TAGS = {
    f"<{tag}" for tag in "article aside figcaption figure footer header main nav section".split()
}


class LabelledPage(NamedTuple):
    sample: corpus.Sample
    relations: Relations
    labels: Array
    weights: Array
    is_copy: bool = False


def _weights(blocks: list[Block], truth_words: float) -> Array:
    """A block weighs what it can do to its page's F1."""
    sizes = np.array([len(corpus.words_in_any_script(block.text)) + 2 for block in blocks])
    return np.minimum(sizes / (truth_words + 100), HEAVIEST_BLOCK)


def labelled(sample: corpus.Sample, layout: PageLayout) -> LabelledPage:
    relations = Relations(layout)
    texts = [block.text for block in layout.blocks]
    truth = labels.label(texts, sample.truth)
    weights = _weights(layout.blocks, len(corpus.words_in_any_script(sample.truth)))
    weights[labels.unlabelled_tail(texts, relations.peers, truth)] = 0
    if sample.source != corpus.WCXB:
        weights *= WORLD_WEIGHT
        weights[relations.title] = 0  # these sets leave out the title, which we keep
    return LabelledPage(sample, relations, np.array(truth), weights)


def _shortened(example: LabelledPage, page_blocks: list[Block], size: int) -> LabelledPage:
    """The story cut to its opening, so that the teasers around it outweigh it."""
    layout = example.relations.layout
    told = accumulate(layout.sizes * example.labels)
    story = np.flatnonzero(example.labels > 0.5)
    stays = np.array([before - own < size for before, own in zip(told, layout.sizes)])
    stays[story[-1] + 1 :] = True
    cut = {block for block, stay in zip(layout.blocks, stays) if not stay}
    # A layout passes over images, and the other blocks keep their places in the tree.
    blocks = [
        Block(IMAGE, block.element, "", []) if block in cut else block for block in page_blocks
    ]
    short = PageLayout(layout.tree, blocks, layout.boxes, layout.metadata, layout.url)
    truth = example.labels[stays]
    words = [len(corpus.words_in_any_script(block.text)) for block in short.blocks]
    weights = _weights(short.blocks, truth @ words) * (example.weights[stays] > 0)
    return example._replace(relations=Relations(short), labels=truth, weights=weights)


def _made_unknown(sets: list[set[str]], shared: float, dice: random.Random) -> list[set[str]]:
    words = sorted({word for words in sets for word in words if word.isalpha()})
    unknown = {word: word + "ø" for word in words if dice.random() > shared}
    return [{unknown.get(word, word) for word in words} for words in sets]


def _with_foreign_words(layout: PageLayout, dice: random.Random) -> None:
    layout.words = _made_unknown(layout.words, SHARED_WORDS, dice)
    layout.word_counts = Counter(chain.from_iterable(layout.words))


def _with_foreign_names(layout: PageLayout, dice: random.Random) -> None:
    names = [group.names for group in layout.groups] + layout.inline_names
    names = _made_unknown(names, dice.choice((0, SHARED_NAMES)), dice)
    for group, own in zip(layout.groups, names):
        group.names = own
    layout.inline_names = names[len(layout.groups) :]


def _make_old_fashioned(layout: PageLayout) -> None:
    """No landmarks, no metadata but the title, and a URL that tells nothing."""
    for group in layout.groups:
        group.names = {"<div" if name in NEW_TAGS else name for name in group.names}
    title = layout.metadata.window_title
    layout.metadata = Metadata(dom.parse(""))
    layout.metadata.window_title = title
    layout.url = "http://site.example/page"


def altered(example: LabelledPage, page_blocks: list[Block]) -> LabelledPage | None:
    """A copy of some pages, the same on every run."""
    dice = random.Random(example.sample.id)
    is_article = example.sample.kind == "article" and example.labels.max() > 0.5
    if dice.random() > (COPIED_ARTICLES if is_article else COPIED_OTHERS):
        return None
    if is_article and dice.random() < SHORTENED:
        example = _shortened(example, page_blocks, dice.randint(*SHORT_STORY))
    layout = copy.copy(example.relations.layout)
    layout.groups = list(map(copy.copy, layout.groups))
    if dice.random() < FOREIGN_WORDS:
        _with_foreign_words(layout, dice)
    if dice.random() < FOREIGN_NAMES:
        _with_foreign_names(layout, dice)
    if dice.random() < OLD_FASHIONED:
        _make_old_fashioned(layout)
    weights = example.weights * COPY_WEIGHT
    return example._replace(relations=Relations(layout), weights=weights, is_copy=True)


def portal(sample: corpus.Sample, layout: PageLayout) -> LabelledPage:
    """A page from portals.py, most often in an unknown language."""
    dice = random.Random(sample.id)
    if dice.random() < FOREIGN_WORDS:
        _with_foreign_words(layout, dice)
    example = labelled(sample, layout)
    return example._replace(weights=example.weights * COPY_WEIGHT, is_copy=True)
