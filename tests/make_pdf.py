"""Write a PDF from text on standard input. A form feed starts a page, and spaces set the places.

A cell that starts with = is large, one with ~ is struck out, and one with _ is underlined.

usage: make_pdf.py [rotated | sideways | inverted | locked]
"""

import re
import sys

FONT = "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>"
LOCK = f"""/ID [<00> <00>]
/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{"11" * 32}> /U <{"22" * 32}> >>"""
TURNS = {"sideways": "0 1 -1 0 800 0 cm", "inverted": "-1 0 0 -1 800 800 cm"}
RISES = {"~": 2.5, "_": -1.5}


def drawing(page, mode):
    commands = [TURNS.get(mode, "")]
    for row, line in enumerate(page.split("\n")):
        for cell in re.finditer(r"\S+(?: \S+)*", line):
            size = 18 if cell[0].startswith("=") else 10
            text = re.sub(r"([()\\])", r"\\\1", cell[0].lstrip("=~_"))
            place = f"{40 + 6 * cell.start()} {740 - 12 * row}"
            commands.append(f"BT /F {size} Tf {place} Td ({text}) Tj ET")
            if cell[0][0] in RISES:
                line = f"0 {RISES[cell[0][0]]} {6 * len(text)} 0.5 re f"
                commands.append(f"q 1 0 0 1 {place} cm {line} Q")
    return "\n".join(commands)


def document(pages, mode):
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
    ]
    for page in pages:
        stream = drawing(page, mode)
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 800 800] /Contents {len(objects) + 2} 0 R"
            f" /Rotate {90 if mode == 'rotated' else 0} /Resources << /Font << /F {FONT} >> >> >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"<< /Size {size} /Root 1 0 R {LOCK if mode == 'locked' else ''} >>"
    return f"{text}xref\n0 {size}\n{table}trailer\n{trailer}\nstartxref\n{len(text)}\n%%EOF\n"


sys.stdout.write(document(sys.stdin.read().split("\f"), "".join(sys.argv[1:])))
