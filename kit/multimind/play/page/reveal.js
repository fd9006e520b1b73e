// After the vote: the cards, the night and the votes, and then the lesson.

function revealedTable(room, game) {
  const { night, votes } = game.reveal, stage = make("div"), caption = make("p", { className: "caption", ariaLive: "polite" });
  let step;
  function show(to) {
    step = to;
    const over = step === night.length;
    stage.replaceChildren(table(game, { moment: over ? { ...night.at(-1), seat: null } : night[step], votes: over && votes }));
    caption.textContent = over ? "The cards at dawn. Each token is a vote against that player." : night[step].text;
    next.textContent = over ? "Replay the night" : step === night.length - 1 ? "On to the vote" : "Who woke next?";
  }
  const next = button("", () => show((step + 1) % (night.length + 1)));
  show(night.length);
  return make("div", {}, stage, make("div", { className: "replay" }, next, caption));
}

function verdict(room, game) {
  const { result, why, night, votes, dead, won } = game.reveal, [dealt, final] = [night[0].cards, night.at(-1).cards];
  const rows = game.players.map((_, seat) => make("tr", {},
    make("th", { scope: "row" }, nameTag(game, seat)),
    make("td", {}, titled(dealt[seat]), final[seat] !== dealt[seat] && ` → ${titled(final[seat])}`),
    make("td", {}, game.players[votes[seat]] ?? "nobody"),
    make("td", {}, [won[seat] && "won", dead.includes(seat) && "died"].filter(Boolean).join(", "))));
  const head = make("tr", {}, ["Player", "Card", "Voted for", "End"].map((title) => make("th", { scope: "col" }, title)));
  return make("div", { className: "panel action verdict" }, heading(result), make("p", { className: "why" }, why),
    make("table", {}, head, rows), make("h3", {}, "The night"), make("ol", {}, night.slice(1).map(({ text }) => make("li", {}, text))),
    button(game.study ? "Finish" : "Play again", () => room.go({ ask: "lobby" }), "main"));
}

function lesson(room, game) {
  const panel = make("div", { className: "panel lesson" }, make("p", { role: "status" }, "Working out what your words did…"));
  room.ask({ ask: "lesson", game: game.id }).then(({ lesson, record }) => {
    if (!lesson) return panel.remove();
    const cast = lesson.kinds.map(({ name, about }, seat) => seat !== game.seat && make("li", {}, nameTag(game, seat), " ", make("code", {}, name), about && `: ${about}`));
    const file = make("a", { download: `${game.id}.jsonl`, href: URL.createObjectURL(new Blob([record])) }, "Download this game's record");
    room.leaving.push(() => URL.revokeObjectURL(file.href));
    panel.replaceChildren(make("div", {},
      make("h2", {}, "What your words did"), make("ul", { className: "cast" }, cast),
      lesson.turns.length > 0 && make("p", {}, make("small", {}, "Each bar is your share of that player's suspicion after you spoke, and the tick is where it stood before. ",
        `An even share is ${percent(1 / game.players.length)}.`)),
      lesson.turns.map((turn, i) => turnLesson(game, turn, i)),
      lesson.turns.length > 0 && make("p", {}, make("small", {}, "The chances of winning are the planner's own forecasts. It picks its statement by them, so they flatter it.")),
      lesson.plans.length > 0 && make("h2", {}, "What the agents considered"), lesson.plans.map((plan) => shortlist(game, plan)),
      make("p", {}, file)));
  });
  return panel;
}

function turnLesson(game, { text, minds, instead }, number) {
  const me = game.seat;
  const rows = minds.map(({ seat, measure, before, after }) => {
    if (!before || !after) return make("div", { className: "mind" }, nameTag(game, seat), make("small", { className: "aside" }, "keeps no beliefs that we can read"));
    const [fill, tick] = [make("i"), make("u")];
    fill.style.width = percent(after[me]);
    tick.style.left = percent(before[me]);
    const moves = after.map((share, other) => ({ other, by: share - before[other] })).filter(({ other }) => other !== me && other !== seat);
    const most = moves.reduce((a, b) => Math.abs(b.by) > Math.abs(a.by) ? b : a);
    const notes = [measure === "vote" && "Its chance of voting for you.",
      Math.abs(most.by) >= 0.05 && `${game.players[most.other]} went from ${percent(before[most.other])} to ${percent(after[most.other])}.`];
    return make("div", { className: "mind" }, nameTag(game, seat), make("span", { className: "meter" }, fill, tick),
      make("span", {}, `${percent(before[me])} → ${percent(after[me])}`), notes.some(Boolean) && make("small", { className: "aside" }, notes.filter(Boolean).join(" ")));
  });
  return make("section", {}, make("h3", {}, `Round ${number + 1}`), make("blockquote", {}, text || "You stayed silent."), rows,
    instead && make("p", { className: "instead" }, make("b", {}, "In your place the planner would have said: "), `“${instead.text}” `,
      `It puts your team's chance at ${percent(instead.chance)} after that, and ${percent(instead.your_chance)} after yours.`));
}

function shortlist(game, { seat, round, text, measure, options }) {
  return fold([nameTag(game, seat), ` round ${round}: ${text}`],
    make("small", {}, `Its best few statements, each with ${measure}.`),
    make("ol", {}, options.map((option) => make("li", {}, make("b", {}, option.score), ` ${option.text}`))));
}
