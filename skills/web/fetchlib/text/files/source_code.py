"""The definitions of a source file, by indentation and the words that most languages share.

A definition runs until a line that is indented no further than its first, unless that line closes
or continues it, as `}` and `end` do. Here `A` has three lines, and `f` one:

    class A {
      f() { return 1 }
    }
"""

from __future__ import annotations

import re
from functools import cached_property

from fetchlib.base.sanitize import one_line
from fetchlib.base.sections import ENTRY_LEVEL, Section, named_section, nest
from fetchlib.base.typed import NamedTuple
from fetchlib.text.files.source_strings import on_single_lines
from fetchlib.text.structure import Structure

_TAB = 6  # columns: more than four spaces and less than eight, whichever a tab stands for
_LONGEST_LINE = 400  # characters that are looked at
_LONGEST_TITLE = 100  # characters
_LONGEST_SIGNATURE = 3000  # characters
_DEEPEST = 8  # definitions inside one another

_LINE = re.compile(r"(?m)^([ \t]*)(.*)")
# Also a line of C's preprocessor, but not JavaScript's private method `#run() {`.
_COMMENT = re.compile(r"#(?!\w+ ?\(.*\{$)|//|/\*|--|=[a-z]")
_LABEL = re.compile(r"(?!try|else|except|finally)\w+(?: slots)?:(?:\s*/[/*].*)?$")  # public:
_GOES_ON = re.compile(r"[{})\]>:]|(?:end|where|throws|rescue|ensure|else(?!:))\b(?! *=(?!>))")
# @cached, [Test], template <T>, or C's `static int` on a line of its own
_DECORATOR = re.compile(r"[@\[]|template\b|(?!end$|pass$|import |from )\w[\w *]*$")
_MODIFIERS = r"""(?: (?:
    @\w+ | export | default | pub (?: \([\w :]+\) )? | public | private | protected | internal
  | static | async | abstract | final | sealed | open | override | data | inline | unsafe
  | extern (?: \ "C" )? | const | declare | local | partial | suspend | typedef | case | readonly
  | operator | mutating | enum
) \ + )*"""
_NAME = r"(?P<name> [\w$]+ (?: (?: \. | ::? ) ~? [\w$]+ )* [?!]? )"  # run, A.run, A::~A, empty?
_FUNCTION = re.compile(
    rf"""(?x) {_MODIFIERS}
    (?: def | defp | defmacro | fn | fun | func | function | sub | rpc | macro_rules! ) [ *&]+
    (?: <[^>]*> \ * )?                                          # Kotlin's fun <T> run
    (?: \( (?: \w+\  )? \*? (?P<owner> \w+ ) [^)]* \) \ * )?    # Go's func (c *Client) run
    {_NAME}"""
)
_TYPE = re.compile(
    rf"""(?x) {_MODIFIERS} (?:
        (?: class | interface | trait | protocol | extension | namespace | defmodule | type
          | record ) \ +
      | impl (?: <.*?> )? \ + (?: .*\ for\ + )?                 # Rust's impl<T> Read for File
      | (?: struct | enum | union | object | module | mod | message | service ) \ +
        (?! [\w:]+ (?: \ *\* | \ + (?!implements|extends|where|do) \w ) )  # not struct stat *p
    ) {_NAME}"""
)
_VARIABLE = re.compile(
    rf"""(?x) {_MODIFIERS} (?: (?: let | var | val ) \ + )? {_NAME}
    (?: (?: :\ [^=]* )? \ * = (?![=>])                          # limit: int =
      | : (?= \ * (?: async\  )? func ) ) \ *                   # run: function
    (?P<function> (?: async\ + )? (?: function\b
      | (?: \([^()]*\) (?: :\ [^=]* )? | \w+ ) \ * => ) )?      # (a, b) =>
    """
)
_CALL = re.compile(  # a function without a keyword, or else a call of one
    r"""(?x)
    (?! (?: if | else | for | foreach | while | switch | catch | return | throw | new | await | do
          | with | function | using ) \b )
    (?: [\w$@:<>,.?\[\]*&~ ]*? [ *&] )?                         # static List<T>
    (?P<name> [\w$~\#]+ (?: ::~?\w+ )* ) \?? (?: <[^()]*> )? \ * (?=\()
    """
)
_PARAMETERS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"  # with brackets three deep
_BODY = re.compile(rf"{_PARAMETERS}[^;={{}}\n]*(?:\n\s*(?::|throws|where)[^;{{}}]*|\n\s*)?\{{")
_DECLARED = re.compile(rf"{_PARAMETERS}[^;{{}}\n]*;")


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


def _lacks_its_brace(definition: _Open, text: str) -> bool:
    """Tell whether it is a function that opened with `{`, and whose last line so far is no `}`."""
    body, end = definition.heading.body, definition.heading.end
    has_opened = re.search(r"\{\n", text[body - 1 : body + 3])
    last_line = text[text.rfind("\n", 0, end - 1) + 1 : end]
    has_closed = re.search(r"^\s*\}|[; ]\}[;,)]*$", last_line)
    return definition.pattern in (_FUNCTION, _CALL) and bool(has_opened) and not has_closed


def _starts_one(line: re.Match[str]) -> bool:
    found = _definition(line, [])
    return bool(found and found.re is not _VARIABLE)


def _advance(around: list[_Open], line: re.Match[str], indent: int, goes_on: bool) -> None:
    """Close the definitions that a line is outside of, and add it to the others."""
    while around and indent + goes_on <= around[-1].indent:
        if not goes_on and _lacks_its_brace(around[-1], line.string) and not _starts_one(line):
            break  # a line of its body that is not indented
        around.pop()
    for outer in around:
        outer.heading.end = min(line.end() + 1, len(line.string))


def definitions(text: str) -> list[Section]:
    """Each starts with the comments and decorators above it, and ends with its last line."""
    joined = on_single_lines(text)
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
        _advance(around, line, indent, goes_on)
        is_own_brace = code == "{" or (code == "}" and indent == decorator)
        match = _definition(line, around) if len(around) < _DEEPEST else None
        if match:
            start = lead if lead is not None and decorator in (None, indent) else line.start()
            around.append(_opened(match, line, start, len(around)))
            around[-1].heading.end = min(line.end() + 1, len(text))
            found.append(around[-1])
            lead = decorator = None
        elif decorator is not None and indent + goes_on > decorator and not is_own_brace:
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
