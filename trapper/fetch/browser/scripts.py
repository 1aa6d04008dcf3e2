"""The JavaScript that trapper runs inside a page."""

# Runs before the page's own scripts. Its argument is the longest timer worth waiting for, in ms.
WATCH = r"""(patience) => {
  const timers = new Set();
  const later = setTimeout.bind(window);
  const watch = (name, then) => {
    window[name] = new Proxy(window[name], {
      apply(original, self, given) {
        const result = Reflect.apply(original, window, given);
        then(result, ...given);
        return result;
      },
    });
  };
  watch("setTimeout", (id, _, delay) => {
    if (delay > patience) return;
    timers.add(id);
    later(() => timers.delete(id), delay);
  });
  watch("setInterval", (id, _, delay) => delay > patience || timers.add(id));
  watch("clearTimeout", (_, id) => timers.delete(id));
  watch("clearInterval", (_, id) => timers.delete(id));
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "SharedWorker"])
    delete window[name];

  // The tree as it is shown: open shadow roots in place, with their slots filled.
  const childrenOf = (node) => {
    const assigned = node.localName === "slot" && node.assignedNodes ? node.assignedNodes() : [];
    return assigned.length ? assigned : (node.shadowRoot || node).childNodes;
  };

  const look = () => {
    let content = 0, size = 0;
    const add = (text) => {
      for (let i = 0; i < text.length; i++) {
        const code = text.charCodeAt(i);
        if (code <= 32) continue;
        content = (Math.imul(content, 31) + code) | 0;
        if (code < 48 || code > 57) size++;
      }
    };
    const waiting = document.documentElement ? [document.documentElement] : [];
    while (waiting.length) {
      const node = waiting.pop();
      if (node.nodeType === 3) add(node.data);
      if (node.nodeType !== 1 || /^(script|style|noscript|link)$/.test(node.localName)) continue;
      add(node.getAttribute("href") || node.getAttribute("src") || "");
      if (node.localName === "meta") add(node.getAttribute("content") || "");
      for (const child of childrenOf(node)) waiting.push(child);
    }
    const refresh = document.querySelector("meta[http-equiv=refresh i]");
    const leaving = !!refresh && parseFloat(refresh.content) * 1000 <= patience;
    const busy = leaving || timers.size > 0 || document.readyState !== "complete";
    return { content, size, busy };
  };

  const copy = () => {
    const inert = document.implementation.createHTMLDocument("");
    const root = inert.importNode(document.documentElement || inert.documentElement, false);
    const waiting = document.documentElement ? [[document.documentElement, root]] : [];
    while (waiting.length) {
      const [node, parent] = waiting.pop();
      for (const child of childrenOf(node)) {
        if (child.localName === "noscript") continue;
        const twin = parent.appendChild(inert.importNode(child, false));
        if (child.nodeType === 1) waiting.push([child, twin]);
      }
    }
    return root;
  };

  const serialise = (served, size, limit) => {
    if (look().size !== size) return null;
    const root = copy();
    const head = root.querySelector("head") || root;
    const prepend = (name, attribute, value) => {
      const element = root.ownerDocument.createElement(name);
      element.setAttribute(attribute, value);
      head.insertBefore(element, head.firstChild);
    };
    for (const stale of root.querySelectorAll("meta[charset], meta[http-equiv=content-type i]"))
      stale.remove();
    // Links are read against the address that was served, which a script may have left.
    const page = (url) => url.split("#")[0];
    if (page(location.href) !== page(served)) prepend("base", "href", page(document.baseURI));
    prepend("meta", "charset", "utf-8");
    const html = root.outerHTML;
    if (html.length > limit) return { tooLarge: true };
    return { url: location.href, html: html.toWellFormed ? html.toWellFormed() : html };
  };

  Object.defineProperty(window, "__trapper", { value: Object.freeze({ look, serialise }) });
}"""
