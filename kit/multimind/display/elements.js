// Names and acts only ever enter the page as text nodes.
customElements.get("multimind-toy") || (() => {
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const draw = (tag, attributes, ...children) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    element.append(...children);
    return element;
  };
  const slider = (min, max, step, value) => make("input", { type: "range", min, max, step, value });

  function pad({ acts, speaker, depth, players, beliefs }) {
    const n = players.length, before = beliefs[""], told = make("p", { ariaLive: "polite" });
    const menus = Array.from({ length: depth }, () => make("select", {}, new Option("nothing", ""), ...acts.map((act, i) => new Option(act, i))));
    const cells = before.map(() => make("td", {}));
    const matrix = make("table", {}, make("caption", {}, "How much each row's player suspects each column's, in per cent."),
      make("tr", {}, make("td", {}), ...players.map((name) => make("th", { scope: "col" }, name))),
      ...players.map((name, i) => make("tr", {}, make("th", { scope: "row" }, name), ...cells.slice(n * i, n * i + n))));
    const held = (belief) => players.reduce((sum, _, i) => sum + (i !== speaker) * belief[n * i + speaker], 0) / (n - 1) / 10;
    const update = () => {
      const now = beliefs[[...new Set(menus.map((menu) => menu.value).filter(Boolean))].join(" ")];
      cells.forEach((cell, k) => {
        const change = (now[k] - before[k]) / 10;
        cell.textContent = Math.round(now[k] / 10) + (change >= 3 ? "▴" : change <= -3 ? "▾" : "");
        cell.style.background = `rgba(226, 105, 22, ${now[k] / 1300})`;
      });
      told.textContent = `The others' mean suspicion of ${players[speaker]} is ${held(now).toFixed(1)}%. It was ${held(before).toFixed(1)}%.`;
      if (!beliefs.target) return;
      const [yours, target] = [now, beliefs.target].map((belief) => +held(belief).toFixed(1));
      told.append(` The search got it down to ${target.toFixed(1)}%. `, make("b", {}, yours < target ? "You have beaten it!" : yours === target ? "You have matched it." : "Can you go lower?"));
    };
    const knobs = menus.map((menu, i) => make("label", {}, i ? "and then" : `${players[speaker]} says`, menu));
    return [update, make("div", { className: "panes" }, make("div", { className: "knobs" }, ...knobs, told), matrix)];
  }

  function film({ traces, acts }) {
    const menu = make("select", { ariaLabel: "Search" }, ...Object.keys(traces).map((name) => new Option(name)));
    const longest = Math.max(...Object.values(traces).map((trace) => trace.length));
    const time = Object.assign(slider(1, longest, 1, Math.ceil(longest / 10)), { ariaLabel: "Statements scored" });
    const picture = draw("svg", { viewBox: "0 0 640 334", role: "img", "aria-label": "The tree so far, with its root at the left" });
    const told = make("p", {}), play = make("button", { className: "main" }, "Play");
    const rewards = Object.values(traces).flat().map(([reward]) => reward);
    const low = Math.min(...rewards), range = Math.max(...rewards) - low || 1;
    const update = () => {
      const paths = traces[menu.value].map(([, ...path]) => path), depth = Math.max(...paths.map((path) => path.length));
      const below = {}, order = paths.toSorted((a, b) => a.join().localeCompare(b.join(), "en", { numeric: true }));
      order.forEach((path, place) => { for (let k = 0; k <= path.length; k++) (below[path.slice(0, k)] ??= []).push(place); });
      const at = (path) => [30 + 580 * path.length / depth, 6 + 296 * (below[path][0] + below[path].at(-1) + 1) / 2 / paths.length];
      const route = (path) => Array.from({ length: path.length + 1 }, (_, k) => at(path.slice(0, k))).join(" ");
      const shown = traces[menu.value].slice(0, time.value), [top, ...best] = shown.reduce((a, b) => b[0] > a[0] ? b : a);
      picture.replaceChildren(...shown.map(([, ...path]) => draw("polyline", { points: route(path) })),
        ...shown.map(([reward, ...path]) => draw("circle", { cx: at(path)[0], cy: at(path)[1], r: 3, fill: `color-mix(in oklab, #fde725 ${100 * (reward - low) / range}%, #3b528b)` })),
        draw("polyline", { points: route(best), class: "best" }),
        ...Array.from({ length: depth + 1 }, (_, k) => draw("text", { x: 30 + 580 * k / depth, y: 324 }, ["root", "face, tone"][k] ?? `act ${k - 1}`)));
      told.textContent = `After ${shown.length} statement${shown.length > 1 ? "s" : ""}, the best has a reward of ${top.toFixed(2)}: ${best.slice(1).map((act) => acts[act]).join("; ") || "silence"}.`;
    };
    let timer;
    play.onclick = () => {
      if (!timer && +time.value === longest) time.value = 1;
      timer = timer ? clearInterval(timer) : setInterval(() => {
        time.value = +time.value + Math.ceil(longest / 120);
        update();
        if (+time.value === longest) play.onclick();
      }, 60);
      play.textContent = timer ? "Pause" : "Play";
    };
    return [update, make("div", { className: "controls" }, menu, play, time), picture, told];
  }

  function power({ rates, games }) {
    const normal = (z) => {  // Simpson's rule
      const end = Math.max(-8, Math.min(8, z));
      let sum = 0;
      for (let k = 0; k <= 200; k++) sum += (k % 200 ? 2 + 2 * (k % 2) : 1) * Math.exp(-((end * k / 200) ** 2) / 2);
      return 0.5 + sum * end / 600 / Math.sqrt(2 * Math.PI);
    };
    const knobs = [["One win rate, %", 1, 99, 0.1, rates[0]], ["The other, %", 1, 99, 0.1, rates[1]],
      ["Games an arm", 10, 100000, 1, games], ["Correlation of the paired arms", 0, 0.9, 0.05, 0]].map(([name, min, max, step, value]) => {
      const wide = max / min > 1000 && min > 0;  // then its slider is logarithmic
      const box = make("input", { type: "number", min, max, step: "any", value, required: true });
      const range = wide ? slider(Math.log10(min), Math.log10(max), "any", Math.log10(value)) : slider(min, max, step, value);
      range.ariaLabel = name;
      range.oninput = () => { box.value = wide ? Math.round(10 ** range.value) : range.value; };
      box.oninput = () => { if (box.validity.valid) range.value = wide ? Math.log10(box.value) : box.value; };
      return { name, box, range };
    });
    const told = make("p", { ariaLive: "polite" });
    const update = () => {
      const wrong = knobs.find(({ box }) => !box.validity.valid);
      if (wrong) return told.replaceChildren(`${wrong.name}: give a number from ${wrong.box.min} to ${wrong.box.max}.`);
      const [a, b, n, alike] = knobs.map(({ box }) => +box.value);
      const h = Math.abs(2 * Math.asin(Math.sqrt(a / 100)) - 2 * Math.asin(Math.sqrt(b / 100))) / Math.sqrt(1 - alike), z = h * Math.sqrt(n / 2);
      const enough = Math.round(2 * (2.801582 / h) ** 2);
      const needed = !h ? "With no true difference, those are false alarms."
        : enough < 10 ? "For 80%, ten games an arm are enough. The formula does not hold for fewer." : `For 80% it needs ${enough.toLocaleString("en")} games an arm.`;
      told.replaceChildren("At the 5% level, the experiment finds a difference ", make("b", {}, `${Math.round(100 * (normal(z - 1.959964) + normal(-z - 1.959964)))}%`), ` of the time. ${needed}`);
    };
    const labels = knobs.map(({ name, box, range }) => make("div", {}, make("label", { className: "typed" }, name, box), range));
    return [update, make("div", { className: "panes" }, make("div", { className: "knobs" }, ...labels), told)];
  }

  const toys = { pad, film, power };
  customElements.define("multimind-toy", class extends HTMLElement {
    connectedCallback() {
      if (this.shadowRoot) return;
      const values = JSON.parse(this.dataset.values), { title } = values, [update, ...parts] = toys[values.kind](values);
      const box = make("section", { ariaLabel: title, oninput: update }, make("header", {}, make("span", {}, title)), ...parts);
      this.attachShadow({ mode: "open" }).append(make("style", {}, this.dataset.style), box);
      update();
    }
  });
})();
