"""Real manuals in Debian's packages, and where each generator puts a page's content."""

from __future__ import annotations

from typing import NamedTuple


class Manual(NamedTuple):
    generator: str
    package: str
    pages: str  # a pattern for the paths inside the package
    content: str  # an XPath for the elements that hold the content
    furniture: str = ""  # an XPath for the pagers, tables of contents and buttons inside them


def named(*classes: str, tag: str = "*") -> str:
    """Return an XPath for the elements that have one of these classes."""
    tests = (f"contains(concat(' ', @class, ' '), ' {name} ')" for name in classes)
    return f"//{tag}[{' or '.join(tests)}]"


def with_id(*names: str) -> str:
    return "|".join(f"//*[@id='{name}']" for name in names)


BODY = "//body"
SPHINX = "//*[@role='main']", named("contents", "toc")
DOCBOOK = BODY, named("navheader", "navfooter", "toc") + "|//table[starts-with(@summary,'Navig')]"
DOXYGEN = named("contents", "headertitle"), named("toc", "ttc", "dynheader")
TEXINFO = BODY, named("header", "mini-toc", "section-toc", "contents", "menu", "shortcontents")
JAVADOC = "//main", named("table-tabs")
RUSTDOC = with_id("main-content"), named("out-of-band", "rightside", "hideme", "notable-traits")

# The rules were written while reading the output for these.
DEVELOPMENT = (
    Manual("Sphinx", "python3.11-doc", "**/html/[a-z]*/*.html", *SPHINX),
    Manual("Sphinx", "python-django-doc", "**/html/[a-z]*/**/*.html", with_id("yui-main")),
    Manual("Furo", "mypy-doc", "**/html/*.html", *SPHINX),
    Manual("DocBook", "postgresql-doc-15", "**/html/*.html", *DOCBOOK),
    Manual("Doxygen", "libeigen3-doc", "**/html/[cgT]*.html", *DOXYGEN),
    Manual("Javadoc", "libcommons-lang3-java-doc", "**/lang3/*/[A-Z]*.html", *JAVADOC),
    Manual("rustdoc", "rust-doc", "**/html/std/*/*.*.html", *RUSTDOC),
    Manual("Texinfo", "octave-doc", "**/octave.html/*.html", *TEXINFO),
    Manual("MkDocs", "mkdocs-doc", "**/html/*/*.html", *SPHINX),
    Manual("Node.js", "nodejs-doc", "**/api/*.html", with_id("apicontent")),
    Manual("AsciiDoc", "git-doc", "**/git-*.html", with_id("header", "content"), with_id("toc")),
    Manual(
        "Apache", "apache2-doc", "**/ko/*/*.html", with_id("page-content"), with_id("quickview")
    ),
    Manual("gtk-doc", "libglib2.0-doc", "**/gio/G*.html", named("refentry")),
    Manual(
        "Haddock", "libghc-aeson-doc", "**/html/Data*.html", with_id("description", "interface")
    ),
    Manual("YARD", "yard-doc", "**/doc/YARD/**/*.html", with_id("content")),
    Manual("by hand", "sqlite3-doc", "**/sqlite3/*.html", BODY, named("nosearch")),
    Manual("Doxygen", "libjsoncpp-doc", "**/class_*.html", *DOXYGEN),
    Manual("Texinfo", "zsh-doc", "**/html/*.html", *TEXINFO),
    Manual("Doxygen", "libcppunit-doc", "**/class_*.html", *DOXYGEN),
    Manual("by hand", "postfix-doc", "**/html/*README.html", BODY),
)
# These are only scored. Move one up before reading its misses.
HELD_OUT = (
    Manual("Sphinx", "cmake-doc", "**/html/[cgmv]*/*.html", *SPHINX),
    Manual("Sphinx", "python-scrapy-doc", "**/html/topics/*.html", *SPHINX),
    Manual("Sphinx", "python-sqlalchemy-doc", "**/html/[co]*/*.html", with_id("docs-body")),
    Manual("DocBook", "valgrind", "**/html/*.html", *DOCBOOK),
    Manual("DocBook", "debian-reference-en", "**/ch*.en.html", *DOCBOOK),
    Manual("Doxygen", "libyaml-doc", "**/html/[gs]*.html", *DOXYGEN),
    Manual("Javadoc", "gradle-doc", "**/org/gradle/api/*/[A-Z]*.html", *JAVADOC),
    Manual("mdBook", "rust-doc", "**/html/reference/*/*.html", "//main"),
    Manual("Texinfo", "maxima-doc", "**/html/maxima_[0-9]*.html", *TEXINFO),
    Manual(
        "MkDocs", "python-djangorestframework-doc", "**/html/*/*/*.html", with_id("main-content")
    ),
    Manual("gi-docgen", "libgtk-4-doc", "**/gtk4/*.html", with_id("main")),
    Manual("RDoc", "asciidoctor-doc", "**/html/*/*.html", "//main"),
    Manual("QDoc", "qtbase5-doc-html", "**/qtcore/q*.html", named("mainContent"), named("sidebar")),
    Manual(
        "Erlang", "erlang-doc", "**/stdlib*/doc/html/*.html", with_id("content"), named("footer")
    ),
    Manual("Nim", "nim-doc", "**/html/*.html", with_id("content")),
    Manual("LaTeX2HTML", "gnuplot-doc", "**/htmldocs/node*.html", BODY, named("navigation")),
)
