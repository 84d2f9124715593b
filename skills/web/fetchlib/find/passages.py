"""--find: the best passages for each question, labelled, within a budget."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from fetchlib.find import chunks
from fetchlib.find.ranking import Index
from fetchlib.text import paging
from fetchlib.text.document import Document
from fetchlib.text.links import without_links
from fetchlib.text.scan import Structure

_WEAKEST = 0.33  # of the best score; anything below only costs tokens
_LEFT_OUT_WEIGHT, _MENU_WEIGHT = 0.7, 0.4
_CANDIDATES = 400
_LABEL_ROOM = 100


class Passage(NamedTuple):
    document: int
    text: str


class _Piece(NamedTuple):
    structure: Structure
    chunk: chunks.Chunk
    is_left_out: bool
    document: int


def _readable(piece: _Piece, start: int, end: int) -> str:
    """Link targets would take up much of the budget, so they stay only where the links are the point."""
    structure = piece.structure
    if not structure.is_prose or structure.fence_around(start + 1):
        return paging.balanced(structure, start, end)
    return without_links(structure.text[start:end])


class Finder:
    def __init__(
        self,
        documents: Sequence[Document],
        queries: Sequence[str],
        room: int,
        within: tuple[int, int] | None = None,
    ) -> None:
        longest_listing = max(room - _LABEL_ROOM, 3 * chunks.TARGET)
        self._pieces: list[_Piece] = []
        for number, document in enumerate(documents):
            main = document.structure
            self._pieces += [
                _Piece(main, chunk, False, number)
                for chunk in chunks.split(main, *within or (0, len(main.text)), longest_listing)
            ]
            if document.left_out and not within:
                full = Structure(document.full_text, marked_only=True)
                for start, end in document.left_out:
                    self._pieces += [
                        _Piece(full, chunk, True, number)
                        for chunk in chunks.split(full, start, end, longest_listing)
                    ]
        self._texts = [
            _readable(piece, piece.chunk.start, piece.chunk.end) for piece in self._pieces
        ]
        headings = [piece.structure.heading_over(piece.chunk.start) for piece in self._pieces]
        paths = {heading: heading.path() if heading else [] for heading in set(headings)}
        # The page's title stands over everything, so it tells no passage from another.
        self._paths = [
            paths[heading][1:]
            if heading
            and len(documents) == 1
            and paths[heading][0] == documents[0].title
            and heading.parent
            else paths[heading]
            for heading in headings
        ]
        contexts = [
            " ".join(path[-2:]) + without_links(p.chunk.table_head[:500])
            for path, p in zip(self._paths, self._pieces)
        ]
        index = Index(self._texts, contexts)
        rankings = [self._rank(index.scores(query)) for query in queries]
        self.coverage = max(
            index.coverage(query, ranking[:3]) for query, ranking in zip(queries, rankings)
        )
        self.lacking = index.lacking(queries)
        self.unmatched = [query for query, ranking in zip(queries, rankings) if not ranking]
        self._order = list(
            dict.fromkeys(i for tier in zip_longest(*rankings) for i in tier if i is not None)
        )

    def _weight(self, index: int) -> float:
        if not self._pieces[index].is_left_out:
            return 1
        lines = list(filter(None, self._texts[index].split("\n")))
        return (
            _MENU_WEIGHT
            if len(lines) > 2 and "." not in {line[-1] for line in lines}
            else _LEFT_OUT_WEIGHT
        )

    def _rank(self, scores: list[float]) -> list[int]:
        scores = [score and score * self._weight(index) for index, score in enumerate(scores)]
        floor = max(scores, default=0) * _WEAKEST
        best = sorted(
            (i for i, score in enumerate(scores) if score > floor), key=lambda i: -scores[i]
        )[:_CANDIDATES]
        ranking: list[int] = []
        seen = set()
        for index in best:
            if self._texts[index] not in seen:
                seen.add(self._texts[index])
                ranking.append(index)
                # A sentence that leads into a listing, a list or a table is no answer without it.
                leads_on = self._texts[index].rstrip().endswith(":") or (
                    len(ranking) < 3 and self._is_listing(index + 1)
                )
                if (leads_on and self._joins(index + 1)) or (
                    len(ranking) == 1 and self._is_cut(index)
                ):
                    ranking.append(index + 1)
        return ranking

    def _is_cut(self, index: int) -> bool:
        """Whether the piece ends in the middle of a line of prose."""
        structure, chunk, *_ = self._pieces[index]
        is_mid_line = (
            chunk.end < len(structure.text)
            and "\n" not in structure.text[chunk.end - 1 : chunk.end + 1]
        )
        return is_mid_line and self._joins(index + 1) and not structure.fence_around(chunk.end)

    def _is_listing(self, index: int) -> bool:
        return index < len(self._texts) and self._texts[index].startswith(("```", "~~~"))

    def _joins(self, index: int) -> bool:
        """Whether a piece goes straight on from the one before, under the same heading."""
        if not 0 < index < len(self._pieces) or self._paths[index] != self._paths[index - 1]:
            return False
        before, piece = self._pieces[index - 1 : index + 1]
        gap = piece.chunk.start - before.chunk.end
        return before.structure is piece.structure and 0 <= gap <= len(piece.chunk.table_head) + 4

    def _label(self, index: int) -> str:
        piece = self._pieces[index]
        place = (
            f"{'outside the main text, --full --' * piece.is_left_out}offset {piece.chunk.start}"
        )
        path = " > ".join(
            title if len(title) <= 60 else title[:59] + "…" for title in self._paths[index][-3:]
        )
        return f"[{path} | {place}]" if path else f"[{place}]"

    def _passage(self, run: list[int]) -> str:
        parts = [self._label(run[0])]
        for previous, index in zip([-1, *run], run):
            piece, text = self._pieces[index], self._texts[index].strip("\n")
            before = self._pieces[previous].chunk if previous >= 0 else None
            if piece.chunk.table_head and (
                not before or before.table_head != piece.chunk.table_head
            ):
                text = without_links(piece.chunk.table_head) + text
            if before is None:
                heading, _, rest = text.partition("\n\n")
                is_in_label = (
                    rest
                    and piece.structure.headings_between(piece.chunk.start, piece.chunk.start + 1)
                    and len(heading) < 64
                )
                parts += ["\n", rest if is_in_label else text]
            elif before.table_head and before.table_head == piece.chunk.table_head:
                parts += ["\n", text]
            else:
                goes_on = before.end == piece.chunk.start and not self._is_listing(index)
                parts += [
                    "\n" * (piece.structure.text[before.end - 1] == "\n") if goes_on else "\n\n",
                    text,
                ]
        return "".join(parts).rstrip() + " …" * self._is_cut(run[-1])

    def _render(self, chosen: list[int]) -> list[Passage]:
        """Pieces that follow each other, and rows of one table, share a label. The best comes first."""
        runs: list[list[int]] = []
        for index in sorted(chosen):
            last = runs[-1][-1] if runs else -2
            head = self._pieces[index].chunk.table_head
            if (last == index - 1 and self._joins(index)) or (
                head and last >= 0 and head is self._pieces[last].chunk.table_head
            ):
                runs[-1].append(index)
            else:
                runs.append([index])
        rank = {index: place for place, index in enumerate(chosen)}
        return [
            Passage(self._pieces[run[0]].document, self._passage(run))
            for run in sorted(runs, key=lambda run: min(map(rank.__getitem__, run)))
        ]

    def passages(self, room: int) -> list[Passage]:
        chosen: list[int] = []
        size = 0
        for index in self._order:
            if not chosen or size + len(self._texts[index]) <= room:
                trial = len("\n\n".join(p.text for p in self._render([*chosen, index])))
                if trial <= room:
                    chosen.append(index)
                    size = trial
                elif not chosen:
                    return [Passage(self._pieces[index].document, self._shortened(index, room))]
        return self._render(chosen)

    def _shortened(self, index: int, room: int) -> str:
        """The best passage is cut rather than passed over."""
        structure = Structure(self._passage([index]))
        end = paging.cut(structure, 0, len(structure.text), max(room - 12, 1))
        return (paging.balanced(structure, 0, end).rstrip() + "\n…")[:room]
