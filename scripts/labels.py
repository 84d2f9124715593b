"""Turn a page's main text into a label for each of its blocks."""

from __future__ import annotations

from collections import Counter, defaultdict

from corpus import words


def _coverage(blocks: list[list[str]], truth: list[str], length: int) -> list[float]:
    """The share of each block's words that lie in a run found in the main text. Runs may cross blocks."""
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


def label(texts: list[str], main_text: str) -> list[float]:
    """From 0 to 1, how much of each block belongs to the main text."""
    blocks, truth = [words(text) for text in texts], words(main_text)
    lines = Counter(tuple(words(line)) for line in main_text.splitlines())
    loose, strict = _coverage(blocks, truth, 3), _coverage(blocks, truth, 8)
    labels = [
        1.0 if block and tuple(block) in lines else share for block, share in zip(blocks, loose)
    ]
    # Where the page says a thing more often than the main text does, the copies in matching surroundings count.
    copies = defaultdict(list)
    for index, block in enumerate(blocks):
        if block and labels[index] > 0.3:
            copies[" ".join(block)].append(index)
    joined = f" {'  '.join(truth)} "
    for text, indexes in copies.items():
        if len(indexes) > 1:
            wanted = max(joined.count(f" {text.replace(' ', '  ')} "), 1)
            wanted = (
                min(wanted, lines[tuple(text.split())] or wanted)
                if len(text.split()) < 6
                else wanted
            )
            indexes.sort(key=lambda i: -(sum(strict[max(i - 3, 0) : i + 4]) + 2 * strict[i]))
            for index in indexes[wanted:]:
                labels[index] = 0.0
    # A menu entry or a teaser can share a few words with the main text by chance.
    for index, block in enumerate(blocks):
        if len(block) < 12 and tuple(block) not in lines and not strict[index]:
            labels[index] *= 0.3
    return labels


def unlabelled_tail(texts: list[str], roles: list[int], labels: list[float]) -> list[int]:
    """Some main texts stop partway down a long page. What follows teaches nothing, so training leaves it out."""
    sizes: Counter[int] = Counter()
    for text, role, share in zip(texts, roles, labels):
        sizes[role] += len(text) * (share > 0.5)
    body, size = sizes.most_common(1)[0]
    inside = [index for index, role in enumerate(roles) if role == body and labels[index] > 0.5]
    if len(inside) < 3:
        return []
    seen = {text for text, share in zip(texts, labels) if share > 0.5}
    tail = [
        index
        for index in range(inside[-1], len(texts))
        if roles[index] == body and texts[index] not in seen
    ]
    if len(tail) < 4 or sum(len(texts[index]) for index in tail) * 4 < size:
        return []
    return [index for index in range(inside[-1], tail[-1] + 1) if labels[index] <= 0.5]
