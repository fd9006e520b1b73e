const root = document.documentElement;
// A browser may refuse storage to a page that was opened as a file.
const remembered = (name, value) => {
  try { return value ? localStorage.setItem(name, value) : localStorage.getItem(name); } catch { return null; }
};
root.dataset.theme = remembered("theme") || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

const make = (tag, ...children) => {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
};

function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hits = SECTIONS.map((section) => {
    const title = (section.heading || section.page).toLowerCase(), text = section.text.toLowerCase();
    const scores = words.map((word) => 8 * title.includes(word) + Math.min(text.split(word).length - 1, 5));
    return { section, score: scores.every(Boolean) && scores.reduce((a, b) => a + b, 0), text };
  });
  const pattern = new RegExp(`(${words.map((w) => w.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  return hits.filter((hit) => hit.score).sort((a, b) => b.score - a.score).slice(0, 12).map(({ section, text }) => {
    const start = Math.max(text.search(pattern) - 50, 0);
    const parts = `${start ? "…" : ""}${section.text.slice(start, start + 170)}…`.split(pattern);
    const link = make("a", make("b", [section.page, section.heading].filter(Boolean).join(" › ")),
      make("span", ...parts.map((part, i) => i % 2 ? make("mark", part) : part)));
    link.href = section.url;
    return link;
  });
}

addEventListener("DOMContentLoaded", () => {
  const byId = (id) => document.getElementById(id);
  byId("theme").onclick = () => remembered("theme", root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark");
  byId("menu").onclick = () => { byId("menu").ariaExpanded = byId("contents").classList.toggle("open"); };

  const dialog = byId("search"), [box, list] = dialog.children;
  byId("find").onclick = () => dialog.showModal();
  dialog.onclick = (event) => { if (event.target === dialog || event.target.closest("a")) dialog.close(); };
  box.oninput = () => {
    const found = search(box.value);
    list.replaceChildren(...(found.length || !box.value.trim() ? found : [make("p", "Nothing found.")]));
  };
  box.onkeydown = (event) => { if (event.key === "Enter") list.querySelector("a")?.click(); };
  dialog.onkeydown = (event) => {
    const stops = [box, ...list.querySelectorAll("a")], move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) { event.preventDefault(); stops[stops.indexOf(document.activeElement) + move]?.focus(); }
    if (event.key === "Escape") dialog.close();
  };
  addEventListener("keydown", (event) => {
    const wanted = event.key === "/" || (event.key === "k" && (event.ctrlKey || event.metaKey));
    if (wanted && !dialog.open) { event.preventDefault(); dialog.showModal(); }
  });

  const all = byId("code");
  if (all) all.onclick = () => {
    const open = all.textContent.startsWith("Show");
    document.querySelectorAll("details.fold").forEach((cell) => { cell.open = open; });
    all.textContent = open ? "Hide all code" : "Show all code";
  };
  for (const code of navigator.clipboard ? document.querySelectorAll("pre.code") : []) {
    const text = code.textContent, button = make("button", "Copy");
    button.onclick = () => navigator.clipboard.writeText(text).then(() => { button.textContent = "Copied"; });
    const frame = make("div", button);
    frame.className = "copy";
    code.before(frame);
    frame.append(code);
  }

  // What scrolls sideways has to be in reach of the keyboard.
  const reach = new ResizeObserver((entries) => entries.forEach(({ target }) => {
    target.scrollWidth > target.clientWidth ? target.tabIndex = 0 : target.removeAttribute("tabindex");
  }));
  document.querySelectorAll("pre, .wide, .equation > div").forEach((box) => reach.observe(box));

  const links = [...byId("outline").querySelectorAll("a")];
  addEventListener("scroll", () => {
    const passed = links.findLast((link) => byId(decodeURIComponent(link.hash.slice(1))).getBoundingClientRect().top < 140);
    links.forEach((link) => { link.ariaCurrent = link === passed ? "location" : null; });
  }, { passive: true });
});
