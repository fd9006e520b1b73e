// The person's moves: a choice at night or in the vote, and a statement by day.

// What has been typed, tapped and set. It is kept until a move is made with it.
function draftFor(game) {
  const name = `draft ${game.id}`, draft = drafts(game).get(name) ?? { text: "", tapped: [], removed: [] };
  if (draft.step !== game.step) Object.assign(draft, { step: game.step, choice: undefined });
  return Object.defineProperty(draft, "save", { value: () => drafts(game).set(name, draft) });
}

function chooser(room, game) {
  const draft = draftFor(game), voting = game.phase === "vote";
  const radios = game.choices.map(({ value }) => make("input", {
    type: "radio", name: "choice", required: true, checked: draft.choice === value,
    onchange: () => { draft.choice = value; draft.save(); },
  }));
  const onsubmit = (event) => {
    event.preventDefault();
    room.move({ choice: draft.choice, suspicion: draft.suspicion }, voting ? "The others are voting" : "The night goes on");
  };
  const title = voting ? "Who dies? Choose your vote" : "You wake. Choose your move";
  const form = make("form", { className: "panel action", onsubmit }, heading(title),
    make("div", { className: "chips", role: "radiogroup", ariaLabel: title }, game.choices.map((choice, i) => make("label", { className: "choice" }, radios[i], choice.label))),
    voting && suspicions(game, draft), make("button", { className: "main" }, voting ? "Cast my vote" : "Make this move"));
  form.pick = (seat) => radios[game.choices.findIndex(({ seats }) => seats.length === 1 && seats[0] === seat)]?.click();
  return form;
}

// They go with the move, so there is no second button to forget. They start where the person last left
// them, or else in the middle, and are a rating only once one has been moved.
function suspicions(game, draft) {
  if (!game.talk.length) return "";
  const rating = [...draft.suspicion ?? game.rating ?? game.players.map(() => 5)];
  const sliders = game.players.map((_, seat) => {
    const shown = make("output", {}, rating[seat]);
    const oninput = ({ target }) => {
      shown.value = rating[seat] = +target.value;
      draft.suspicion = rating;
      draft.save();
    };
    const slider = make("input", { type: "range", max: 10, value: rating[seat], oninput, ariaLabel: `Suspicion of ${game.players[seat]}` });
    return make("div", { className: "slider" }, nameTag(game, seat), slider, shown);
  });
  const box = fold("Optional: your private suspicion", make("small", {}, "How likely is each to be a Werewolf, from 0 to 10? If you move any, all are saved with your move. No player is told."), ...sliders);
  box.open = game.study || Boolean(draft.suspicion ?? game.rating);
  return box;
}

function composer(room, game) {
  const draft = draftFor(game), same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const text = make("textarea", { rows: 3, value: draft.text, placeholder: `Such as: I'm the Seer, and I saw that ${game.players.find((_, seat) => seat !== game.seat)} is a Werewolf.` });
  const understood = make("div", { className: "chips understood", ariaLive: "polite" });
  const whoIs = make("div", { ariaLive: "polite" });
  const wordless = make("input", { type: "checkbox" });

  // A tapped phrase counts for as long as its sentence is in the text. Typing on changes no correction.
  function statement() {
    const tapped = draft.tapped.filter(({ sentence }) => !sentence || draft.text.includes(sentence));
    const story = tapped.findLast((phrase) => "story" in phrase);
    return {
      text: draft.text, face: draft.face, tone: draft.tone, removed: draft.removed, unclaimed: draft.unclaimed,
      tapped: tapped.map((phrase) => phrase.sentence).filter(Boolean),
      added: tapped.filter((phrase) => phrase.act).map((phrase) => phrase.act), ...(story && { story: story.story }),
    };
  }

  let timer, latest = 0;
  function changed() {
    if (text.value !== draft.text) text.value = draft.text;
    room.problem.replaceChildren();
    draft.save();
    understand();
  }

  function understand() {
    clearTimeout(timer);
    understood.ariaBusy = true;
    timer = setTimeout(async () => {
      const number = ++latest, { meaning, unsure } = text.isConnected ? await room.ask({ ask: "understand", game: game.id, ...statement() }) : {};
      if (!meaning || number !== latest) return;
      const chip = (part) => Object.assign(button(`${part.label} ×`, () => remove(part), "meant"), { ariaLabel: `Remove: ${part.label}` });
      whoIs.replaceChildren(...unsure.slice(0, 1).map(askWho));
      const nothing = draft.text.trim() ? "Nothing that the agents can use. Reword it, or tap a phrase." : "Nothing yet.";
      understood.replaceChildren(make("b", {}, "Understood as:"), ...(meaning.length ? meaning.map(chip) : [make("span", {}, nothing)]));
      understood.ariaBusy = false;
    }, 200);
  }

  // The word has only letters and digits. The person may have typed it with an apostrophe, as in "he's".
  function askWho(word) {
    const typed = new RegExp(`\\b${[...word].join("['’]?")}\\b(?: (?:two|2)\\b)?`, "i"), ending = /^(s?hes|theyre|youre)$/.test(word) ? " is" : "";
    const name = (player) => () => { draft.text = draft.text.replace(typed, () => player + ending); changed(); };
    return make("div", { className: "chips" }, make("b", {}, `Who is “${word}”?`), game.players.filter((_, seat) => seat !== game.seat).map((player) => button(player, name(player))));
  }

  function unsay(phrases) {
    for (const { sentence } of phrases) if (sentence) draft.text = draft.text.replace(sentence, "").replace(/ {2,}/g, " ").trim();
    draft.tapped = draft.tapped.filter((phrase) => !phrases.includes(phrase));
  }

  function add({ sentence, act, story, words }) {
    if (words || !wordless.checked) draft.text = draft.text.replace(/([\p{L}\d])\s*$/u, "$1.");  // end what was typed
    if (words) draft.removed = draft.removed.filter(([kind]) => kind !== (words.endsWith("?") ? "asks" : "denies"));
    if (words) return perceived({ text: words });
    unsay(draft.tapped.filter((old) => story ? "story" in old : same(old.act, act)));  // one story to a statement
    draft.removed = draft.removed.filter((old) => !same(old, act));
    draft.tapped.push({ ...(story ? { story } : { act }), sentence: wordless.checked ? "" : sentence });
    if (!wordless.checked) draft.text = `${draft.text.trimEnd()} ${sentence}`.trimStart();
    changed();
  }

  function remove({ act, story }) {
    const tapped = draft.tapped.filter((old) => story ? "story" in old : same(old.act, act));
    const wasTapped = tapped.some(({ sentence }) => sentence && draft.text.includes(sentence));
    unsay(tapped);
    if (!wasTapped) story ? draft.unclaimed = draft.text.trim() : draft.removed.push(act);
    text.focus({ preventScroll: true });
    changed();
  }

  function clearWords() {
    Object.assign(draft, { text: "", tapped: [], removed: [], unclaimed: "" });
    changed();
  }

  function startAgain() {
    for (const channel in feelings) feelings[channel].value = draft[channel] = "";
    clearWords();
  }

  const feelings = Object.fromEntries(["face", "tone"].map((channel) => [channel, make("select", {
    onchange: ({ target }) => { draft[channel] = target.value; draft.save(); },
  }, ["", ...game.emotions].map((emotion) => new Option(emotion || "none", emotion, false, emotion === draft[channel])))]));
  function perceived(percept) {
    if (percept.text) draft.text = `${draft.text.trimEnd()} ${percept.text}`.trimStart();
    for (const channel in feelings) if (percept[channel]) feelings[channel].value = draft[channel] = percept[channel];
    changed();
  }

  const say = (more) => room.move({ ...statement(), suspicion: draft.suspicion, ...more }, "The others are thinking");
  text.oninput = () => {
    draft.text = text.value;
    if (!draft.text) return clearWords();
    changed();
  };
  text.onkeydown = (event) => { if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) say(); };
  const phrases = phrasebook(game, add);
  const panel = make("div", { className: "panel action" }, heading(`Round ${game.round} of ${game.rounds}: your turn`),
    game.guide?.phrase && make("p", {}, button(game.guide.phrase.label, () => add(game.guide.phrase), "hint")),
    field("You say", text), understood, whoIs, phrases,
    game.perceives && senses(room, game, perceived),
    fold("More", make("label", { className: "tick" }, wordless, "A tap corrects the meaning only, and leaves my words"),
      game.emotions.length > 0 && make("div", { className: "pair" }, field("Face", feelings.face), field("Tone", feelings.tone))),
    suspicions(game, draft),
    make("div", { className: "chips" }, button("Say it", () => say(), "main"), button("Start again", startAgain), button("Stay silent", () => say({ silent: true }))));
  panel.pick = phrases.pick;
  understand();
  return panel;
}

// A menu of menus, which ends in phrases.
function phrasebook(game, add) {
  const box = make("div", { className: "phrases", role: "group", ariaLabel: "Phrases to tap" });
  function open(path, focus = true) {
    const entries = (path.at(-1)?.more ?? game.menu).map((entry) => {
      const chip = button(entry.more ? `${entry.label}…` : entry.label, () => {
        if (!entry.more) add(entry);
        open(entry.more ? [...path, entry] : []);
      });
      if ("seat" in entry) chip.style.borderLeft = `6px solid ${SEAT_COLOURS[entry.seat]}`;
      return chip;
    });
    const trail = path.length ? path.map((entry) => entry.label).join(" › ") : "Or tap it together";
    box.replaceChildren(make("small", {}, trail), make("div", { className: "chips" }, entries, path.length > 0 && button("← Back", () => open(path.slice(0, -1)), "quiet")));
    if (focus) entries[0].focus({ preventScroll: true });
  }
  box.pick = (seat) => {
    open(game.menu.filter((entry) => entry.seat === seat));
    box.scrollIntoView({ block: "nearest" });
  };
  open([], false);
  return box;
}
