"""Build small HWP 5 and HWPX files."""

import io
import struct
import zipfile
import zlib

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def numbers(values):
    return struct.pack(f"<{len(values)}I", *values)


class Chains:
    def __init__(self, size):
        self.size, self.data, self.table = size, b"", []

    def add(self, data):
        first, count = len(self.table), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.table += [*range(first + 1, first + count), END][:count]
        return first if count else END


def entry(name, kind, right, child, first=0, size=0):
    spelt = f"{name}\0".encode("utf-16-le")
    links = struct.pack("<HBB3I", len(spelt), kind, 1, FREE, right, child)
    return (spelt.ljust(64, b"\0") + links).ljust(116, b"\0") + numbers([first, size, 0])


def compound(streams, sections):
    """`sections` go into the folder BodyText."""
    large, small = Chains(512), Chains(64)
    entries = [entry("BodyText", 1, 2, 2 + len(streams) if sections else FREE)]
    for group in (streams, {f"Section{n}": data for n, data in reversed([*enumerate(sections)])}):
        for place, (name, data) in enumerate(group.items(), 1):
            right = FREE if place == len(group) else len(entries) + 2
            first = (small if len(data) < 4096 else large).add(data)
            entries.append(entry(name, 2, right, FREE, first, len(data)))
    root = entry("Root Entry", 5, FREE, 1, large.add(small.data), len(small.data))
    mini_table, directory = large.add(numbers(small.table)), large.add(b"".join([root, *entries]))
    count = len(large.table) // 126 + 1
    places = [*range(len(large.table), len(large.table) + count)]
    further = numbers(places[109:]).ljust(508, b"\xff") + numbers([END]) if count > 109 else b""
    fields = [count, directory, 0, 4096, mini_table, 1, places[-1] + 1 if further else END]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(30, b"\0") + b"\t\0\6\0".ljust(14, b"\0")
    header += numbers([*fields, len(further) // 512, *places[:109]])
    table = numbers(large.table).ljust(512 * count, b"\xff")
    return header.ljust(512, b"\xff") + large.data + table + further


def record(tag, data=b"", *children):
    return tag, data, children


def packed(records, level=0):
    parts = []
    for tag, data, children in records:
        size = [len(data)] if len(data) >= 4095 else []
        head = numbers([tag | level << 10 | min(len(data), 4095) << 20, *size])
        parts += [head, data, packed(children, level + 1)]
    return b"".join(parts)


def string(text):
    return struct.pack("<H", len(text)) + text.encode("utf-16-le")


def wide(code):
    """Its filler holds other codes and a Chinese letter, as in real files."""
    return f"{chr(code)}\n\x0b漢\0\0\0{chr(code)}"


def paragraph(text, *controls, shape=0, styles=()):
    words = record(67, f"{text}\r".encode("utf-16-le"))
    return record(66, struct.pack("<8xH", shape), words, record(68, numbers(styles)), *controls)


def control(name, data=b"", *children):
    return record(71, name.encode()[::-1] + data, *children)


def cell(row, column, height, width, *paragraphs):
    return record(72, struct.pack("<8x4H", column, row, width, height)), *paragraphs


def table(*cells, caption=()):
    return control("tbl ", b"", *caption, record(77), *[part for one in cells for part in one])


def hwp_of(information, sections, flags=1, **more):
    def stored(data):
        return zlib.compress(data)[2:] + bytes(4) if flags & 1 else data

    header = b"HWP Document File".ljust(35, b"\0") + b"\5" + numbers([flags])
    streams = {"FileHeader": header.ljust(256, b"\0"), "DocInfo": stored(information), **more}
    return compound(streams, [*map(stored, sections)])


def information(definitions, sections=1):
    return packed([record(16, struct.pack("<H", sections)), record(17, b"", *definitions)])


def hwp(*paragraphs, definitions=(), flags=1, **more):
    return hwp_of(information(definitions), [packed(paragraphs)], flags, **more)


def hwpx(*sections, header="", **more):
    parts = {"mimetype": "application/hwp+zip", "Contents/header.xml": f"<head>{header}</head>"}
    parts |= {f"Contents/section{n}.xml": f"<sec>{xml}</sec>" for n, xml in enumerate(sections)}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"META-INF/container.xml": "<c/>", **parts, **more}.items():
            archive.writestr(name, content)
    return data.getvalue()


def _level(form, pattern):
    return struct.pack("<I8x", form << 5) + string(pattern)


OBJECT, FIELD, FIELD_END = wide(11), wide(3), wide(4)
LIST = record(72)
# fmt: off
DEFINITIONS = [
    *[record(21, struct.pack("<46xI", bits)) for bits in (0, 1 << 15, 1 << 18, 1 << 18 | 15 << 26)],
    record(23, _level(0, "제^1장") + _level(8, "^2.") + _level(1, "^n") * 5 + bytes(2) + numbers([3] + [1] * 6)),
    record(24, bytes(12) + "\uf0fe".encode("utf-16-le")),
    *[record(25, struct.pack("<I26xH", kind << 23 | level << 25, 1)) for kind, level in ((0, 0), (1, 0), (2, 1), (3, 0))],
]
NOTICE = [
    paragraph(wide(2) + "모집", control("secd", struct.pack("<14xH", 1), LIST, paragraph("바탕쪽")), shape=1),
    paragraph("서류", shape=2), paragraph("면접", shape=2), paragraph("동의", shape=3),
    paragraph(f"106원{wide(9)}84 61\n끝\U000f0854\ue123", styles=[0, 0, 2, 1, 3, 0, 12, 2, 14, 3]),
    paragraph(f"{FIELD}누리집{FIELD_END}{FIELD}이름{FIELD_END}{FIELD}홍{FIELD_END}{wide(17)}",
              control("%hlk", bytes(5) + string("http\\://a.example;1;0;0;")),
              *[control("%clk", bytes(5) + string("Clickhere:set:9:Direction:wstring:2:이름 HelpState:"))] * 2,
              control("fn  ", b"", LIST, paragraph(wide(18) + "각주", control("atno", struct.pack("<IH", 1, 1))))),
    paragraph(OBJECT + "표 뒤", table(
        cell(0, 0, 1, 2, paragraph("구분")), cell(0, 2, 2, 1, paragraph("금 500원")), cell(1, 0, 1, 1, paragraph("가"), paragraph("나")),
        cell(1, 1, 1, 1, paragraph(OBJECT, table(cell(0, 0, 1, 1, paragraph("x")), cell(0, 1, 1, 1, paragraph("y"))))),
        caption=[LIST, paragraph("표 " + wide(18), control("atno", struct.pack("<IH", 4, 7)))])),
    paragraph(OBJECT, table(cell(0, 0, 1, 1, paragraph("틀")))),
    paragraph("앞" + OBJECT, control("gso ", b"", record(76, b"", record(76, b"", LIST, paragraph("글상자"))))),
    paragraph(OBJECT + wide(16) + wide(15), control("eqed", b"", record(88, bytes(4) + string("{a} over {b}"))),
              control("head", b"", LIST, paragraph("초안")), control("tcmt", b"", LIST, paragraph("숨은 설명"))),
]
# fmt: on
