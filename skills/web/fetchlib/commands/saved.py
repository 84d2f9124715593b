"""--saved: search the saved pages and the other Markdown of a folder, with no network."""

from __future__ import annotations

import os

from fetchlib.base.records import Form, Source
from fetchlib.base.sanitize import clean, one_line
from fetchlib.base.typed import NamedTuple
from fetchlib.commands import terminal
from fetchlib.commands.answers import answers_in, counted, print_answers
from fetchlib.commands.options import Options, read_settings, selection_of
from fetchlib.errors import UNREADABLE, USAGE, Failure
from fetchlib.find.passages import Origin
from fetchlib.output.parts import Part
from fetchlib.output.report import Result
from fetchlib.research import folder, saved_page
from fetchlib.text.document import of_text, stated_title
from fetchlib.text.files.json_tree import root_of
from fetchlib.text.structure import page_mark

MAX_BYTES = 20_000_000  # of all files together
_CAVEAT = "the page was partial or doubtful when it was saved; see the caveat line of its file"


class _File(NamedTuple):
    result: Result
    first_line: int  # of the text after the header


def _paths(top: str) -> list[str]:
    name = one_line(top)
    if not os.path.isdir(top):
        raise Failure(USAGE, f"{name} is no folder", "Give --saved the folder that --save filled.")
    paths = list(folder.markdown_files(top))
    if not paths:
        cause = f"found no .md or .markdown file in {name}"
        raise Failure(USAGE, cause, "Save pages there with --save, or give another folder.")
    return paths


def _form_of(text: str) -> Form:
    """A saved page does not state its form, so its start must tell."""
    if text.startswith(page_mark(1) + "\n"):
        return Form.PAGED
    return Form.DATA if root_of(text) else Form.TEXT


def _read(path: str) -> _File:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        whole = file.read()
    header, body = saved_page.split_header(whole)
    text = clean(body)
    form = _form_of(text)
    document = of_text(text, form, one_line(header.get("title", "")) or stated_title(text))
    document = document._replace(
        author=one_line(header.get("author", "")), published=one_line(header.get("published", ""))
    )
    url = header.get("source") or path
    result = Result(
        url,
        source=Source(form, "", final_url=header.get("final_url") or url, via="saved"),
        document=document,
        notes=[_CAVEAT] if header.get("caveat") else [],
        path=path,
    )
    return _File(result, whole.count("\n", 0, len(whole) - len(body)) + 1)


def _read_all(top: str) -> list[_File]:
    files, size = [], 0
    for path in _paths(top):
        try:
            size += os.path.getsize(path)
            if size > MAX_BYTES:
                cause = f"the Markdown in {one_line(top)} is over the limit of {MAX_BYTES:,} bytes"
                raise Failure(UNREADABLE, cause, "Give --saved one of its subfolders.")
            files.append(_read(path))
        except OSError as error:
            terminal.say(f"{one_line(path)} was not searched: {error.strerror}")
    if not files:
        raise Failure(UNREADABLE, "none of the files could be read", "Check their permissions.")
    return files


def _with_line_numbers(file: _File) -> _File:
    """Put blank lines in the header's place, so that --grep numbers lines as an editor does."""
    old = file.result.document
    assert old
    new = of_text("\n" * (file.first_line - 1) + old.text, old.form, old.title)
    new = new._replace(author=old.author, published=old.published, is_file=True)
    return file._replace(result=file.result._replace(document=new))


def _without_next_flags(result: Result) -> Result:
    """Drop the advice to add --offset, which a folder does not take."""
    view = result.view
    assert view

    def part(max_chars: int) -> Part:
        return view.part(max_chars)._replace(next_flags="")

    return result._replace(view=view._replace(part=part))


def run(options: Options) -> int:
    selection = selection_of(options, read_settings())
    assert options.saved
    files = _read_all(options.saved)
    if selection.grep:
        files = list(map(_with_line_numbers, files))
    origins = [Origin(one_line(file.result.path, 500), file.first_line) for file in files]
    all_results = [file.result for file in files]
    results, notes = answers_in(all_results, origins, selection, "file", "save more pages")
    if selection.grep or selection.sections:
        results = list(map(_without_next_flags, results))
    else:
        notes.append(f"searched {counted(len(files), 'file')}")
    if results:
        notes[-1] += "; to read on, open a passage's file at its line"
    print_answers(results, notes, selection, options.json)
    return 0
