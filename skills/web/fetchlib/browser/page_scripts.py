"""The JavaScript that runs in a page. A page can tamper with it, so its results are only data."""

# Runs before the page's own scripts, in each frame. It notes when text last changed, which timers
# are yet to fire, and the shadow roots, also closed ones.
WATCH = """(() => {
  const key = Symbol.for("web-skill"), LONGEST_CHAIN = 3;
  const clock = Date.now.bind(Date);
  const later = setTimeout.bind(window);
  let state = {clock, later, changedAt: clock(), timers: new Set(), roots: new WeakMap()};
  try { state = top[key] || state; } catch {}
  window[key] = state;

  // Chromium hands a mailto: or news: address to another program without asking.
  window.navigation?.addEventListener("navigate", event => {
    if (!/^(https?|about|blob|data):/.test(event.destination.url)) event.preventDefault();
  });

  const observer = new MutationObserver(() => { state.changedAt = clock(); });
  const ANY_TEXT = {subtree: true, childList: true, characterData: true};
  const watch = root => observer.observe(root, ANY_TEXT);
  watch(document);
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, options) {
      const root = Reflect.apply(attach, host, options);
      state.roots.set(host, root);
      watch(root);
      return root;
    }
  });

  // A timer that keeps setting the next one is a loop, and an interval counts until it first fires.
  const byNumber = new Map();
  let chain = 0;
  const forget = number => { state.timers.delete(byNumber.get(number)); byNumber.delete(number); };
  for (const kind of ["Timeout", "Interval"]) {
    const set = window["set" + kind].bind(window), clear = window["clear" + kind].bind(window);
    window["clear" + kind] = number => { forget(number); clear(number); };
    window["set" + kind] = (work, delay, ...rest) => {
      const timer = {delay: Number(delay) || 0}, place = chain + 1;
      const number = set(function () {
        forget(number);
        chain = place;
        try {
          typeof work == "function" ? work.apply(this, rest) : (0, eval)(String(work));
        } finally { chain = 0; }
      }, delay);
      if (place <= LONGEST_CHAIN) {
        byNumber.set(number, timer);
        state.timers.add(timer);
      }
      return number;
    };
  }
})()"""

# Times are in milliseconds. It waits its turn, since on a loaded machine a page that has work
# overdue would otherwise look quiet.
PROBE = """(async () => {
  const state = window[Symbol.for("web-skill")];
  await {then: go => state.later(go)};
  let shortest = Infinity;
  state.timers.forEach(timer => { shortest = Math.min(shortest, timer.delay); });
  return {
    isLoaded: document.readyState == "complete",
    unchangedFor: state.clock() - state.changedAt,
    shortestTimer: Math.round(shortest),
  };
})()"""

# A function of the most characters to return. It writes the page as it is laid out: shadow roots
# and frames in place, and what style sheets do to visibility as inline styles.
SNAPSHOT = r"""(most => {
  const roots = window[Symbol.for("web-skill")].roots;
  const words = text => new Set(text.split(" "));
  const LEFT_OUT = words("style noscript template base");
  const EMPTY = words("area br col embed hr img input link meta source track wbr frame");
  const NEVER_LAID_OUT = words("head title meta link script option optgroup datalist");
  const PHRASES = words("span a b i em strong small label code button time abbr");
  const HIDING_CLASSES = words("hidden d-none is-hidden");
  const parts = [];
  let size = 0, textSize = 0;
  const write = part => { size += part.length; if (size <= most) parts.push(part); };
  const escaped = text => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

  function hiding(style, around) {
    if (style.display == "none") return "display:none";
    const wasVisible = around?.visibility == "visible";
    if (wasVisible && style.visibility != "visible") return "visibility:hidden";
    if (style.opacity == "0") {
      const fadesIn = style.transitionDuration != "0s" || style.animationName != "none";
      if (!fadesIn) return "opacity:0";
    }
    if (style.fontSize == "0px" && around?.fontSize != "0px") return "font-size:0";
    if (style.position != "absolute" && style.position != "fixed") return "";
    if (parseFloat(style.left) <= -999 || parseFloat(style.top) <= -999) return "left:-9999px";
    return /^rect\([01]px, [01]px/.test(style.clip) ? "clip:rect(0,0,0,0)" : "";
  }

  function attributes(element, style, around) {
    const found = new Map();
    for (const {name, value} of element.attributes) found.set(name, value);
    if (element.ownerDocument != document) {
      for (const name of ["href", "src"]) {
        if (found.has(name) && typeof element[name] == "string") found.set(name, element[name]);
      }
    }
    // An application's other pages differ only after the #, like anchors, which are dropped.
    const route = /^#[/!][^?]*/.exec(found.get("href"));
    if (route && route[0] != location.hash.split("?")[0]) {
      found.set("href", location.href.split("#")[0] + found.get("href"));
    }
    if (!style) return found;
    const hidden = hiding(style, around);
    if (!hidden && found.get("hidden") != "until-found") found.delete("hidden");
    if (!hidden && found.has("class")) {
      const names = found.get("class").split(/\s+/);
      found.set("class", names.filter(name => !HIDING_CLASSES.has(name)).join(" "));
    }
    const isStruck = style.textDecorationLine.includes("line-through");
    const rules = [found.get("style"), hidden, isStruck ? "text-decoration:line-through" : ""];
    if (rules.some(Boolean)) found.set("style", rules.filter(Boolean).join(";"));
    return found;
  }

  function children(element) {
    const root = element.shadowRoot || roots.get(element);
    if (root) return root.childNodes;
    const assigned = element.localName == "slot" ? element.assignedNodes() : [];
    return assigned.length ? assigned : element.childNodes;
  }

  function visit(node, around, isVerbatim) {
    if (size > most) return;
    if (node.nodeType == Node.TEXT_NODE) {
      textSize += node.data.trim().length;
      return write(escaped(node.data));
    }
    if (node.nodeType != Node.ELEMENT_NODE || LEFT_OUT.has(node.localName)) return;
    let tag = node.localName, inside = children(node);
    if (tag == "script" && !/ld\+json|^math\//.test(node.type)) {
      return write("<script></script>");  // a sign by which the extractor knows a shell
    }
    if (tag == "iframe" && node.clientHeight > 1 && node.contentDocument?.body?.innerText.trim()) {
      tag = "div";
      inside = node.contentDocument.body.childNodes;
    }
    const isLaidOut = node.namespaceURI.endsWith("xhtml") && !NEVER_LAID_OUT.has(tag);
    const style = isLaidOut ? getComputedStyle(node) : null;
    if (tag == "slot" && style.display != "none") {
      for (const child of inside) visit(child, around, isVerbatim);
      return;
    }
    // Boxes that stand side by side need no space between them in the source.
    const isBox = style && !isVerbatim && (PHRASES.has(tag) || tag.includes("-"))
      && /^(block|flex|grid|table-cell)$/.test(style.display);
    write((isBox ? " <" : "<") + tag);
    for (const [name, value] of attributes(node, style, around)) {
      write(` ${name}="${escaped(value).replace(/"/g, "&quot;")}"`);
    }
    write(">");
    if (EMPTY.has(tag)) return;
    if (tag == "script") write(node.text.replace(/<\//g, "<\\/"));
    else for (const child of inside) visit(child, style, isVerbatim || tag == "pre");
    if (tag == "head") write(`<base href="${escaped(document.baseURI).replace(/"/g, "%22")}">`);
    write(`</${tag}>` + (isBox ? " " : ""));
  }

  // An application often makes the text of a folded part only when it is opened.
  function isFoldedAndEmpty(toggle) {
    if (!toggle.offsetParent || toggle.matches("[aria-haspopup], [role=combobox]")) return false;
    if (toggle.closest("nav, header, footer, aside, [role=navigation]")) return false;
    const controlled = document.getElementById(toggle.getAttribute("aria-controls"));
    return toggle.textContent.trim() && !controlled?.textContent.trim();
  }

  visit(document.documentElement, null, false);
  const folded = [...document.querySelectorAll("[aria-expanded=false]")].filter(isFoldedAndEmpty);
  const html = size > most ? "" : parts.join("");
  return {html, textSize, folded: folded.length, isTooLarge: size > most, url: location.href};
})"""
