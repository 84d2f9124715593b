"""What a spec's operation prints is whole, and true."""

import itertools
import json
import random
import re
import unittest

from test_openapi import body, document, ref
from views_of import part, section


def spec_of(operation, schemas=None, **more):
    components = {"schemas": schemas or {}}
    return {
        "openapi": "3.0.3",
        "paths": {"/a": {"post": operation}},
        "components": components,
    } | more


def printed(schema, schemas=None):
    return section(document(spec_of({"requestBody": body(schema)}, schemas)), "POST /a")


def row(schema, schemas=None):
    return re.search(r"(?m)^- `f` ?(.*)", printed({"properties": {"f": schema}}, schemas))[1]


class MadeUp:
    """A random spec. Each of its objects has an unknown keyword, and most have a description."""

    def __init__(self, seed):
        self.rng, self.marks, self.schemas = random.Random(seed), [], {}

    def mark(self):
        self.marks.append(f"m{len(self.marks)}z")
        return self.marks[-1]

    def object(self, is_described=True, **keys):
        described = {"description": self.mark()} if is_described else {}
        return keys | described | {self.rng.choice(["", "x-"]) + self.mark(): self.mark()}

    def schema(self, depth=3):
        way = self.rng.randrange(9) if depth else 0
        two = (self.schema(depth - 1) for _ in range(2))
        if way < 2:
            return self.object(type="string", pattern=self.mark())
        if way == 2:
            return self.object(type="array", items=next(two))
        if way == 3:
            return self.object(type="object", additionalProperties=next(two))
        if way == 4:
            return self.object(properties={self.mark(): one for one in two})
        if way == 5:
            return self.object(anyOf=[next(two), {"type": "null"}])
        return self.object(**{("oneOf", "anyOf", "allOf")[way - 6]: list(two)})

    def content(self):
        return {f"a/{self.mark()}": self.object(False, schema=self.schema()) for _ in range(2)}

    def spec(self):
        header = self.object(schema=self.schema(1))
        operation = self.object(
            parameters=[self.object(name=self.mark(), schema=self.schema(2), **{"in": "query"})],
            requestBody=self.object(content=self.content()),
            responses={"404": self.object(content=self.content(), headers={self.mark(): header})},
            callbacks={self.mark(): {"{$url}": {"post": self.object()}}},
        )
        server = self.object(url=self.mark(), variables={"v": self.object(default=self.mark())})
        return {
            "openapi": "3.1.0",
            "servers": [server],
            "security": [{"key": [self.mark()]}],
            "paths": {"/a": self.object(post=operation)},
            "components": {"securitySchemes": {"key": self.object(type="http")}},
        }


class Whole(unittest.TestCase):
    def test_every_keyword_is_printed(self):
        for seed in range(200):
            made = MadeUp(seed)
            text = part(document(made.spec()), 900_000, sections=("POST /a",)).content
            self.assertEqual([mark for mark in made.marks if mark not in text], [], seed)

    def test_what_is_left_out(self):
        schema = {"example": 1, "x-code-samples": 2, "nullable": False, "x-big": "b" * 300}
        self.assertEqual(row(schema), "(x-big [not shown])")

    def test_a_description_is_whole_or_says_where_it_is(self):
        schemas = {
            "A": {"properties": {"b": ref("B")}},
            "B": {"properties": {"c": {"description": "Deletes it. " * 20 + "Not really."}}},
        }
        text = printed(ref("A"), schemas)
        self.assertNotIn("Deletes", text)
        self.assertIn("- `b` (object) [long descriptions in schema B]", text)

    def test_an_item_keeps_a_description_beside_its_reference(self):
        items = {"allOf": [ref("A")], "description": "One filter."}
        text = row({"description": "Filters.", "items": items}, {"A": {"properties": {"a": {}}}})
        self.assertIn("Filters. One filter.", text)

    def test_required_fields_are_opened_beyond_the_budget(self):
        large = {"properties": {f"f{n}": {"description": "word " * 20} for n in range(70)}}
        schema = {"required": ["b"], "properties": {"a": ref("L"), "b": ref("L")}}
        text = printed(schema, {"L": large})
        self.assertIn("- `a` (object) [schema L]\n- `b` (object, required)\n  - `f0`", text)

    def test_subtypes_are_options_of_their_parent_and_not_of_each_other(self):
        schemas = {
            "Pet": {"discriminator": {"propertyName": "kind", "mapping": {"cat": "Cat"}}},
            "Cat": {"allOf": [ref("Pet"), {"properties": {"lives": {}}}]},
            "Dog": {"allOf": [ref("Pet"), {"properties": {"bark": {}}}]},
        }
        text = printed(ref("Pet"), schemas)
        self.assertIn('- option 1 Cat (object, `kind` is "cat")\n  - `lives`\n', text)
        self.assertIn('- option 2 Dog (object, `kind` is "Dog")\n  - `bark`\n', text)
        self.assertNotIn("bark", printed(ref("Cat"), schemas))


class Truthful(unittest.TestCase):
    def test_rows(self):
        for schema, wanted in (
            ({"pattern": r"^[a](\d)$"}, r"(pattern `^[a](\d)$`)"),
            ({"minimum": 1, "exclusiveMinimum": True}, "(exclusiveMinimum 1)"),
            ({"minimum": 1, "exclusiveMinimum": False}, "(minimum 1)"),
            ({"allOf": [{"pattern": "a"}, {"pattern": "b"}]}, "(pattern `a`, also pattern `b`)"),
            ({"allOf": [{"type": "integer"}, {"type": "number"}]}, "(integer)"),
            ({"items": {"default": 1}, "default": []}, "(array of any, default [], each (default 1))"),
            ({"items": {"type": ["string", "null"]}}, "(array of (string or null))"),
            ({"description": "[a-z](-[a-z])* or [this](https://a.example)"}, ": [a-z](-[a-z])* or this"),
            (False, "(not allowed)"),
        ):  # fmt: skip
            self.assertEqual(row(schema), wanted)

    def test_a_passage_keeps_a_pattern_in_a_description(self):
        page = document(spec_of({"description": "A label matches [a-z]([-a-z]*)? exactly."}))
        self.assertIn("[a-z]([-a-z]*)?", part(page, find=("what a label matches",)).content)

    def test_an_option_with_a_stated_value_is_not_chosen_by_its_name(self):
        schema = {"oneOf": [ref("Text")], "discriminator": {"propertyName": "type"}}
        text = printed(schema, {"Text": {"properties": {"type": {"enum": ["text"]}}}})
        self.assertNotIn('"Text"', text)

    def test_a_webhook_is_not_sent_to_the_server(self):
        spec = spec_of({}, servers=[{"url": "https://a.example"}], webhooks={"paid": {"post": {}}})
        self.assertNotIn("a.example", section(document(spec), "POST webhook paid"))

    def test_all_of_allows_what_every_part_allows(self):
        def allows(schema, n):
            is_above = n > schema.get("minimum", -1) - (not schema.get("exclusiveMinimum"))
            return is_above and n <= schema.get("maximum", 9) and n in schema.get("enum", [n])

        def printed_allows(text, n):
            tests = {"minimum": n.__ge__, "exclusiveMinimum": n.__gt__, "maximum": n.__le__}
            bounds = re.findall(r"(\w+imum) (\d)", text)
            lists = [json.loads(f"[{one.replace('|', ',')}]") for one in re.findall(r"one of ([\d| ]+)", text)]  # fmt: skip
            return all(tests[key](int(to)) for key, to in bounds) and all(n in one for one in lists)

        for seed in range(200):
            rng = random.Random(seed)
            parts = [
                {"minimum": rng.randrange(4), "exclusiveMinimum": rng.random() < 0.5}
                | dict([rng.choice([("maximum", rng.randrange(5, 9)), ("enum", rng.sample(range(9), 6))])])
                for _ in range(3)
            ]  # fmt: skip
            text = row({"allOf": [ref("A"), parts[1]], **parts[2]}, {"A": parts[0]})
            for n in range(9):
                wanted = all(map(allows, parts, itertools.repeat(n)))
                self.assertEqual(printed_allows(text, n), wanted, (text, parts, n))

    def test_expected_words_choose_what_is_searched(self):
        paths = {f"/p{n}": {"get": {"description": "Tells if a job is alive."}} for n in range(300)}
        paths["/last"] = {"get": {"description": "Sends a heartbeat ping."}}
        page = document({"openapi": "3.0.0", "paths": paths})
        found = part(page, find=("job is alive",), expect=("heartbeat ping",))
        self.assertIn("GET /last", found.content)
