// Cells that a reader edits and runs. `#cells` lists all of the chapter's code, and RUNTIME is from `play/runtime.js`.

function whyNothingRuns() {
  if (location.protocol === "file:") return "A browser will not run Python from a file. Serve the book with “multimind book --serve”, and open the address that it prints.";
  if (!RUNTIME) return "This copy of the book was built without Python for the browser. To add it, run “multimind runtime”, and then “multimind book --serve”.";
}

// The chapter as far as this cell, for `kernel.py`. The reader's own answers see no solution, and a solution sees none of those.
const cellsFor = (cell, chapter) => chapter.slice(0, chapter.indexOf(cell) + 1)
  .filter(({ kind }) => kind !== (cell.kind === "solution" ? "answer" : "solution"))
  .map(({ source, original, anchor }) => [source ?? original, original, Boolean(anchor)]);

// One worker runs one cell at a time. It keeps nothing between runs, so ending it loses nothing.
const python = {
  worker: null,
  busyWith: null,
  run(cell, cells) {
    if (this.busyWith) this.stop("Stopped, to run another cell.");
    let bytes = 0;
    this.busyWith = cell;
    cell.begin(this.worker ? "Running…" : "Fetching Python…");
    this.worker ??= new Worker(`play/cell-worker.js?${RUNTIME.version}`, { type: "module" });
    const fail = (cause) => this.stop(`Python failed: ${cause}. Check your connection, and press Run again.`);
    this.worker.onerror = (event) => fail(event.message || "its script did not load");
    this.worker.onmessage = ({ data }) => {
      if (data.bytes) cell.tell(`Fetching Python: ${Math.round((bytes += data.bytes) / 5e6) * 5} of ${Math.round(RUNTIME.bytes / 5e6) * 5} MB…`);
      if (data.running) cell.tell("Running…");
      if (data.text) cell.output.append(data.text);
      if (data.failed) fail(data.failed);
      if (data.ended) this.end(!data.ran ? "It failed." : cell.output.textContent ? "Done." : "Done, with no output.");
    };
    this.worker.postMessage({ runtime: RUNTIME, cells });
  },
  end(why) {
    this.busyWith?.end(why);
    this.busyWith = null;
  },
  stop(why) {
    this.worker.onmessage = null;
    this.worker.terminate();
    this.worker = null;
    this.end(why);
  },
};

class LiveCell {
  // `cell` is one of the `chapter`'s, and its `source` follows the editor.
  constructor(cell, chapter) {
    Object.assign(this, { cell, chapter, box: byId(cell.anchor), key: `${location.pathname}#${cell.anchor}` });
    const button = (name, onclick) => Object.assign(make("button", name), { onclick });
    this.runButton = button("Run", () => python.busyWith === this ? python.stop("Stopped.") : this.run());
    this.resetButton = Object.assign(button("Reset", () => this.reset()), { hidden: true });
    this.status = Object.assign(make("span"), { role: "status" });
    this.output = Object.assign(make("pre"), { className: "output yours", role: "log", ariaLabel: "Your output" });
    this.listing = this.box.querySelector(".copy") ?? this.box.querySelector("pre.cell");
    this.listing.after(Object.assign(make("div", this.runButton, this.resetButton, this.status), { className: "run-bar" }), this.output);
  }

  edit(editorOf) {
    const saved = remembered(this.key), label = "Python code. Shift and Enter runs it. Escape and then Tab leaves it.";
    this.editor = editorOf(saved ?? this.cell.original, { label, onChange: (text) => this.change(text), onRun: () => this.run() });
    this.listing.replaceWith(this.editor.dom);
    if (saved !== null) this.change(saved);
  }

  change(text) {
    const isOriginal = text === this.cell.original;
    let told = isOriginal ? "" : "Edited, and saved in this browser.";
    try {
      isOriginal ? localStorage.removeItem(this.key) : localStorage.setItem(this.key, text);
    } catch {
      told &&= "Edited. This browser stores nothing for the site, so a reload will lose it.";
    }
    this.cell.source = text;
    this.box.classList.toggle("edited", !isOriginal);
    this.resetButton.hidden = false;
    if (python.busyWith !== this) this.tell(told);
  }

  reset() {
    if (python.busyWith === this) python.stop("");
    this.editor?.dispatch({ changes: { from: 0, to: this.editor.state.doc.length, insert: this.cell.original } });
    this.box.classList.remove("ran");
    this.output.replaceChildren();
    this.runButton.focus();
    this.resetButton.hidden = true;
    this.tell("");
  }

  run() {
    whyNothingRuns() ? this.tell(whyNothingRuns()) : python.run(this, cellsFor(this.cell, this.chapter));
  }

  begin(told) {
    this.output.replaceChildren();
    this.box.classList.add("ran");
    this.runButton.textContent = "Stop";
    this.resetButton.hidden = false;
    this.tell(told);
  }

  end(told) {
    this.runButton.textContent = "Run";
    this.tell(told);
  }

  tell(text) {
    if (this.status.textContent !== text) this.status.textContent = text;
  }
}

addEventListener("DOMContentLoaded", async () => {
  if (!byId("cells")) return;
  const chapter = JSON.parse(byId("cells").textContent);
  const live = chapter.filter((cell) => cell.anchor).map((cell) => new LiveCell(cell, chapter));
  root.classList.toggle("cannot-run", Boolean(whyNothingRuns()));
  if (whyNothingRuns()) return;
  const imports = Object.fromEntries(Object.entries(RUNTIME.modules).map(([name, file]) => [name, `./play/${file}`]));
  document.head.append(Object.assign(make("script", JSON.stringify({ imports })), { type: "importmap" }));
  try {
    const { editorOf } = await import(`./play/editor.js?${RUNTIME.version}`);
    live.forEach((cell) => cell.edit(editorOf));
  } catch {
    live.forEach((cell) => cell.tell("The editor did not load. Reload the page to try again."));
  }
});
