"""The folders show the design: imports go one way, and each table lists its modules."""

import ast
import inspect
import sys
import unittest
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import fetchlib
from fetchlib.backends import BACKENDS
from fetchlib.commands import COMMANDS
from fetchlib.errors import Failure
from fetchlib.extract import extract
from fetchlib.formats import FORMATS
from fetchlib.sites import SITES

PACKAGE = Path(fetchlib.__file__).parent
# What each part may import, besides itself, `errors`, `base` and `markdown`. No row names a later one.
MAY_IMPORT = {
    "errors": "",
    "base": "",
    "markdown": "",
    "text": "",
    "markup": "text",
    "extract": "markup text",
    "find": "text",
    "research": "find text",
    "formats": "markup text",
    "net": "",
    "cache": "",
    "hints": "net.guard",
    "context": "cache net",
    "browser": "context extract formats net text",
    "backends": "browser cache context formats markup.onward net text",
    "sites": "backends context formats markup.fragment net text",
    "pipeline": "backends cache context extract hints sites text",
    "crawl": "backends cache context extract find formats net pipeline text",
    "output": "find formats text",
    "commands": "backends cache context crawl find formats hints net output pipeline research text",
}
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
}


def part_of(module):
    return module.partition(".")[0]


def imports_of(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


def modules_imported_by(tree):
    """Imports inside a function or for type checking count too."""
    for name in imports_of(tree):
        if not name.startswith("fetchlib."):
            continue
        name = name.removeprefix("fetchlib.")
        owner = name.rpartition(".")[0]
        candidates = (name, f"{name}.__init__", owner, f"{owner}.__init__")
        yield from [module for module in candidates if module in TREES][:1]


def signatures_in(tree):
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    return {f"{each.name}({', '.join(arg.arg for arg in each.args.args)})" for each in functions}


def modules_with(package, signature):
    return {
        name.partition(".")[2].removesuffix(".__init__")
        for name, tree in TREES.items()
        if name.startswith(f"{package}.") and signature in signatures_in(tree)
    }


class Imports(unittest.TestCase):
    def test_the_table_has_no_cycle(self):
        earlier = set()
        for part, allowed in MAY_IMPORT.items():
            self.assertLessEqual(set(map(part_of, allowed.split())), earlier)
            earlier.add(part)

    def test_no_modules_import_each_other(self):
        graph = {module: set(modules_imported_by(tree)) for module, tree in TREES.items()}
        order = list(TopologicalSorter(graph).static_order())  # it raises, and names the circle
        self.assertLess(order.index("markup.parse.tree"), order.index("extract.__init__"))

    def test_each_part_imports_only_what_its_row_names(self):
        strays = []
        for module, tree in TREES.items():
            part = part_of(module)
            if part == "__init__":
                continue
            allowed = [part, "errors", "base", "markdown", "VERSION", *MAY_IMPORT[part].split()]
            prefixes = tuple(f"fetchlib.{name}." for name in allowed)
            for name in imports_of(tree):
                if name.startswith(("fetchlib", ".")) and not f"{name}.".startswith(prefixes):
                    strays.append(f"{module} imports {name}")
        self.assertEqual(strays, [])

    @unittest.skipIf(sys.version_info < (3, 10), "it needs sys.stdlib_module_names")
    def test_nothing_but_the_standard_library(self):
        names = {name.partition(".")[0] for tree in TREES.values() for name in imports_of(tree)}
        self.assertEqual(names - sys.stdlib_module_names, {"fetchlib"})

    def test_only_commands_see_the_command_line_and_the_terminal(self):
        for module, tree in TREES.items():
            if not module.startswith("commands."):
                names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
                names |= {name.partition(".")[0] for name in imports_of(tree)}
                self.assertFalse(names & {"print", "argparse"}, module)


class Names(unittest.TestCase):
    def test_a_name_means_one_class(self):
        nodes = (node for tree in TREES.values() for node in tree.body)
        names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
        self.assertEqual([name for name in names if names[name] > 1 and name[0] != "_"], [])


class Tables(unittest.TestCase):
    def test_each_module_with_the_entry_function_has_a_row_and_the_reverse(self):
        for package, signature, rows in (
            ("formats", "read(download, request)", {row[0] for row in FORMATS}),
            ("sites", "fetch(url, api)", {site.module for site in SITES}),
            ("backends", "fetch(url, context)", {backend.name for backend in BACKENDS}),
            ("backends", "check(context)", {backend.name for backend in BACKENDS}),
            ("commands", "run(options)", {"read", *(command.module for command in COMMANDS)}),
        ):
            with self.subTest(package):
                self.assertEqual(modules_with(package, signature), rows)


class PublicNames(unittest.TestCase):
    """What other programs have relied on since version 1.0."""

    def test_the_arguments_of_extract(self):
        parameters = list(inspect.signature(extract).parameters.values())
        self.assertEqual(
            [each.name for each in parameters[:6]], "html url full links with_rest model".split()
        )
        self.assertEqual([each.default for each in parameters[2:6]], [False, True, False, None])

    def test_the_fields_of_its_document(self):
        prose = "The lamp turns once in twelve seconds, and its beam reaches the far shore."
        document = extract(
            "<title>Lamp</title><meta name=author content='A. Keeper'>"
            "<meta property=article:published_time content=2025-04-12><nav><a href=/>Site map</a></nav>"
            f"<main><h1 id=lamp>Lamp</h1><p>{prose}</p></main>",
            "http://site.example/",
            with_rest=True,
        )
        self.assertEqual(document.text, f"# Lamp\n\n{prose}")
        self.assertEqual(
            (document.title, document.author, document.published),
            ("Lamp", "A. Keeper", "2025-04-12"),
        )
        self.assertEqual(
            (document.form, document.anchors, document.omitted_size), ("html", {"lamp": 0}, 0)
        )
        ((start, end),) = document.left_out
        self.assertIn("Site map", document.full_text[start:end])
        self.assertEqual(document.structure.text, document.text)

    def test_failure(self):
        with self.assertRaises(Failure) as caught:
            extract("<div id=root></div><script src=app.js></script>", "http://site.example/")
        self.assertEqual(caught.exception.code, 70)
        failure = Failure(69, "down", "Try later.")
        self.assertEqual((failure.code, failure.cause, failure.remedy), (69, "down", "Try later."))
        self.assertEqual((str(failure), str(Failure(69, "down"))), ("down. Try later.", "down"))
