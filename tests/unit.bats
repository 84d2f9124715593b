#!/usr/bin/env bats
# Table and seeded property tests of pure functions, in tests/unit.

load helpers

unit() { PYTHONPATH=$PYTHONPATH:$SKILL:$ROOT/tests/unit "$PYTHON" -X utf8 -m unittest "test_$1"; }

@test "Markdown is faithful: code, tables, lists, math and visibility" { unit markdown; }
@test "content is chosen well: CJK pages, threads, walls, shells and metadata" { unit content; }
@test "addresses and URLs are judged and shown rightly" { unit addresses; }
@test "quotations hold or fail by their words" { unit quotes; }
@test "seeded properties hold: any bytes, paging, fences, slugs and the tokenizer" { unit properties; }
