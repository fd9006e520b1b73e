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
    game.reveal.deal && sameDeal(room, game.reveal.deal),
    button(game.study ? "Finish" : "Play again", () => room.go({ ask: "lobby" }), "main"));
}

function sameDeal(room, deal) {
  const link = room.link.address?.(deal);
  return make("p", {}, `This game's seed is ${deal.seed}. `, link && [make("a", { href: link }, "This link"), " gives anyone the same deal."]);
}

function lesson(room, game) {
  const panel = make("div", { className: "panel lesson" }, make("p", { role: "status" }, "Working out what the words did…"));
  room.ask({ ask: "lesson", game: game.id }).then(({ lesson, record }) => {
    if (!lesson) return panel.remove();
    const cast = lesson.kinds.map(({ name, about }, seat) => seat !== game.seat && make("li", {}, nameTag(game, seat), " ", make("code", {}, name), about && `: ${about}`));
    const file = make("a", { download: `${game.id}.jsonl`, href: URL.createObjectURL(new Blob([record])) }, "Download this game's record");
    room.leaving.push(() => URL.revokeObjectURL(file.href));
    panel.replaceChildren(make("div", {},
      make("h2", {}, "What the words did"), make("ul", { className: "cast" }, cast),
      lesson.statements.length > 0 && make("p", {}, make("small", {}, "Each bar is a share of one player's suspicion after a statement, and the tick is where it stood before. ",
        `An even share is ${percent(1 / game.players.length)}. “Foreseen” is the change that the model of the agent multimind expects, from the public talk alone. `,
        "The chances of winning are the planner's own forecasts. It picks its statement by them, so they flatter it.")),
      lesson.statements.map((_, number) => statementLesson(game, lesson, number)),
      lesson.plans.length > 0 && make("h2", {}, "What the agents considered"), lesson.plans.map((plan) => shortlist(game, plan)),
      make("p", {}, file)));
  });
  return panel;
}

// For each listener: its suspicion of the speaker, and of the other player on whom it moved most.
function statementLesson(game, lesson, number) {
  const { speaker, text, instead } = lesson.statements[number], n = game.players.length;
  const rows = game.players.flatMap((_, seat) => {
    const [before, after] = [lesson.beliefs[number][seat], lesson.beliefs[number + 1][seat]];
    if (seat === speaker || !before || !after) return [];
    const moved = (other) => Math.abs(after[other] - before[other]);
    const most = [...after.keys()].filter((other) => other !== speaker && other !== seat).sort((a, b) => moved(b) - moved(a))[0];
    return (moved(most) >= 0.05 ? [speaker, most] : [speaker]).map((other) => {
      const [fill, tick] = [make("i"), make("u")], points = Math.round(100 * lesson.foreseen[number][seat][other]);
      fill.style.width = percent(after[other]);
      tick.style.left = percent(before[other]);
      const measure = lesson.measures[seat] === "vote" ? "chance of voting for" : "suspicion of";
      return make("div", { className: "mind" }, make("span", { className: "whose" }, `${game.players[seat]}'s ${measure} ${other === game.seat ? "you" : game.players[other]}`),
        make("span", { className: "meter" }, fill, tick), make("span", {}, `${percent(before[other])} → ${percent(after[other])}`),
        make("small", {}, `foreseen ${points < 0 ? "−" : "+"}${Math.abs(points)}`));
    });
  });
  const box = fold([nameTag(game, speaker), ` ${text || "says nothing"}`], ...rows.length ? rows : [make("small", {}, "No listener keeps beliefs that we can read.")],
    instead && make("p", { className: "instead" }, make("b", {}, "In your place the planner would have said: "), `“${instead.text}” `,
      `It puts your team's chance at ${percent(instead.chance)} after that, and ${percent(instead.your_chance)} after yours.`));
  box.open = speaker === game.seat;
  return make("section", {}, number % n === 0 && make("h3", {}, `Round ${number / n + 1}`), box);
}

function shortlist(game, { seat, round, text, measure, options }) {
  return fold([nameTag(game, seat), ` round ${round}: ${text}`],
    make("small", {}, `Its best few statements, each with ${measure}.`),
    make("ol", {}, options.map((option) => make("li", {}, make("b", {}, option.score), ` ${option.text}`))));
}
