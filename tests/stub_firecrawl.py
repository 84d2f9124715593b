"""The part of the stub that answers as a self-hosted Firecrawl does in recordings/firecrawl.

A scrape route with the header `Stub-Scrape: site` loads the page from the stub's own routes.
It runs no scripts, but has the real faults: it hides redirects, drops shadow roots, obeys a wrong
charset, wraps or garbles files, and makes a 500 of a site's 403. The route PATH@after-5000 is what
PATH shows to a scrape that waits 5,000 ms. Any other scrape route answers as it was programmed to.

Run alone, it stands in front of any site on loopback, and prints its own address:

    python3 tests/stub_firecrawl.py [PORT]
"""

import codecs
import copy
import gzip
import html
import json
import re
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urljoin, urlsplit

SCRAPE_KEYS = {"url", "formats", "onlyMainContent", "timeout", "waitFor"}
SEARCH_KEYS = {"query", "limit", "tbs", "timeout", "lang", "country"}
FIRECRAWL_KEYS = {
    "v1/scrape": SCRAPE_KEYS,
    "v2/scrape": SCRAPE_KEYS | {"maxAge", "proxy", "skipTlsVerification"},
    "v1/search": SEARCH_KEYS,
    "v2/search": SEARCH_KEYS,
}
JSON = {"Content-Type": "application/json; charset=utf-8"}
TEXT_VIEWER = (
    '<html><head><meta name="color-scheme" content="light dark"></head><body>'
    '<pre style="word-wrap: break-word; white-space: pre-wrap;">{}</pre></body></html>'
)
XML_VIEWER = '<html><head><style id="xml-viewer-style"></style></head><body>{}</body></html>'
SHADOW_ROOT = r"(?is)<template\s[^>]*shadowroot.*?</template>"
WIDER_CHARSETS = {"iso8859-1": "cp1252", "ascii": "cp1252", "euc_kr": "cp949", "gb2312": "gb18030"}


def failure(status, code, error, **more):
    return (
        status,
        dict(JSON),
        json.dumps(dict(success=False, code=code, error=error, **more)).encode(),
    )


def objection_to(endpoint, fields):
    if endpoint not in FIRECRAWL_KEYS or "search_queries" in fields:  # Parallel has /v1/search too
        return None
    unknown = sorted(set(fields) - FIRECRAWL_KEYS[endpoint])
    if unknown:
        return {"keys": unknown, "message": "Unrecognized key in body"}
    if not endpoint.endswith("scrape"):
        return None
    if "." not in urlsplit(fields.get("url", "")).netloc.rpartition("@")[2]:
        return {"path": ["url"], "message": "URL must have a valid top-level domain"}
    timeout = fields["timeout"]
    if type(timeout) is not int or not 1000 <= timeout <= 300_000 or timeout == 30_000:
        return {"path": ["timeout"], "message": "bad timeout"}
    if fields.get("waitFor", 0) > timeout / 2:
        return {"message": "waitFor must not exceed half of timeout"}
    return None


def decoded(body, content_type):
    """By the byte order mark, else the header, else the page's own word, as a browser does."""
    for mark, codec in ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16")):
        if body.startswith(mark):
            return body.decode(codec, "replace")
    declarations = content_type + "".join(re.findall("(?i)<meta[^>]*>", body.decode("latin-1")))
    for label in re.findall(r"""(?i)charset=["']?([\w-]+)""", declarations):
        try:
            codec = codecs.lookup(label).name
        except LookupError:
            continue
        return body.decode(WIDER_CHARSETS.get(codec, codec), "replace")
    return body.decode(errors="replace")


def raw_html(text, content_type):
    """What the browser makes of a response, or None for one that it would only download."""
    kind = content_type.partition(";")[0].strip().lower()
    if kind in ("text/html", "application/xhtml+xml") or (not kind and "<" in text[:99]):
        is_file = re.match(r"\s*(?:%PDF|PK|[\[{]|<\?xml[^>]*>\s*<(?:rss|feed)|<rss|<feed)", text)
        if is_file:
            text = re.sub(r"^\s*<\?xml[^>]*>", "", text)
            return f"<html><head></head><body>{text}</body></html>"
        return re.sub(SHADOW_ROOT, "", text)
    if kind == "application/json":
        return text
    if kind in ("text/xml", "application/xml"):
        return XML_VIEWER.format(re.sub(r"(<\w+) ", r"\1", text))
    if kind.startswith("text/") or kind.endswith(("+xml", "+json")):
        return TEXT_VIEWER.format(html.escape(text, quote=False))
    return None


def scrape(fields, load):
    """`load(url, wait)` gives the status, headers and body of one request, or None for no site."""
    url = fields["url"].partition("#")[0]
    for _ in range(20):
        response = load(url, fields.get("waitFor", 0))
        if response is None:
            return failure(500, "SCRAPE_DNS_RESOLUTION_ERROR", "DNS resolution failed")
        status, headers, body = response
        headers = {name.lower(): value for name, value in headers.items()}
        if status // 100 != 3 or "location" not in headers:
            break
        url = urljoin(url, headers["location"])
    if "gzip" in headers.get("content-encoding", ""):
        body = gzip.decompress(body)
    content_type = headers.get("content-type", "")
    raw = raw_html(decoded(body, content_type), content_type)
    wants_second_proxy = status in (401, 403, 429) and fields.get("proxy") != "basic"
    if not raw or wants_second_proxy:
        return failure(500, "SCRAPE_ALL_ENGINES_FAILED", "All scraping engines failed!")
    # Its Markdown is far better than this, but a test should notice wherever it is used.
    formats = {"rawHtml": raw, "markdown": " ".join(re.sub("<[^<>]*>", " ", raw).split())}
    data = {name: formats[name] for name in fields["formats"]}
    asked = fields["url"]
    metadata = {"sourceURL": asked, "url": asked, "statusCode": status, "contentType": content_type}
    return (
        200,
        dict(JSON),
        json.dumps({"success": True, "data": {**data, "metadata": metadata}}).encode(),
    )


def load_own_route(exchange, url, wait):
    parts = urlsplit(url)
    if parts.hostname.endswith(".invalid"):
        return None
    inner = copy.copy(exchange)
    inner.method, inner.headers = "GET", {"Host": parts.netloc}
    query = {"q": f"after-{wait}", **dict(parse_qsl(parts.query))}
    return inner.choose(parts.path, query, None)


def answer(path, fields, load=None):
    """The status, headers and body for a POST; None if it is in order and there is no `load`."""
    objection = objection_to("/".join(path.split("/")[-2:]), fields)
    if objection:
        return failure(400, "BAD_REQUEST", "Bad Request", details=[objection])
    return scrape(fields, load) if load else None


def reply(exchange, path, folder, fields):
    """The stub's hook. None lets the route in `folder` answer."""
    heads = [head.read_text() for head in Path(folder).glob("*.head")]
    if any(head.startswith("401") for head in heads) and not exchange.header("Authorization"):
        return failure(401, "", "Unauthorized")
    if not any("Stub-Scrape: site" in head for head in heads):
        return answer(path, fields)
    return answer(path, fields, lambda url, wait: load_own_route(exchange, url, wait))


def load_from_loopback(url, wait):
    from http.client import HTTPConnection

    parts = urlsplit(url)
    if parts.scheme != "http" or not re.fullmatch(r"127(?:\.\d+){3}", parts.hostname):
        return None
    connection = HTTPConnection(parts.hostname, parts.port, timeout=30)
    try:
        connection.request("GET", parts._replace(scheme="", netloc="").geturl() or "/")
        response = connection.getresponse()
        return response.status, dict(response.getheaders()), response.read()
    except OSError:
        return None
    finally:
        connection.close()


def serve_alone(port):
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            fields = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path.endswith("/scrape"):
                status, headers, body = answer(self.path, fields, load_from_loopback)
            else:
                status, headers, body = failure(404, "NOT_FOUND", "this stub only scrapes")
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    serve_alone(int(sys.argv[1]) if sys.argv[1:] else 0)
