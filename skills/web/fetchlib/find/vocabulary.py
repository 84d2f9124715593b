"""What we know about words, apart from any page."""

from __future__ import annotations

import re
from functools import cache

from fetchlib.find.terms import terms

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

# The start of a sentence that speaks of the one before.
LEANS_BACK = re.compile(r"(?:It|Its|This|That|These|Those|They|Such|Otherwise|However|But)\b")

# How a page states a bound without the word that a question has for it.
_BOUNDS = (
    ("max maximum limit", r"(?:[Uu]p to|[Aa]t most|[Nn]ot? more than|not exceed) (?=\d)"),
    ("min minimum", r"(?:[Aa]t least|[Nn]ot? (?:less|fewer) than) (?=\d)"),
)

# A question and a manual often choose different words of one line.
_ALIKE = """
show display print list view output report
delete remove erase drop discard purge
create make generate new build
run execute invoke launch start
stop terminate kill abort exit quit halt cancel
skip ignore exclude omit bypass
change modify alter edit update
find search locate look match
directory folder dir
file filename
save write store
keep preserve retain
check verify validate test
allow permit enable
disable prevent suppress
specify set define select choose
max maximum limit largest most
min minimum smallest least
size length large big long
number count many amount
time duration long seconds timeout
error failure fail exception
quiet silent
verbose detailed debug
download fetch retrieve
send transmit transfer upload
extract unpack
copy duplicate clone
undo revert restore reset
continue resume restart
add append include insert
replace overwrite substitute
sort order
parallel concurrent simultaneous
password passphrase credential
user username account
permission mode access privilege
config configuration setting
info information details
last latest recent newest
all every entire whole
only just
not no without never
stdin input
stdout output
regex regexp pattern expression
cause reason because due
cost price fee
death mortality fatal die
increase rise grow higher
decrease reduce fall lower
begin start first
goal aim purpose objective
"""


@cache
def _alike_terms() -> list[list[str]]:
    return list(map(terms, _ALIKE.split("\n")))


def bounds(asked: list[str]) -> list[tuple[re.Pattern[str], str]]:
    """Each wording of a bound that these words ask for, with the word that it stands for."""
    found = []
    for names, wording in _BOUNDS:
        word = next((word for word in asked if word.lower() in names.split()), "")
        if word:
            found.append((re.compile(wording), f" {word} "))
    return found


def alike(term: str) -> set[str]:
    """The terms that may be written in its place."""
    return {other for line in _alike_terms() if term in line for other in line} - {term}
