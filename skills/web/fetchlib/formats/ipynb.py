"""A Jupyter notebook: its cells, with what each printed."""

from __future__ import annotations

from collections.abc import Iterator

from fetchlib.base.records import Download, Form, Request, Source
from fetchlib.base.replies import Reply
from fetchlib.base.sanitize import clean
from fetchlib.formats import plain
from fetchlib.formats.xml_tree import damaged
from fetchlib.markdown.nest import nested, without_embedded_data
from fetchlib.markdown.write import code_block
from fetchlib.markup.fragment import markdown_of

_OUTPUT_LEVEL = 2  # an output's headings sink below the notebook's sections


def _text(field: Reply) -> str:
    """Return a text that is stored as one string or as a list of lines."""
    return field.text or "".join(line.text for line in field.items)


def _printed(label: str, text: str) -> str:
    """A progress bar writes over its line; only the last state was to be seen."""
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n")]
    shown = clean("\n".join(lines)).strip("\n")
    return f"{label}:\n{code_block(shown)}" if shown.strip() else ""


def _result(data: Reply, url: str) -> str:
    if any(kind.startswith("image/") for kind in data.fields):
        return "Output: a picture, not shown."
    text = _text(data["text/plain"])
    is_stand_in = not text or (text.startswith("<") and text.endswith(">"))  # such as <HTML object>
    rich = _text(data["text/markdown"]) or _text(data["text/latex"])
    is_converted = not rich and (is_stand_in or "<table" in _text(data["text/html"]))
    if is_converted:
        rich = markdown_of(_text(data["text/html"]), url)
    if rich:
        return f"Output:\n\n{nested(without_embedded_data(rich), _OUTPUT_LEVEL, is_converted)}"
    return _printed("Output", text) or "Output: not text, and not shown."


def _output(output: Reply, url: str) -> str:
    kind = output["output_type"].text
    if kind == "error":
        summary = f"{output['ename'].text}: {output['evalue'].text}"
        trace = clean("\n".join(line.text for line in output["traceback"].items))
        return _printed("Error", trace if summary in trace else f"{trace}\n{summary}")
    if kind == "stream":
        label = "Output (stderr)" if output["name"].text == "stderr" else "Output"
        return _printed(label, _text(output["text"]))
    return _result(output["data"], url)


def _blocks(notebook: Reply, url: str) -> Iterator[str]:
    about = notebook["metadata"]
    language = about["language_info"]["name"].text or about["kernelspec"]["language"].text
    for cell in notebook["cells"].items:
        if not isinstance(cell["source"].value, (str, list)):
            raise damaged("a cell of the notebook has no source")
        kind, source = cell["cell_type"].text, _text(cell["source"])
        if kind == "markdown":
            yield nested(without_embedded_data(source), 0)
        elif source.strip():
            yield code_block(clean(source).strip("\n"), language if kind == "code" else "")
        yield from (_output(output, url) for output in cell["outputs"].items)


def read(download: Download, request: Request) -> Source:
    notebook = Reply.parse(download.data)
    is_named = download.url.partition("?")[0].endswith(".ipynb")
    if notebook.value is None and is_named and not request.raw:
        raise damaged("the notebook is not valid JSON")
    is_notebook = notebook["cells"].items and (is_named or notebook["nbformat"])
    if request.raw or not is_notebook:
        return plain.read(download, request)
    return Source(Form.TEXT, "\n\n".join(filter(None, _blocks(notebook, download.url))))
