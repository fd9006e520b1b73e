// The search. It matches whole words, less their endings, and the beginning of the last word typed.

const wordsOf = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}|['’]s\b/gu, "").match(/[\p{L}\p{N}_]+/gu) ?? [];
const stem = (word) => word.length > 3 ? word.replace(/ies$/, "y").replace(/(ch|sh|ss)es$/, "$1").replace(/([^s])s$/, "$1") : word;
const phrase = (text) => wordsOf(text).map(stem).filter((word) => !["the", "a", "an"].includes(word));

function score(section, wanted) {
  section.words ??= Object.fromEntries(["page", "heading", "text"].map((part) => [part, phrase(section[part])]));
  const { page, heading, text } = section.words, query = wanted.join(" "), title = section.heading ? heading : page;
  const count = (words, i) => words.filter((word) => word === wanted[i]).length
    || (i === wanted.length - 1 && words.some((word) => word.startsWith(wanted[i])) ? 0.3 : 0);
  const scores = wanted.map((_, i) => 10 * Math.min(count(title, i), 1) + Math.min(count(text, i), 4) + Math.min(count(page, i), 0.5));
  const has = (words) => ` ${words.join(" ")} `.includes(` ${query} `);
  // A chapter's subject is its name, or its title up to the colon.
  const subjects = [section.url.split(".")[0], section.page.replace(/^\d+\./, "").split(":")[0]];
  if (!section.heading && subjects.some((subject) => phrase(subject).join(" ") === query)) return 1000;
  if (!scores.every(Boolean)) return 0;
  const isTerm = section.url.startsWith("glossary") && heading.join(" ") === query;
  if (section.url.startsWith("references")) return 1;  // the place that explains it comes first
  const worth = section.url.includes("#fold-") ? 0.5 : 1;  // and the lesson comes before a solution
  return worth * scores.reduce((a, b) => a + b) + 500 * isTerm + (section.heading ? 20 : 100) * has(title) + 4 * wanted.length ** 2 * has(text);
}

function search(query) {
  const wanted = phrase(query);
  if (!wanted.length) return [];
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])((?:${wanted.map((word) => word.replace(/y$/, "")).join("|")})\\p{L}*)`, "iu");
  const hits = SECTIONS.map((section) => ({ section, points: score(section, wanted) })).filter((hit) => hit.points);
  return hits.sort((a, b) => b.points - a.points).slice(0, 12).map(({ section }) => {
    const start = Math.max(section.text.search(pattern) - 50, 0);
    const parts = `${start ? "…" : ""}${section.text.slice(start, start + 170)}…`.split(pattern);
    const link = make("a", make("b", [section.page, section.heading].filter(Boolean).join(" › ")),
      make("span", ...parts.map((part, i) => i % 2 ? make("mark", part) : part)));
    link.href = section.url;
    link.onclick = () => { if (link.href === location.href) dispatchEvent(new Event("hashchange")); };
    return link;
  });
}

addEventListener("DOMContentLoaded", () => {
  const dialog = byId("search");
  if (!dialog) return;
  const [box, list] = dialog.children;
  let index;
  const load = () => index ??= loadScript("search-index.js").then(() => true, () => { index = null; return false; });
  const open = () => { load(); dialog.showModal(); };
  byId("find").onclick = open;
  dialog.onclick = (event) => { if (event.target === dialog || event.target.closest("a")) dialog.close(); };
  box.oninput = async () => {
    if (!await load()) return list.replaceChildren(make("p", "The search could not be loaded. Check your connection, and press Enter."));
    const found = search(box.value);
    list.replaceChildren(...(found.length || !box.value.trim() ? found : [make("p", "Nothing found.")]));
  };
  box.onkeydown = async (event) => {
    if (event.key !== "Enter") return;
    await box.oninput();
    list.querySelector("a")?.click();
  };
  dialog.onkeydown = (event) => {
    const stops = [box, ...list.querySelectorAll("a")], move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) { event.preventDefault(); stops[stops.indexOf(document.activeElement) + move]?.focus(); }
    if (event.key === "Escape") dialog.close();
  };
  addEventListener("keydown", (event) => {
    const typing = event.composedPath()[0].matches?.("input, textarea, [contenteditable]");
    const wanted = (event.key === "/" && !typing) || (event.key === "k" && (event.ctrlKey || event.metaKey));
    if (wanted && !dialog.open) { event.preventDefault(); open(); }
  });
});
