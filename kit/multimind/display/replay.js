// Players' words only ever enter the page as text nodes.
customElements.get("multimind-replay") || customElements.define("multimind-replay", class extends HTMLElement {
  connectedCallback() {
    if (this.shadowRoot) return;
    this.games = JSON.parse(this.dataset.games);
    this.attachShadow({ mode: "open" });
    this.open(0);
  }

  open(number) {
    const make = (tag, properties, ...children) => {
      const element = Object.assign(document.createElement(tag), properties);
      element.append(...children);
      return element;
    };
    const game = this.games[number], last = game.talk.length;
    const title = (word) => word ? word[0].toUpperCase() + word.slice(1) : "unknown";
    const onPaper = document.documentElement.classList.contains("paper");
    const note = make("p", { className: "note", ariaLive: "polite", hidden: onPaper || !game.commentary.length });
    let step = 0;

    const menu = make("select", { ariaLabel: "Game" }, ...this.games.map((g) => make("option", {}, g.id)));
    menu.selectedIndex = number;
    menu.onchange = () => { this.open(menu.selectedIndex); this.shadowRoot.querySelector("select").focus(); };
    const back = make("button", { onclick: () => go(step - 1) }, "Back");
    const next = make("button", { onclick: () => go(step + 1), className: "main" }, "Next");
    const slider = make("input", { type: "range", min: 0, max: last, ariaLabel: "Statement" });
    slider.oninput = () => go(+slider.value);
    const count = make("output", {});
    const reveal = make("input", { type: "checkbox", checked: onPaper || game.commentary.length > 0, onchange: () => go(step) });

    const lines = game.talk.map((line, i) => make("li", { onclick: () => go(i + 1) },
      make("b", {}, game.players[line.speaker]), " ", line.text,
      make("div", {}, ...line.acts.map((act) => make("span", { className: "act" }, act)),
        make("small", {}, line.feeling)),
      onPaper && game.commentary.length ? make("i", {}, game.commentary[i + 1]) : ""));
    const dawn = make("li", { className: "dawn" }, "The night is over. Press Next to hear the first statement.");
    const talk = make("ol", { tabIndex: 0, ariaLabel: "Talk" }, dawn, ...lines);

    const cells = game.players.map(() => game.players.map(() => make("td", {})));
    const head = (name, scope) => make("th", { scope, title: name }, name);
    const rows = game.players.map((name, i) => make("tr", {}, head(name, "row"), ...cells[i]));
    const matrix = make("table", {}, make("caption", {}, game.caption + " In per cent."),
      make("tr", {}, make("th", {}), ...game.players.map((name) => head(name, "col"))), ...rows);
    const ending = make("div", { className: "ending", ariaLive: "polite" });

    const go = (to) => {
      step = Math.max(0, Math.min(last, to));
      slider.value = step;
      count.value = `${step} of ${last}`;
      back.ariaDisabled = step === 0;
      next.ariaDisabled = step === last;
      note.textContent = game.commentary[step] ?? "";
      dawn.hidden = step > 0;
      lines.forEach((line, i) => { line.hidden = i >= step; line.className = i === step - 1 ? "now" : ""; });
      talk.scrollTop = talk.scrollHeight;
      const now = game.beliefs[step], before = game.beliefs[Math.max(step - 1, 0)];
      cells.forEach((row, i) => row.forEach((cell, j) => {
        const change = now[i][j] - before[i][j];
        cell.textContent = now[i][j] + (change >= 5 ? "▴" : change <= -5 ? "▾" : "");
        cell.style.background = `rgba(226, 105, 22, ${now[i][j] / 110})`;
      }));
      rows.forEach((row, i) => { row.className = game.talk[step - 1]?.speaker === i ? "speaking" : ""; });
      const seats = game.players.map((name, i) => {
        const moved = game.final[i] && game.final[i] !== game.dealt[i];
        const cards = title(game.dealt[i]) + (moved ? ` → ${title(game.final[i])}` : "");
        const facts = [reveal.checked && cards, reveal.checked && game.kinds[i], step === last && game.votes[i]];
        return facts.some(Boolean) && make("div", {}, make("b", {}, name), " ", facts.filter(Boolean).join(" · "));
      });
      ending.replaceChildren(...seats.filter(Boolean));
      if (reveal.checked && step === last && game.result) ending.append(make("p", {}, game.result));
    };

    const knowsRoles = [...game.dealt, ...game.final].some(Boolean);
    const box = make("section", { ariaLabel: "Replay", className: onPaper ? "paper" : "" },
      make("header", {}, this.games.length > 1 ? menu : make("span", {}, `Game ${game.id}`),
        make("small", {}, game.source), make("label", { hidden: !knowsRoles }, reveal, " Show true roles")),
      make("div", { className: "controls" }, back, next, slider, count), note,
      make("div", { className: "panes" }, talk, make("div", {}, matrix, ending)));
    box.onkeydown = (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!move || event.target === slider || event.target === menu || step + move < 0 || step + move > last) return;
      event.stopPropagation();  // past either end, the key is left to the slides
      go(step + move);
    };
    this.shadowRoot.replaceChildren(make("style", {}, this.dataset.style), box);
    go(onPaper ? last : 0);
  }
});
