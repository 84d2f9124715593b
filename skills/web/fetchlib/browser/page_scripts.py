"""The JavaScript that runs in a page. A page can tamper with it, so its results are only data."""

# Runs before the page's own scripts, in each frame. It notes the timers that are yet to fire, the
# scripts that failed, and the shadow roots, also closed ones.
WATCH = """(() => {
  const key = Symbol.for("web-skill"), LONGEST_CHAIN = 3;
  const clock = Date.now.bind(Date);
  const later = setTimeout.bind(window), onFrame = requestAnimationFrame.bind(window);
  let state = {
    clock, later, onFrame, errors: 0, timers: new Set(), roots: new WeakMap(), texts: new Set()
  };
  try { state = top[key] || state; } catch {}
  window[key] = state;
  state.texts.add(document);
  state.allText ??= () =>
    [...state.texts].map(root => (root.documentElement || root).textContent).join("");
  addEventListener("error", () => { state.errors++; });
  // A font or a film that is not loaded ends in a DOMException, and costs no text.
  addEventListener("unhandledrejection", event => {
    if (!(event.reason instanceof DOMException)) state.errors++;
  });

  // Chromium hands a mailto: or news: address to another program without asking.
  window.navigation?.addEventListener("navigate", event => {
    if (!/^(https?|about|blob|data):/.test(event.destination.url)) event.preventDefault();
  });

  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, options) {
      const root = Reflect.apply(attach, host, options);
      state.roots.set(host, root);
      state.texts.add(root);
      return root;
    }
  });

  // An interval that has fired is a loop, and so is a timer that keeps setting the next one.
  let chain = 0;
  function track(setName, clearName) {
    const set = window[setName].bind(window), clear = window[clearName].bind(window);
    const hasDelay = setName.startsWith("set");
    const idOf = number => `${hasDelay || setName} ${number}`;  // timeouts and intervals share ids
    const forget = number => {
      state.timers.delete(timerById.get(idOf(number)));
      timerById.delete(idOf(number));
    };
    window[clearName] = number => { forget(number); clear(number); };
    window[setName] = (work, ...options) => {
      const place = chain + 1;
      const timer = {delay: hasDelay && Number(options[0]) || 0, isLoop: place > LONGEST_CHAIN};
      const number = set(function (...given) {
        if (setName != "setInterval") forget(number);
        timer.isLoop = true;
        chain = place;
        try {
          typeof work == "function" ? work.apply(this, given) : (0, eval)(String(work));
        } finally { chain = 0; }
      }, ...options);
      timerById.set(idOf(number), timer);
      state.timers.add(timer);
      return number;
    };
  }
  const timerById = new Map();
  track("setTimeout", "clearTimeout");
  track("setInterval", "clearInterval");
  track("requestAnimationFrame", "cancelAnimationFrame");
  track("requestIdleCallback", "cancelIdleCallback");
})()"""

# Times are in milliseconds. It waits its turn, since on a loaded machine a page that has work
# overdue would otherwise look quiet. A clock's ticking is told apart from other changes of text.
PROBE = r"""(async () => {
  const state = window[Symbol.for("web-skill")];
  await {then: go => state.later(go)};
  const now = state.clock();
  const text = state.allText();
  if (text !== state.text) {
    const timeless = text.replace(/\d\d?(:\d\d){1,2}([.,]\d+)?/g, "");
    if (timeless !== state.timeless) Object.assign(state, {timeless, changedAt: now, ticks: 0});
    else state.ticks++;
    state.text = text;
  }
  const delays = isLoop => [...new Set(
    [...state.timers].filter(timer => timer.isLoop == isLoop).map(timer => Math.round(timer.delay))
  )];
  // An animation that will end is like a timer, since its end may bring text.
  const animations = document.getAnimations()
    .filter(each => each.playState == "running" && each.timeline == document.timeline)
    .map(each => Math.round(each.effect.getComputedTiming().endTime)).filter(isFinite);
  return {
    isLoaded: document.readyState == "complete",
    unchangedFor: now - state.changedAt,
    hasClock: state.ticks > 1,
    timers: [...delays(false), ...animations],
    isScrolled: state.scrolledAfter == state.changedAt,
    loops: delays(true),
  };
})()"""

# A function of the milliseconds that it may take. It scrolls the page and its panes to their ends,
# a screen at a time. A list that drops rows as they leave the screen is put back at its start.
SCROLL = """(async timeAllowed => {
  const state = window[Symbol.for("web-skill")], ends = state.clock() + timeAllowed;
  const LONGEST_PAUSE = 500;  // milliseconds
  const FEWEST_DROPPED = 5, LEAST_DROPPED = 150;  // pieces or characters; less is a placeholder
  const MOST_COMPARED = 200;  // pieces
  state.urlBeforeScrolling ??= location.href;
  // In our tall window, a short list would never be scrolled, nor its end come into view anew.
  document.documentElement.style.marginTop = "100vh";

  const isMenu = node => node.closest?.("nav, aside, header, [role=navigation]");
  const isPane = element => element.scrollHeight > element.clientHeight + 50 && !isMenu(element)
    && /auto|scroll/.test(getComputedStyle(element).overflowY);
  const panes = [...state.texts].flatMap(root => [...root.querySelectorAll("*")].filter(isPane));
  const page = document.scrollingElement ?? document.documentElement;

  const removed = new Set();
  const watcher = new MutationObserver(changes => {
    for (const {target, removedNodes, oldValue} of changes) {
      if (isMenu(target) || removed.size > MOST_COMPARED) continue;
      for (const text of [oldValue, ...[...removedNodes].map(node => node.textContent)]) {
        if (/\\p{L}/u.test(text ?? "")) removed.add(text);
      }
    }
  });
  const kindsOfChange = {subtree: true, childList: true, characterDataOldValue: true};
  for (const root of state.texts) watcher.observe(root, kindsOfChange);
  function dropsRows() {
    const text = removed.size ? state.allText() : "";
    const gone = [...removed].filter(piece => !text.includes(piece));
    return gone.length >= FEWEST_DROPPED || gone.join("").length >= LEAST_DROPPED;
  }

  // Handlers often act after a short timer. Those that poll are waited for at the end only.
  async function moveTo(pane, top) {
    const before = pane.scrollTop, earlierTimers = new Set(state.timers);
    pane.scrollTo({top, behavior: "instant"});
    const hasMoved = Math.abs(pane.scrollTop - before) >= 1;
    await new Promise(go => { state.onFrame(() => state.later(go)); state.later(go, 2000); });
    const pauses = [...state.timers].filter(timer => !(hasMoved && earlierTimers.has(timer)))
      .map(timer => timer.delay).filter(delay => delay <= LONGEST_PAUSE);
    await new Promise(go => state.later(go, Math.max(0, ...pauses)));
    return hasMoved;
  }

  const changedAt = state.changedAt;
  try {
    for (const pane of [...panes, page]) {
      const screen = Math.min(pane.clientHeight, innerHeight) * 0.9;
      if (pane != page) pane.scrollIntoView({behavior: "instant"});
      await moveTo(pane, pane.scrollTop - screen);
      const end = pane.scrollHeight;  // what is added meanwhile is for the next call
      while (pane.scrollTop < end && await moveTo(pane, pane.scrollTop + screen)) {
        if (state.clock() > ends) return "unfinished";
        if (dropsRows()) {
          document.documentElement.style.marginTop = "";
          await moveTo(pane, 0);
          return "drops rows";
        }
      }
    }
    state.scrolledAfter = changedAt;
    return "finished";
  } finally { watcher.disconnect(); }
})"""

# Called on a closed shadow root that the HTML declared, which no script has seen.
ADD_ROOT = """function () { window[Symbol.for("web-skill")].roots.set(this.host, this); }"""

# A function of the most characters to return. It writes the page as it is laid out: shadow roots
# and frames in place, and what style sheets do to visibility as inline styles.
SNAPSHOT = r"""(most => {
  const {roots, errors, urlBeforeScrolling} = window[Symbol.for("web-skill")];
  const words = text => new Set(text.split(" "));
  const LEFT_OUT = words("style noscript template base");
  const EMPTY = words("area br col embed hr img input link meta source track wbr frame");
  const NEVER_LAID_OUT = words("head title meta link script option optgroup datalist");
  const PHRASES = words("span a b i em strong small label code button time abbr");
  const HIDING_CLASSES = words("hidden d-none is-hidden");
  const FIELDS = words("text number range url email tel date time datetime-local month week");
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
    if (element.localName == "textarea" && element.value != element.defaultValue) {
      found.set("readonly", "");  // or it would pass for a prompt
    }
    if (element.type == "checkbox" && element.checked != element.defaultChecked) {
      // A fixed box is how the extractor knows a state from a choice that is offered.
      found.set("disabled", "").set("checked", "").delete("name");
      if (!element.checked) found.delete("checked");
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

  // What a control shows is in its properties, which its attributes and children do not follow.
  function textOfControl(element) {
    const tag = element.localName;
    if (tag == "textarea") return element.value;
    if (tag == "option" && element.selected && !element.defaultSelected && element.index) {
      return `${element.text} (selected)`;
    }
    if (element.type == "radio" && element.checked && !element.defaultChecked) return " [x] ";
    const isField = tag == "input" && FIELDS.has(element.type);
    return isField && element.value ? ` ${element.value} ` : "";
  }

  function children(element) {
    const text = textOfControl(element);
    if (text) return [new Text(text)];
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
    if (tag == "input" && inside.length) tag = "span";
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
  const isTooLarge = size > most;
  const url = urlBeforeScrolling ?? location.href;
  return {html, textSize, errors, isTooLarge, folded: folded.length, url};
})"""
