"""Write the files in tests/documents with real programs, which the tests then do not need.

usage: make_documents.py    (needs pandoc, LibreOffice, openpyxl, XlsxWriter and python-pptx)
"""

from __future__ import annotations

import subprocess
import tempfile
from datetime import date, datetime, timedelta
from importlib import import_module
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "tests/documents"
REPORT = r"""---
title: Slipway rules
author: Harbour office
---
# Fees

A stay costs [40]{.deletion author=A}[45]{.insertion author=A} euros,[^vat]
~~per week~~ **per day**.
The crane lifts 10^4^ kg and emits no CO~2~; see the [tariff](https://example.org/tariff).

[^vat]: Without tax.

3. Book
4. Pay
   a. by card
   b. in cash

| Boat | Fee |
|------|-----|
| Yawl | 45  |

## Load

The limit is $\frac{1}{2}\sqrt{x^{2}}$
[Too low?]{.comment-start id=1 author=Editor}tonnes[]{.comment-end id=1}.

```
# lift
  crane --up
```

# Hours

\# of tides: three.
"""


def pandoc(name: str, text: str) -> None:
    subprocess.run(["pandoc", "-o", FOLDER / name], input=text.encode(), check=True)


def resave(name: str) -> None:
    """LibreOffice writes the same content in its own way, and calculates the formulas."""
    ending = name.rpartition(".")[2]
    with tempfile.TemporaryDirectory() as work:
        command = ["soffice", f"-env:UserInstallation=file://{work}", "--convert-to", ending]
        subprocess.run([*command, "--outdir", work, str(FOLDER / name)], check=True)
        (FOLDER / f"libreoffice.{ending}").write_bytes(Path(work, name).read_bytes())


def workbook() -> None:
    openpyxl = import_module("openpyxl")
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Stock"
    sheet.append(["Orchard report"])
    sheet.append(["Kind", "Tree", "Count", "Share", "Planted", "Cost"])
    sheet.append(["Pome", "Medlar", 3175, 0.125, date(2026, 3, 1), 0.1 + 0.2])
    sheet.append([None, "Quince", 25, 0.5, datetime(2026, 3, 1, 9, 30), 7])
    sheet.append(["Stone", "Sloe", 1, None, timedelta(hours=26)])
    sheet["B900"], sheet["C900"] = "Total", "=SUM(C3:C5)"
    sheet.merge_cells("A1:F1")
    sheet.merge_cells("A3:A4")
    sheet["D3"].number_format, sheet["D4"].number_format = "0.0%", "0%"
    sheet["B3"].hyperlink = "https://example.org/medlar"
    sheet["B4"].font = openpyxl.styles.Font(strike=True)
    sheet["C4"].comment = openpyxl.comments.Comment("A guess", "Editor")
    sheet.row_dimensions[5].hidden = sheet.column_dimensions["F"].hidden = True
    book.create_sheet("Old").append(["Pear", True])
    book["Old"].sheet_state = "hidden"
    book.save(FOLDER / "openpyxl.xlsx")


def workbook_of_1904() -> None:
    options = {"date_1904": True, "default_date_format": "d mmm yy"}
    with import_module("xlsxwriter").Workbook(FOLDER / "xlsxwriter.xlsx", options) as book:
        sheet = book.add_worksheet("Dates")
        sheet.write_row(0, 0, [date(2026, 3, 1), "=1+1"])
        sheet.write_rich_string(0, 2, "10", book.add_format({"font_script": 1}), "6")
        sheet.insert_textbox(4, 0, "All figures are provisional.")


def slides() -> None:
    deck = import_module("pptx").Presentation()
    for title in ("Costs", "Plan", "Spare"):
        deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = title
    costs, plan, spare = deck.slides
    plan.placeholders[1].text = "Dredge\nBy June"
    plan.placeholders[1].text_frame.paragraphs[1].level = 1
    plan.notes_slide.notes_text_frame.text = "Only if funded."
    plan.shapes.add_group_shape().shapes.add_textbox(0, 0, 9000, 9000).text = "In a group"
    table = costs.shapes.add_table(2, 2, 0, 0, 900000, 900000).table
    table.cell(0, 0).merge(table.cell(0, 1))
    table.cell(0, 0).text, table.cell(1, 0).text, table.cell(1, 1).text = "Euros", "Crane", "45"
    data = import_module("pptx.chart.data").CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Lifts", [3, 5])
    columns = import_module("pptx.enum.chart").XL_CHART_TYPE.COLUMN_CLUSTERED
    costs.shapes.add_chart(columns, 0, 0, 900000, 900000, data)
    spare.element.set("show", "0")
    order = deck.element.sldIdLst
    order.insert(0, order[1])
    for layout in list(deck.slide_layouts):
        if not layout.used_by_slides:
            deck.slide_layouts.remove(layout)
    deck.save(FOLDER / "python-pptx.pptx")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    pandoc("pandoc.docx", REPORT)
    pandoc("pandoc.epub", REPORT.replace("[40]{.deletion author=A}", ""))
    pandoc("pandoc.ipynb", "# Tides\n\n::: {.cell .code}\n```python\n# high\nprint(6)\n```\n:::")
    workbook()
    workbook_of_1904()
    slides()
    for written in ("pandoc.docx", "openpyxl.xlsx", "python-pptx.pptx"):
        resave(written)
