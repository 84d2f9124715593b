"""What we know about words, apart from any page."""

from __future__ import annotations

from functools import cache

from fetchlib.text.words import terms

# A page may use these rarely, which would make them look telling.
VAGUE = frozenset(
    terms(
        "actually after all also another before being best between both during each every go good "
        "happen just like make many mean more most much must need no not once one only other out "
        "possible really same say some specific specified given still thing too up use want way "
        "while without"
    )
)

# What is asked about a name. These tell nothing of whether the page knows that name.
ABOUT_A_NAME = frozenset(
    terms(
        "default value option flag setting parameter argument function method class command "
        "variable directive example syntax usage signature meaning work set"
    )
)

# What is asked about a release as a whole.
ABOUT_A_RELEASE = "change changelog new notes release upgrade version between since"

# Short and long forms of one word, which count nearly in full.
_SAME = """
env environment, var variable, dir directory folder, db database, repo repository, dev development,
arg argument, param parameter, config configuration, info information, doc documentation,
lib library, app application, auth authentication, cert certificate, msg message, func function,
str string, int integer, bool boolean, dict dictionary, char character, temp tmp temporary,
max maximum, min minimum, regex regexp, sync synchronous, async asynchronous, cmd command,
pkg package, attr attribute, exe executable, err error, num number, col column, conn connection,
tls ssl, delete remove, throw raise, one 1, two 2, zero 0, prod production, init initialize,
id identifier,
stdin input, stdout output, stderr error
"""

# A question and a manual often choose different words of one group.
_ALIKE = """
show display print list view output report see, delete remove erase drop discard purge clear clean,
create make generate new build, run execute invoke launch start call, begin start first,
stop terminate kill abort exit quit halt cancel interrupt, close shutdown disconnect release,
skip ignore exclude omit bypass, change modify alter edit update override,
find search locate look match, file filename path, save write store persist, read load parse import,
keep preserve retain remain leave, check verify validate test assert ensure,
allow permit enable accept,
disable prevent suppress off avoid hide, specify set define select choose configure,
max limit largest most exceed restrict cap, min smallest least,
size length large big long huge bytes, number count many amount, time duration long seconds timeout,
wait delay sleep timeout block pause, error failure fail exception raise crash,
quiet silent suppress, verbose detailed debug, download fetch retrieve pull,
send transmit transfer upload post, extract unpack decompress, copy duplicate clone,
undo revert restore reset rollback reverse, continue resume restart,
add append include insert register attach, replace overwrite substitute, sort order,
parallel concurrent simultaneous, password passphrase credential secret, user username account,
permission mode access privilege, config setting option, option flag switch argument parameter,
last latest recent newest previous, all every entire whole, only just single, not no without never,
regex pattern expression, cause reason because due, cost price fee,
increase rise grow higher, decrease reduce fall lower shrink, combine merge join concatenate,
split separate divide, convert transform turn cast, several multiple many, custom own customize,
fallback default, missing absent undefined unset exist, empty blank null none, retry attempt again,
expire lifetime age ttl, slow performance fast speed efficient, old deprecated legacy obsolete,
function method callback callable, field attribute property column, row record entry,
item element member, url link address uri, host server machine, share common global,
reuse persistent cache, loop iterate, finish complete done end, cleanup teardown finalize,
login authenticate, rename move, escape quote literal, temporary transient,
forbid deny reject refuse, periodic interval schedule regular, cpu core processor,
position index offset, pass provide supply, require mandatory must, encrypt secure,
compress zip archive, date timestamp time, text string, subdirectory recursive nested,
location place path, same identical equal duplicate
"""


@cache
def _groups(table: str) -> list[list[str]]:
    return list(map(terms, table.split(",")))


def _beside(term: str, table: str) -> set[str]:
    return {other for group in _groups(table) if term in group for other in group}


def same(term: str) -> set[str]:
    return _beside(term, _SAME)


def alike(term: str) -> set[str]:
    """Return the terms that may be written in its place."""
    return {other for form in (term, *same(term)) for other in _beside(form, _ALIKE)}
