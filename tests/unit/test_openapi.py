import json
import random
import unittest

from views_of import file, part, section


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema):
    return {"content": {"application/json": {"schema": schema}}}


SPEC = {
    "openapi": "3.1.0",
    "paths": {
        "/jobs/{id}": {
            "parameters": [{"$ref": "#/components/parameters/id"}],
            "put": {
                "summary": "Replace a job",
                "operationId": "putJob",
                "requestBody": body({"allOf": [ref("Job"), {"required": ["mode"]}]}),
                "responses": {"200": body({"type": "array", "items": ref("Loop")})},
            },
            "get": {"summary": "Read a job", "responses": {"200": body({"$ref": "b.json#/X"})}},
        }
    },
    "components": {
        "parameters": {"id": {"name": "id", "in": "path", "schema": {"type": "integer"}}},
        "schemas": {
            "Job": {
                "required": ["made"],
                "properties": {
                    "made": {"type": "string", "readOnly": True},
                    "mode": {"type": "string", "enum": ["a", "b"], "default": "a"},
                    "size": {"anyOf": [{"type": "integer", "minimum": 1}, {"type": "null"}]},
                    "tag": {"anyOf": [{"type": "string"}, {"type": "string", "enum": ["x"]}]},
                    "parent": ref("Job"),
                },
            },
            "Loop": {"allOf": [ref("Loop")], "properties": {"again": ref("Loop")}},
        },
    },
}


def document(spec):
    return file("spec.json", json.dumps(spec), "application/json")


class Operations(unittest.TestCase):
    def test_fields(self):
        text = section(document(SPEC), "PUT /jobs/{id}")
        for line in (
            "Required: `id`, `mode` (body); Id: putJob",
            "- `id` (integer, required, in path)",
            '- `mode` (string, required, one of "a" | "b", default "a")',
            "- `size` (integer or null, minimum 1)",
            "- `tag` (string, any of its options)",
            "  - `parent` (object) [schema Job]",
            "- `again` (object) [schema Loop]",
        ):
            self.assertIn(line, text.split("\n"))
        self.assertIn("see b.json#/X", section(document(SPEC), "GET /jobs/{id}"))

    def test_names_and_pointers(self):
        page = document(SPEC)
        for name in ("put /jobs/{id}", "Replace a job", "putJob"):
            self.assertTrue(section(page, name).startswith("### PUT /jobs/{id}\n"), name)
        self.assertEqual(json.loads(section(page, "/components")), SPEC["components"])
        self.assertEqual(json.loads(part(page).content), SPEC)
        self.assertIn("no section is named", part(page, sections=("PUT /jobs",)).hint)
        self.assertEqual(
            part(page, outline=True).content,
            "PUT /jobs/{id}: Replace a job\nGET /jobs/{id}: Read a job",
        )

    def test_a_question_that_names_one_reads_on_as_its_section(self):
        page = document(SPEC)
        first = part(page, 200, find=("Replace a job",))
        rest = part(page, sections=("Replace a job",), offset=first.next_offset)
        self.assertEqual(first.content + rest.content, section(page, "PUT /jobs/{id}"))

    def test_a_large_spec_is_searched_in_every_part(self):
        paths = {f"/p{n}": {"get": {"description": "Lists the jobs. " * 9}} for n in range(300)}
        paths["/last"] = {"get": {"description": "Lists the jobs, with a heartbeat."}}
        found = part(document({"openapi": "3.0.0", "paths": paths}), 900, find=("job heartbeats",))
        self.assertIn("GET /last", found.content.partition("\n")[0])

    def test_swagger_2(self):
        parameters = [
            {"name": "n", "in": "query", "type": "integer", "default": 3},
            {"name": "b", "in": "body", "schema": {"$ref": "#/definitions/B"}},
        ]
        spec = {
            "swagger": "2.0",
            "basePath": "/v1",
            "paths": {"/a": {"post": {"parameters": parameters}}},
            "definitions": {"B": {"required": ["x"], "properties": {"x": {"type": "string"}}}},
        }
        text = section(document(spec), "POST /a")
        for words in ("`x` (body); Server: /v1", "`n` (integer, in query, default 3)"):
            self.assertIn(words, text)

    def test_what_is_required_is_not_given_as_whole_when_a_part_is_in_another_file(self):
        parameters = [
            {"name": "n", "in": "path", "type": "string", "x-go-name": "Number"},
            {"$ref": "common.json#/parameters/Version"},
        ]
        spec = {"swagger": "2.0", "host": "a.example", "basePath": "/", "schemes": ["https"]}
        spec["paths"] = {"/{n}": {"get": {"parameters": parameters}}}
        text = section(document(spec), "GET /{n}")
        required = "Required: `n`, what the parts in other files require"
        self.assertIn(f"{required}; Server: https://a.example\n", text)
        self.assertIn("- `n` (string, required, in path)\n- `?` (see common.json", text)

    def test_the_outline_lists_every_operation_along_its_offsets(self):
        paths = {f"/p{n}": {"get": {"tags": [f"t{n // 9}"]}} for n in range(99)}
        page, rows, offset = document({"openapi": "3.0.0", "paths": paths}), [], 0
        while offset is not None:
            found = part(page, 300, outline=True, offset=offset)
            rows += [row for row in found.content.split("\n") if not row.startswith("Tags: ")]
            offset = found.next_offset
        self.assertEqual(rows, [f"GET {path}" for path in paths])

    def test_references_that_multiply_or_never_end(self):
        wide = {f"s{n}": {"properties": dict.fromkeys("abcdefgh", ref(f"s{n + 1}"))} for n in range(3000)}  # fmt: skip
        long = {f"s{n}": {"allOf": [ref(f"s{n + 1}")] * 2} for n in range(3000)}
        for schemas in (wide, long):
            paths = {"/a": {"post": {"requestBody": body(ref("s0"))}}}
            spec = {"openapi": "3.0.0", "paths": paths, "components": {"schemas": schemas}}
            self.assertIsNone(part(document(spec), 20_000, sections=("POST /a",)).next_offset)

    def test_any_value_in_any_place(self):
        def spoiled(value, rng):
            if rng.random() < 0.04:
                return rng.choice([None, 3, "x", True, [], [[]], {}, {"$ref": 1}, {"$ref": "#/"}])
            if isinstance(value, dict):
                return {key: spoiled(inner, rng) for key, inner in value.items()}
            return [spoiled(inner, rng) for inner in value] if isinstance(value, list) else value

        for seed in range(300):
            spec = {key: spoiled(value, random.Random(seed)) for key, value in SPEC.items()}
            found = part(document(spec), sections=("Operations", "Schemas"))
            self.assertIn("[--section Schemas]", found.content, seed)

    def test_in_yaml_the_values_that_it_uses_follow(self):
        text = (
            "openapi: 3.0.0\npaths:\n  /a:\n    parameters:\n    - name: id\n    post:\n"
            "      summary: Make one\n      requestBody:\n        $ref: '#/components/A'\n"
            "components:\n  A:\n    $ref: '#/components/B'\n  B:\n    $ref: '#/components/A'\n  C: 1\n"
        )
        page = file("spec", text, "application/vnd.oai.openapi")
        self.assertEqual(part(page, outline=True).content, "POST /a: Make one")
        self.assertTrue(section(page, "Make one").startswith("# POST /a"))
        labels = [line.split()[0] for line in section(page, "POST /a").split("\n") if "[" in line]
        self.assertEqual(labels, ["[/paths/~1a/parameters", "[/components/A", "[/components/B"])

    def test_in_yaml_all_that_the_request_uses_comes_before_the_responses(self):
        text = (
            "openapi: 3.0.0\npaths:\n  /a:\n    post:\n      responses:\n        $ref: '#/c/R'\n"
            "      requestBody:\n        $ref: '#/c/A'\nc:\n  A:\n    $ref: '#/c/B'\n  B: 1\n  R: 2\n"
        )
        lines = section(file("a.yaml", text), "POST /a").split("\n")
        self.assertEqual([line.split()[0] for line in lines if "[" in line], ["[/c/A", "[/c/B", "[/c/R"])  # fmt: skip

    def test_in_yaml_its_server_and_security_follow(self):
        text = (
            "openapi: 3.0.0\nservers:\n- url: https://all.example\nsecurity:\n- key: []\n"
            "paths:\n  /a:\n    get:\n      summary: A\n"
            "  /b:\n    servers:\n    - url: https://b.example\n"
            "    get:\n      security:\n      - login: []\n"
            "components:\n  securitySchemes:\n    key:\n      name: X-Key\n"
            "    login:\n      scheme: basic\n"
        )
        page, facts = file("spec.yaml", text), ["all.example", "X-Key", "b.example", "basic"]
        for name, wanted in (("GET /a", facts[:2]), ("GET /b", facts[2:])):
            self.assertEqual([fact for fact in facts if fact in section(page, name)], wanted)
