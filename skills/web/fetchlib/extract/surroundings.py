"""Columns that tell where a block lies among the content, going by a first guess at each block."""

from __future__ import annotations

from itertools import accumulate
from operator import mul, truediv

from fetchlib.extract.features import PROSE_SIZE, Columns, by_scope, distances
from fetchlib.extract.relations import Kinship, sums_by

_CLUTTER, _LIKELY, _SURE = 0.15, 0.6, 0.8  # guesses
_WINDOW = 6  # blocks
_NO_PROSE = 1000  # the distance to prose where there is none
_STORY_SHARE = 0.8
_MUCH_CONTENT = 20_000
_TINY = 1e-9


def _gaps(marks: list[bool]) -> list[int]:
    """For each block, the distance back to the last marked one before it."""
    gaps, gap = [], _NO_PROSE
    for is_marked in marks:
        gaps.append(gap)
        gap = 0 if is_marked else gap + 1
    return gaps


def _neighbours(kin: Kinship, guesses: list[float], content: list[float]) -> Columns:
    sizes, before = kin.layout.sizes, kin.layout.size_before
    yield "guess", guesses
    yield "previous_guess", [0, *guesses[:-1]]
    yield "next_guess", [*guesses[1:], 0]
    yield "peer_guess", kin.peer_means(guesses)
    in_section = sums_by(kin.sections, list(map(mul, guesses, sizes)))
    yield "section_guess", list(map(truediv, in_section, sums_by(kin.sections, sizes)))
    # One list of windows serves twice: that above a block is the one below an earlier block.
    content = [0.0] * _WINDOW + content + content[-1:] * _WINDOW
    before = [0] * _WINDOW + before + before[-1:] * _WINDOW
    windows = [
        (high - low) / (end - start + 1)
        for low, high, start, end in zip(content, content[_WINDOW:], before, before[_WINDOW:])
    ]
    yield "guess_above", windows[: len(guesses)]
    yield "guess_below", windows[_WINDOW + 1 :]
    clutter = list(accumulate([guess < _CLUTTER for guess in guesses]))
    yield "clutter_since_title", [blocks - clutter[kin.title] for blocks in clutter]
    is_prose = [guess > _LIKELY and size > PROSE_SIZE for guess, size in zip(guesses, sizes)]
    yield "blocks_from_prose", _gaps(is_prose)
    yield "blocks_to_prose", _gaps(is_prose[::-1])[::-1]


def _core(kin: Kinship, content: list[float]) -> Columns:
    """The core is the group that would score the best F1 if it alone were kept."""
    layout = kin.layout
    expected = content[-1] + _TINY
    in_groups = [content[group.end] - content[group.start] for group in layout.groups]
    means = list(map(truediv, in_groups, kin.group_sizes))
    shares = [size / expected for size in in_groups]
    yield from by_scope(kin, "guess", means, "parent grandparent small_area branch card_list")
    yield from by_scope(kin, "content_share", shares, "parent grandparent branch card_list")
    yield "content_before", [size / expected for size in content[:-1]]
    fits = [share * mean / (share + mean + _TINY) for share, mean in zip(shares, means)]
    core = layout.groups[fits.index(max(fits))]
    yield "blocks_outside_core", distances(len(layout.blocks), core.span())
    yield "depth_below_core", [leaf.depth - core.depth for leaf in layout.leaves]
    yield "page_core_fit", [max(fits)]
    yield "page_content_size", [min(expected, _MUCH_CONTENT)]


def _story(kin: Kinship, guesses: list[float], expected: float) -> Columns:
    """The story is the group that holds most of the surest text."""
    layout = kin.layout
    bar = _SURE * max(guesses)
    sure = kin.running_total([guess >= bar for guess in guesses])
    story = kin.holder(sure, _STORY_SHARE)
    yield "blocks_outside_story", distances(len(guesses), story.span())
    common = kin.nearest([g.start <= story.start and story.end <= g.end for g in layout.groups])
    yield "levels_up_from_story", [story.depth - group.depth for group in common]
    yield "page_story_purity", [sure[-1] / kin.group_sizes[story.index]]
    yield "page_sure_share", [sure[-1] / expected]
    yield "page_best_guess", [max(guesses)]
    weights = list(map(mul, guesses, layout.sizes))
    yield "page_certainty", [sum(map(mul, weights, guesses)) / expected]
    yield "page_content_links", [sum(map(mul, weights, kin.link_shares)) / expected]
    yield "page_content_block_size", [expected / (sum(guesses) + _TINY)]


def columns(kin: Kinship, guesses: list[float]) -> Columns:
    content = kin.running_total(guesses)
    yield from _neighbours(kin, guesses, content)
    yield from _core(kin, content)
    yield from _story(kin, guesses, content[-1] + _TINY)
