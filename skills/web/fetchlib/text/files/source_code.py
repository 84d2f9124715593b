"""The definitions of a source file, by indentation and the words that most languages share."""

from __future__ import annotations

import re
from functools import cached_property

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import ENTRY_LEVEL, Section, named_section, nest
from fetchlib.base.typed import NamedTuple
from fetchlib.text.structure import Structure

_TAB = 6  # deeper than four spaces and less deep than eight, whichever a tab stands for
_LONGEST_LINE, _LONGEST_TITLE, _DEEPEST = 400, 100, 8
# What may run over several lines, and the comments and strings in which its marks mean nothing.
_QUOTED = re.compile(
    r"""(?s)("{3}|'{3})(?:\\.|.)*?(?:\1|\Z)|(?<![\w/"'}.*])/\*.*?(?:\*/|\Z)"""
    r"""|(?<![/\\\[^|'"$])`(?:\\.|[^`\\])*`?|(?<!\S)(?:#[\s#]|//)(?<!\n)[^\n]*"""
    r"""|(?<=\s)<<<?[-~]?['"]?([A-Z_]{2,20})\b(?:(?!<<).)*?\n[ \t]*\2\b"""
    r"""|\\\n|"(?:\\.|[^"\\\n])*"?|'(?:\\[^\n]|[^'\\\n])*'?"""
)
_LINE = re.compile(r"(?m)^([ \t]*)(.*)")
_COMMENT = re.compile(r"#(?!\w+\(.*\{$)|//|/\*|--")  # or a line of C's preprocessor
_LABEL = re.compile(r"(?!try|else|except|finally)\w+(?: slots)?:(?:\s*/[/*].*)?$")
_GOES_ON = re.compile(r"[{}()\]>:](?<!\()|(?:end|where|throws|rescue|ensure|else(?!:))\b(?! *=)")
_DECORATOR = re.compile(r"[@\[]|template\b|(?!end$|pass$|import |from )\w[\w *]*$")
_MODIFIERS = (
    r"(?:(?:@\w+|export|default|pub(?:\([\w :]+\))?|public|private|protected|internal|static|async"
    r'|abstract|final|sealed|open|override|data|inline|unsafe|extern(?: "C")?|const|declare|local'
    r"|partial|suspend|typedef|case|readonly|operator|mutating|enum) +)*"
)
_NAME = r"(?P<name>[\w$]+(?:(?:\.|::?)~?[\w$]+)*[?!]?)"
_FUNCTION = re.compile(
    rf"{_MODIFIERS}(?:def|defp|defmacro|fn|fun|func|function|sub|rpc|macro_rules!)[ *]+"
    rf"(?:<[^>]*> *)?(?:\((?:\w+ )?\*?(?P<owner>\w+)[^)]*\) *)?{_NAME}"
)
_TYPE = re.compile(
    rf"{_MODIFIERS}(?:(?:class|interface|trait|protocol|extension|namespace|defmodule|type|record)"
    r" +|impl(?:<.*?>)? +(?:.* for +)?|(?:struct|enum|union|object|module|mod|message|service) +"
    rf"(?![\w:]+(?: *\*| +(?!implements|extends|where|do)\w))){_NAME}"
)
_VARIABLE = re.compile(
    rf"{_MODIFIERS}(?:(?:let|var|val) +)?{_NAME}(?:(?:: [^=]*)? *=(?![=>])|:(?= *(?:async )?func))"
    r" *(?P<function>(?:async +)?(?:function\b|(?:\([^()]*\)(?:: [^=]*)?|\w+) *=>))?"
)
_CALL = re.compile(
    r"(?!(?:if|else|for|foreach|while|switch|catch|return|throw|new|await|do|with|function|using)\b)"
    r"(?:[\w$@:<>,.?\[\]*&~ ]*?[ *&])?(?P<name>[\w$~#]+(?:::~?\w+)*)\??(?:<[^()]*>)? *(?=\()"
)
_PARAMETERS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_BODY = re.compile(rf"{_PARAMETERS}[^;={{}}\n]*(?:\n\s*(?::|throws|where)[^;{{}}]*|\n\s*)?\{{")
_DECLARED = re.compile(rf"{_PARAMETERS}[^;{{}}\n]*;")
_LONGEST_SIGNATURE = 3000


class _Open(NamedTuple):
    heading: Section
    indent: int
    pattern: re.Pattern[str]  # that found it
    is_minor: bool  # a variable, which is listed only if it takes several lines


def _definition(line: re.Match[str], around: list[_Open]) -> re.Match[str] | None:
    code = line[2][:_LONGEST_LINE]
    is_member = bool(around) and around[-1].pattern is _TYPE
    is_local = bool(around) and around[-1].pattern in (_FUNCTION, _CALL)
    found = _FUNCTION.match(code) or _TYPE.match(code)
    if found:
        return found
    found = _VARIABLE.match(code)
    if found:
        return found if not line[1] or (found["function"] and not is_local) else None
    found = None if is_local or "(" not in code else _CALL.match(code)
    if not found:
        return None
    start = line.start(2) + found.end()
    rest = line.string[start : start + _LONGEST_SIGNATURE]
    return found if _BODY.match(rest) or (is_member and _DECLARED.match(rest)) else None


def _opened(found: re.Match[str], line: re.Match[str], start: int, depth: int) -> _Open:
    title = one_line(found.string.rstrip(" {:;"), _LONGEST_TITLE)
    facts = found.groupdict()
    name = ".".join(filter(None, [facts.get("owner"), found["name"]]))
    names = [name, re.split("[.:]", name)[-1]]
    heading = named_section(ENTRY_LEVEL + depth, title, names, start, line.end())
    is_minor = found.re is _VARIABLE and not (facts["function"] or title.startswith("export"))
    return _Open(heading, len(line[1].expandtabs(_TAB)), found.re, is_minor)


def definitions(text: str) -> list[Section]:
    """Each starts with the comments and decorators above it, and ends with its last line."""
    joined = _QUOTED.sub(lambda quoted: quoted[0].replace("\n", " "), text)
    found: list[_Open] = []
    around: list[_Open] = []
    lead, decorator = None, None  # where the lines above a definition start; a decorator's indent
    for line in _LINE.finditer(joined):
        indent, code = len(line[1].expandtabs(_TAB)), line[2].rstrip()
        if not code or _LABEL.match(code):
            lead = decorator = None
            continue
        goes_on = bool(_GOES_ON.match(code))
        if decorator is not None and indent < decorator:
            lead = decorator = None  # that was the end of a body
        if _COMMENT.match(code[:_LONGEST_LINE]):
            lead = line.start() if lead is None else lead
            continue
        while around and indent + goes_on <= around[-1].indent:
            around.pop()
        for outer in around:
            outer.heading.end = min(line.end() + 1, len(text))
        match = _definition(line, around) if len(around) < _DEEPEST else None
        if match:
            start = lead if lead is not None and decorator in (None, indent) else line.start()
            around.append(_opened(match, line, start, len(around)))
            around[-1].heading.end = min(line.end() + 1, len(text))
            found.append(around[-1])
            lead = decorator = None
        elif decorator is not None and indent + goes_on > decorator and code != "{":
            continue  # a decorator's arguments
        elif _DECORATOR.match(code[:_LONGEST_LINE]):
            lead, decorator = line.start() if lead is None else lead, indent
        else:
            lead = decorator = None
    return [each.heading for each in found if not each.is_minor or _is_long(each.heading)]


def _is_long(heading: Section) -> bool:
    return heading.end > heading.body + 1


class CodeStructure(Structure):
    @cached_property
    def sections(self) -> list[Section]:
        sections = definitions(self.text)
        nest(sections, len(self.text))
        return sections

    def named(self, name: str) -> list[Section]:
        """Overloads, or a getter and its setter, stand together and count as one section."""
        found = super().named(name)
        if len(found) < 2:
            return found
        first, last = found[0], found[-1]
        between = self.sections_between(first.start, last.end)
        if found != [section for section in between if section.parent is first.parent]:
            return found
        return [Section(first.level, first.source, first.start, first.body, last.end)]
