"""Put each string, comment or here-document of a source file on one line.

Their lines may start at the margin, where they would seem to end a function. Only line breaks
change, to spaces, so offsets stay. The language is not known: most patterns suit any, and one that
would misread other languages is used only if the file's first sign of a language is its own.
"""

from __future__ import annotations

import re
from bisect import bisect_left

# At each place the first that matches wins. What stands on one line is matched too, since a
# quotation mark inside it opens nothing.
_IN_ANY_LANGUAGE = r"""
    (?P<triple> "{3} | '{3} ) (?: \\. | . )*? (?: (?P=triple) | \Z )
  | (?<![\w/"'}.*\]]) /\* .*? (?: \*/ | \Z )                   # but not the glob in dir/*
  | (?<!\S) (?: \#(?=[\s\#]) | // ) [^\n]*                      # a comment
  | (?<![^\n]) =[a-z]\w* \b .*? (?: \n=(?:cut|end)\b | \Z )     # Perl's and Ruby's documentation
  | (?<!<) <<<? [-~]? (?P<gap> \ ? ) ['"\\]? (?!self\b) (?P<mark> [^\W\d]\w* ) ['"]?    # <<EOF
  | (?<![/\\^|'"$]) ` (?! (?<=\[`) [\]'"\\] ) (?: \\. | [^`\\] )* `?   # but not in /[`'"]/
  | \\ [\n"']
  | " (?: \\. | [^"\\\n] )* "
  # On several lines, only if both marks stand where a string would start and end.
  | (?<![/\\\[^|$?'"]) " (?: \\. | [^"\\] )* " (?= [\s;,.)\]}] | \Z )
  | " [^\n]*
  | ' (?: \\[^\n] | [^'\\\n] )* '
  | (?<=[\s=(]) ' (?: \\. | [^'\\] )* ' (?= [\s;,.)\]"] | \Z )
  | ' [^\n]*
"""
_BY_SIGN = {
    # Python, JavaScript and PHP need nothing more, but their strings may hold another's sign.
    r"^(?:import |from \S+ import |def .*:$|const \w+ = |<\?php)": "(?!)",
    # Rust: r#"raw"#, the lifetime 'a, and any string may take several lines
    r"^use \w+::|\bfn \w+[(<]": r"""
        \b b?r (?P<hashes> \#* ) " .*? (?: " (?P=hashes) | \Z ) | '\w+\b (?!')
        | " (?: \\. | [^"\\] )* " """,
    # C++: R"tag(raw)tag"
    r"^#include\b": r"""R" (?P<tag> \w{0,16} ) \( .*? (?: \) (?P=tag) " | \Z )""",
    # C#: @"verbatim"
    r"\busing System\b": r"""@ \$? " (?: "" | [^"] )* "? """,
    # Go: `raw`
    r"^package \w+$": r"` [^`]* `?",
    # Lua: [[long]], and comments
    r"\blocal (?:function |\w+ = )": r"""
        (?:--)? \[ (?P<level> =* ) \[ .*? (?: \] (?P=level) \] | \Z ) | -- [^\n]*""",
    # Ruby and Perl: %q{…} or qq{…}, with one level of brackets inside; ` and /* open nothing
    r"^ *(?:def|module) [^:\n{]*$|^sub \w": r"""` | /\* | (?: %[qQwW]? | (?<![\w$@%]) q[qw]? )
        (?: \{ (?: [^{}] | \{[^{}]*\} )* \} | \( (?: [^()] | \([^()]*\) )* \) )""",
    # Shells: 'no escapes', the glob /*, and a command with strings of its own inside a string
    r"^#!.*sh\b|^[ \t]*(?:fi|esac)$": r"""(?<!\$) ' [^']* ' | \\. | /\* | (?<![^\s;]) \# [^\n]*
        | " (?: \\. | \$\( (?: [^()] | \([^()]*\) )* \) | [^"\\$] | \$(?!\() )* " """,
}
_CLOSING_MARK = r"(?m)^([ \t]*)(\w+)(?:[;,)].*)?$"  # EOF, or in PHP also EOF);


def _closing_marks(text: str) -> dict[str, list[int]]:
    """Return the ends of the lines that hold just one word, by that word.

    Those that are not indented with spaces are also listed under the word with a space before it.
    """
    ends: dict[str, list[int]] = {}
    for line in re.finditer(_CLOSING_MARK, text):
        indent, word = line.groups()
        ends.setdefault(word, []).append(line.end())
        if " " not in indent:
            ends.setdefault(f" {word}", []).append(line.end())
    return ends


def on_single_lines(text: str) -> str:
    sign = re.search("|".join(f"({sign})" for sign in _BY_SIGN), text, re.MULTILINE)
    own = [list(_BY_SIGN.values())[sign.lastindex - 1]] if sign and sign.lastindex else []
    quoted = re.compile("|".join([*own, _IN_ANY_LANGUAGE]), re.DOTALL | re.VERBOSE)
    closing_marks = _closing_marks(text) if "<<" in text else {}
    parts, position = [], 0
    found = quoted.search(text)
    while found:
        start, end = found.span()
        if found["mark"]:
            # `list << item` is no here-document, though an indented line may hold just `item`.
            gap = found["gap"] if found["mark"].islower() else ""
            ends = closing_marks.get(gap + found["mark"], [])
            later = bisect_left(ends, end)
            end = ends[later] if later < len(ends) else found.start("gap")
        parts += [text[position:start], text[start:end].replace("\n", " ")]
        position = end
        found = quoted.search(text, end)
    return "".join(parts) + text[position:]
