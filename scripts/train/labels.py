"""Turn a page's main text into a label for each of its blocks."""

from __future__ import annotations

from collections import Counter, defaultdict

from scripts.corpus import words_in_any_script

Words = tuple[str, ...]

LOOSE_RUN = 3  # words in a row that must match
STRICT_RUN = 8
SHORT_BLOCK = 12  # words
VERY_SHORT_BLOCK = 6
CHANCE_MATCH = 0.3
NEIGHBOURS = 3
SHORTEST_TAIL = 4  # blocks
SMALLEST_TAIL_SHARE = 0.25  # of the labelled text


def _words(text: str) -> Words:
    return tuple(words_in_any_script(text))


def _coverage(blocks: list[Words], truth: Words, length: int) -> list[float]:
    """The share of each block's words that lie in a run of the main text. Runs may cross blocks."""
    runs = set(zip(*(truth[shift:] for shift in range(length))))
    stream = [word for block in blocks for word in block]
    covered = [False] * len(stream)
    for start, run in enumerate(zip(*(stream[shift:] for shift in range(length)))):
        if run in runs:
            covered[start : start + length] = [True] * length
    shares, start = [], 0
    for block in blocks:
        shares.append(sum(covered[start : start + len(block)]) / max(len(block), 1))
        start += len(block)
    return shares


def _surplus_copies(
    copies: dict[Words, list[int]], truth: Words, lines: Counter[Words], strict: list[float]
) -> list[int]:
    """Return the copies that the main text lacks: those whose neighbours match it least."""

    def company(index: int) -> float:
        return sum(strict[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]) + 2 * strict[index]

    surplus = []
    joined = f" {'  '.join(truth)} "
    for block, indexes in copies.items():
        if len(indexes) > 1:
            wanted = max(joined.count(f" {'  '.join(block)} "), 1)
            if len(block) < VERY_SHORT_BLOCK and block in lines:
                wanted = min(wanted, lines[block])
            surplus += sorted(indexes, key=company, reverse=True)[wanted:]
    return surplus


def label(texts: list[str], main_text: str) -> list[float]:
    """From 0 to 1, how much of each block belongs to the main text."""
    blocks, truth = list(map(_words, texts)), _words(main_text)
    lines = Counter(filter(None, map(_words, main_text.splitlines())))
    loose, strict = _coverage(blocks, truth, LOOSE_RUN), _coverage(blocks, truth, STRICT_RUN)
    labels = [1.0 if block in lines else share for block, share in zip(blocks, loose)]
    copies = defaultdict(list)
    for index, block in enumerate(blocks):
        if labels[index] > CHANCE_MATCH:
            copies[block].append(index)
    for index in _surplus_copies(copies, truth, lines, strict):
        labels[index] = 0.0
    # A menu entry or a teaser can share a few words with the main text by chance.
    for index, block in enumerate(blocks):
        if len(block) < SHORT_BLOCK and block not in lines and not strict[index]:
            labels[index] *= CHANCE_MATCH
    return labels


def unlabelled_tail(texts: list[str], roles: list[int], labels: list[float]) -> list[int]:
    """Some main texts stop partway down a long page. What follows teaches nothing."""
    sizes: Counter[int] = Counter()
    for text, role, share in zip(texts, roles, labels):
        sizes[role] += len(text) if share > 0.5 else 0
    body, size = sizes.most_common(1)[0]
    inside = [index for index, role in enumerate(roles) if role == body and labels[index] > 0.5]
    if len(inside) < NEIGHBOURS:
        return []
    seen = {text for text, share in zip(texts, labels) if share > 0.5}
    after = range(inside[-1], len(texts))
    tail = [index for index in after if roles[index] == body and texts[index] not in seen]
    tail_size = sum(len(texts[index]) for index in tail)
    if len(tail) < SHORTEST_TAIL or tail_size < size * SMALLEST_TAIL_SHARE:
        return []
    return [index for index in range(inside[-1], tail[-1] + 1) if labels[index] <= 0.5]
