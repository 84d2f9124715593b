#!/usr/bin/env bats
# Each folder of tests/cases is one HTTP response, with the exit code and the strings that must and must not come out.

load helpers

holds() {
  local folder=$ROOT/tests/cases/$1
  answer /any/page 200 "Stub-Case: $1"
  run --separate-stderr fetch "$STUB/any/page"
  "$PYTHON" -I -X utf8 - "$folder/case.json" "$STUB" "$status" "$output" <<'END'
import json, sys
path, base, status, output = sys.argv[1:]
case = json.load(open(path))
faults = [f"exit {status}"] * (int(status) != case["exit"])
faults += [f"missing {text!r}" for text in case["contains"] if text.replace("{base}", base) not in output]
faults += [f"unwanted {text!r}" for text in case["absent"] if text in output]
sys.exit("\n".join([*faults, output]) if faults else 0)
END
}

@test "case base-href-inline-image" { holds base-href-inline-image; }
@test "case challenge-200" { holds challenge-200; }
@test "case charset-euckr-meta" { holds charset-euckr-meta; }
@test "case code-lines-and-gutters" { holds code-lines-and-gutters; }
@test "case details-and-tabs" { holds details-and-tabs; }
@test "case form-and-layout-table" { holds form-and-layout-table; }
@test "case forum-in-noscript" { holds forum-in-noscript; }
@test "case gzip-unasked-with-bom" { holds gzip-unasked-with-bom; }
@test "case hidden-text" { holds hidden-text; }
@test "case js-shell" { holds js-shell; }
@test "case jsonld-only" { holds jsonld-only; }
@test "case markdown-as-plain-text" { holds markdown-as-plain-text; }
@test "case math-katex" { holds math-katex; }
@test "case pdf-labelled-html" { holds pdf-labelled-html; }
@test "case react-streaming" { holds react-streaming; }
@test "case rss-feed" { holds rss-feed; }
@test "case table-pipes-colspan" { holds table-pipes-colspan; }
@test "case unclosed-tags-latin1" { holds unclosed-tags-latin1; }
@test "case table-of-pictures" { holds table-of-pictures; }
