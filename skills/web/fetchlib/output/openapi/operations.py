"""One operation of a spec, with all that it takes to write its request.

    Required: `name` (body); Server: https://api.example; Security: key (http, scheme "basic")

That line comes first, then the description, the parameters, the request body and the responses.
"""

from __future__ import annotations

from collections.abc import Iterator

from fetchlib.base import sections
from fetchlib.base.typed import NamedTuple
from fetchlib.markdown.nest import nested
from fetchlib.markdown.write import code_span
from fetchlib.output.openapi.keywords import (
    Object,
    as_list,
    as_object,
    facts_of,
    joined,
    line,
    literal,
    without_addresses,
    words,
)
from fetchlib.output.openapi.references import ELSEWHERE, NOTE
from fetchlib.output.openapi.schemas import Schemas

METHODS = (*sections.METHODS, "query")
LEVEL = 3  # of an operation's heading
_REQUEST_BUDGET = 5000  # characters up to which nested schemas are opened
_RESPONSE_BUDGET = 2000  # the same
_LONGEST_SCHEME = 300  # characters of a security scheme's description, which each operation repeats
_OF_OPERATION = {*METHODS, NOTE, "summary", "description", "operationId", "tags", "servers"}
_OF_OPERATION |= {"schemes", "security", "parameters", "requestBody", "responses", "callbacks"}
_OF_MESSAGE = ("name", "in", "description", "schema", "content", "headers")


class _Body(NamedTuple):
    media_types: list[str]
    schema: object
    facts: list[str]


def prose(value: object, level: int = LEVEL) -> str:
    return nested(without_addresses(value), level) if isinstance(value, str) else ""


def servers(owner: Object) -> list[str]:
    """Return each base URL with its variables. Swagger 2 gives the parts of one."""
    found = []
    for server in map(as_object, as_list(owner.get("servers"))):
        facts = [joined(server.get("description"))]
        for name, variable in as_object(server.get("variables")).items():
            facts.append(line(f"{{{words(name)}}}", facts_of(as_object(variable))))
        facts += facts_of(server, ("url", "description", "variables"))
        found.append(line(words(server.get("url")), facts))
    address = words(owner.get("host")) + words(owner.get("basePath")).rstrip("/")
    schemes = as_list(owner.get("schemes")) if owner.get("host") else []
    urls = sorted((f"{words(scheme)}://{address}" for scheme in schemes), reverse=True)
    return found or urls or list(filter(None, [address]))  # https comes first


def _is_required(parameter: Object) -> bool:
    return parameter.get("required") is True or parameter.get("in") == "path"


def _media_facts(media: Object) -> list[str]:
    """The fields of a form that share an encoding are named together."""
    fields: dict[str, list[str]] = {}
    for name, encoding in as_object(media.get("encoding")).items():
        fields.setdefault(literal(encoding), []).append(code_span(name))
    encodings = [f"encoding {how} for {' '.join(names)}" for how, names in fields.items()]
    return [words(media.get(NOTE)), *facts_of(media, (NOTE, "schema", "encoding")), *encodings]


class OperationWriter:
    def __init__(self, spec: Object) -> None:
        self._spec = spec
        self.schemas = Schemas(spec)
        given = as_object(spec.get("components")).get("securitySchemes")
        self.security_schemes = as_object(given or spec.get("securityDefinitions"))

    def _scheme(self, name: str, scopes: object) -> str:
        """OAuth's flows stay in the section of the schemes, since a request only sends a token."""
        scheme = self.schemas.resolved(self.security_schemes.get(name))
        description = joined(scheme.get("description"))
        if len(description) > _LONGEST_SCHEME:
            description = "[described in the section Security schemes]"
        facts = [joined(scheme.get("type"), scheme.get(NOTE))]
        facts += facts_of(scheme, (NOTE, "type", "description", "flows", "scopes"))
        facts.append(f"scopes {literal(scopes)}" if scopes else "")
        return line(words(name), [*facts, without_addresses(description)])

    def _security(self, choices: object) -> str:
        ways = map(as_object, as_list(choices))
        written = [" and ".join(map(self._scheme, way, way.values())) or "none" for way in ways]
        return "none" if choices == [] else " or ".join(written)

    def _server(self, own: Object, inherited: Object) -> str:
        schemes = {"schemes": own["schemes"]} if "schemes" in own else {}
        common = servers(inherited | schemes)
        more = f", or {len(common) - 1} more in the section Servers" if len(common) > 1 else ""
        return " or ".join(servers(own)) or "".join(common[:1]) + more

    def _bodies(self, holder: Object) -> list[_Body]:
        bodies = [_Body([], holder["schema"], [])] if "schema" in holder else []
        for media_type, value in as_object(holder.get("content")).items():
            media = self.schemas.resolved(value)
            schema, facts = media.get("schema"), _media_facts(media)
            if not (bodies and bodies[-1].schema == schema and bodies[-1].facts == facts):
                bodies.append(_Body([], schema, facts))
            bodies[-1].media_types.append(words(media_type))
        return bodies

    def _message(self, label: str, holder: Object, budget: int | None, is_request: bool) -> str:
        """Write a parameter, a header or a body. With no budget, a named schema is only named."""
        rest = {key: value for key, value in holder.items() if key not in _OF_MESSAGE}
        bodies = self._bodies(holder)
        if not bodies:  # then, as in Swagger 2, it may have a schema's keywords itself
            bodies, rest = [_Body([], rest, [])], {}
        written = []
        for body in bodies:
            shape = self.schemas.shape(body.schema)
            is_closed = budget is None and shape.name and shape.members
            facts = [shape.kind, f"schema {shape.name}" if shape.name and shape.members else ""]
            facts += [*body.media_types, "required" if _is_required(holder) else ""]
            facts.append(f"in {words(holder['in'])}" if "in" in holder else "")
            facts += [words(rest.get(NOTE)), *facts_of(rest, (NOTE,)), *body.facts]
            description = joined(holder.get("description"), "" if is_closed else shape.description)
            written.append(line(label, facts + shape.facts, description))
            written.append("" if is_closed else self.schemas.fields(shape, budget or 0, is_request))
        return "\n".join(filter(None, written))

    def _item(self, name: object, value: object, is_request: bool) -> str:
        label, holder = f"- {code_span(words(name) or '?')}", self.schemas.resolved(value)
        text = self._message(label, holder, _RESPONSE_BUDGET, is_request)
        return text.replace("\n", "\n  ")

    def _required(self, parameters: list[Object], body: Object) -> str:
        names = [code_span(words(one.get("name"))) for one in parameters if _is_required(one)]
        shape = self.schemas.shape(next((one.schema for one in self._bodies(body)), None))
        where = "each item of the body" if shape.kind.startswith("array") else "body"
        for member in shape.members:
            if member.is_required and "read-only" not in self.schemas.shape(member.schema).facts:
                names.append(f"{member.label} ({where})")
        if any(member.is_option for member in shape.members):
            names.append("what the body's chosen option requires")
        if any(NOTE in one for one in [*parameters, body]) or ELSEWHERE in " ".join(shape.facts):
            names.append("what the parts in other files require")
        return ", ".join(names)

    def _responses(self, operation: Object) -> Iterator[str]:
        described: list[tuple[str, object]] = []  # headers, which responses often share
        opened: list[_Body] = []  # the bodies whose fields were listed last
        for status, value in as_object(operation.get("responses")).items():
            if status.startswith("x-"):
                yield from facts_of({status: value})
                continue
            response = self.schemas.resolved(value)
            headers = as_object(response.get("headers")).items()
            known = ", ".join(words(name) for name, one in headers if (name, one) in described)
            label = f"Response {words(status)}" + (known and f", with headers {known}")
            bodies = self._bodies(response)
            budget = _RESPONSE_BUDGET if status.startswith("2") and bodies != opened else None
            opened = bodies if budget else opened
            yield self._message(label, response, budget, is_request=False)
            new = [header for header in headers if header not in described]
            described += new
            rows = [self._item(name, one, is_request=False) for name, one in new]
            yield "\n".join([f"Headers of response {words(status)}:", *rows]) if rows else ""

    def _callbacks(self, operation: Object, is_nested: bool) -> Iterator[str]:
        """Each is quoted, so that its request is not taken for the operation's."""
        for name, callback in as_object(operation.get("callbacks")).items():
            yield f"Callback {words(name)}, a request that the server sends:"
            if is_nested:  # a callback may refer to itself
                continue
            for url, item in self.schemas.resolved(callback).items():
                yield words(item)  # our note, if the callback is in another file
                item = self.schemas.resolved(item)
                for method in filter(item.__contains__, METHODS):
                    blocks = self.blocks(item, as_object(item[method]), is_sent_to_us=True)
                    text = "\n\n".join([f"{method.upper()} {words(url)}", *filter(None, blocks)])
                    yield "> " + text.replace("\n", "\n> ")

    def blocks(self, item: Object, operation: Object, is_sent_to_us: bool) -> Iterator[str]:
        """Write an operation of a path's item. A webhook or a callback has not the API's server."""
        inherited = {} if is_sent_to_us else self._spec
        own = item | operation
        given = as_list(item.get("parameters")) + as_list(operation.get("parameters"))
        by_name = {  # so that the operation's parameter replaces the path's
            (words(one.get("name")) or id(one), words(one.get("in"))): one
            for one in map(self.schemas.resolved, given)
        }
        parameters = [one for one in by_name.values() if one.get("in") != "body"]
        in_body = (one for one in by_name.values() if one.get("in") == "body")
        body = next(in_body, self.schemas.resolved(operation.get("requestBody")))
        has_body = body or any(one.get("in") == "formData" for one in parameters)
        media_keys = ["consumes", "produces"] if has_body else ["produces"]  # of Swagger 2
        own = {key: self._spec[key] for key in media_keys if key in self._spec} | own
        tags = as_list(own.get("tags"))
        labelled = {
            "Status": "deprecated" if own.pop("deprecated", False) is True else "",
            "Required": self._required(parameters, body),
            "Id": words(own.get("operationId")),
            "Server": self._server(own, inherited),
            "Security": self._security(own.get("security", inherited.get("security"))),
            "Tags": ", ".join(map(words, tags)) if len(tags) > 1 else "",
        }
        facts = [f"{label}: {fact}" for label, fact in labelled.items() if fact]
        yield prose(joined(operation.get("summary"), item.get("summary"), item.get(NOTE)))
        yield "; ".join(facts + facts_of(own, _OF_OPERATION))
        yield from dict.fromkeys(prose(one.get("description")) for one in (operation, item))
        if parameters:
            rows = [self._item(one.get("name"), one, is_request=True) for one in parameters]
            yield "\n".join(["Parameters:", *rows])
        if body:
            yield self._message("Request body", body, _REQUEST_BUDGET, is_request=True)
        yield from self._responses(operation)
        yield from self._callbacks(operation, is_sent_to_us)
