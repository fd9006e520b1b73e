const root = document.documentElement;
// A browser may refuse storage to a page that was opened as a file.
const remembered = (name, value) => {
  try { return value ? localStorage.setItem(name, value) : localStorage.getItem(name); } catch { return null; }
};
root.dataset.theme = root.classList.contains("paper") ? "light" : remembered("theme") || (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

const make = (tag, ...children) => {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
};

const byId = (id) => document.getElementById(id);
const loadScript = (src) => new Promise((onload, onerror) => document.head.append(Object.assign(make("script"), { src, onload, onerror })));

// A page that was opened as a file may not download another. It may load a script, which calls this.
// A notebook is told the site's address, so that its first cell can install the package from there.
function saveFile(name, text) {
  const site = location.protocol === "file:" ? "" : new URL(".", location.href).href;
  const notebook = text.replace('SITE = \\"\\"', () => `SITE = \\"${site}\\"`);
  const link = Object.assign(make("a"), { download: name, href: URL.createObjectURL(new Blob([notebook])) });
  link.click();
}

// A table that is too wide for a page, or whose sentences a phone squeezes into tall columns, becomes a list of cards.
function fitTable(box) {
  const table = box.querySelector("table"), heads = [...table.rows[0].cells].map((cell) => cell.textContent);
  box.classList.remove("stacked");
  const isSqueezed = box.clientWidth < 500 && heads.length > 2 && table.offsetHeight / table.rows.length > 100;
  if (box.scrollWidth <= box.clientWidth + 1 && !isSqueezed) return;
  for (const row of [...table.rows].slice(1)) [...row.cells].forEach((cell, i) => { cell.dataset.label = heads[i] ?? ""; });
  box.classList.add("stacked");
}

function fitEquation(box) {
  box.style.fontSize = "";
  const room = box.clientWidth / Math.max(box.scrollWidth, 1);
  if (room < 1) box.style.fontSize = `${Math.max(97 * room, 60)}%`;
}

addEventListener("DOMContentLoaded", () => {
  // An interval may go on a line of its own, but is never broken.
  for (const cell of document.querySelectorAll("td.number")) {
    const text = cell.querySelector("b") ?? cell, [, value, range] = text.textContent.match(/^(.*?) (\(.*\)%?)$/) ?? [];
    if (range) text.replaceChildren(`${value} `, make("small", range));
  }
  const widths = new WeakMap(), fit = new ResizeObserver((entries) => entries.forEach(({ target }) => {
    if (widths.get(target) === target.clientWidth) return;
    widths.set(target, target.clientWidth);
    requestAnimationFrame(() => {
      if (target.matches(".wide")) fitTable(target);
      if (target.matches(".equation > div")) fitEquation(target);
      // What still scrolls sideways has to be in reach of the keyboard.
      target.scrollWidth > target.clientWidth ? target.tabIndex = 0 : target.removeAttribute("tabindex");
    });
  }));
  if (!byId("contents")) return;  // the PDF, or a lecture
  document.querySelectorAll("pre, .wide, .equation > div").forEach((box) => fit.observe(box));

  for (const link of document.querySelectorAll("a[href$='.ipynb']:not([href*='//'])")) {
    link.onclick = (event) => { event.preventDefault(); loadScript(`${link.getAttribute("href")}.js`); };
  }

  const showPlace = () => {
    const here = byId("contents").querySelector("[aria-current]");
    byId("contents").scrollTop = here.offsetTop - byId("contents").clientHeight / 2;
  };
  showPlace();
  byId("theme").onclick = () => remembered("theme", root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark");
  byId("menu").onclick = () => { byId("menu").ariaExpanded = byId("contents").classList.toggle("open"); showPlace(); };

  const unfold = () => { if (location.hash.startsWith("#fold-")) byId(location.hash.slice(1))?.setAttribute("open", ""); };
  addEventListener("hashchange", unfold);
  unfold();

  const all = byId("code");
  if (all) all.onclick = () => { all.textContent = root.classList.toggle("no-code") ? "Show the code" : "Hide all code"; };
  for (const code of navigator.clipboard ? document.querySelectorAll("pre.code") : []) {
    const text = code.textContent, button = make("button", "Copy");
    button.onclick = () => navigator.clipboard.writeText(text).then(() => { button.textContent = "Copied"; });
    const frame = make("div", button);
    frame.className = "copy";
    code.before(frame);
    frame.append(code);
  }

  const links = [...byId("outline").querySelectorAll("a")];
  addEventListener("scroll", () => {
    const passed = links.findLast((link) => byId(decodeURIComponent(link.hash.slice(1))).getBoundingClientRect().top < 140);
    links.forEach((link) => { link.ariaCurrent = link === passed ? "location" : null; });
  }, { passive: true });
});
