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
    const cast = lesson.kinds.map(({ name, about }, seat) => seat !== game.seat && make("li", {}, nameTag(game, seat), " ", make("code", {}, name), `: ${about}.`));
    const votes = lesson.votes.map((why, seat) => seat !== game.seat && make("li", {}, nameTag(game, seat),
      make("b", {}, ` voted for ${called(game, game.reveal.votes[seat]) ?? "nobody"}. `), why || "We cannot see why."));
    const file = make("a", { download: `${game.id}.jsonl`, href: URL.createObjectURL(new Blob([record])) }, "Download this game's record");
    room.leaving.push(() => URL.revokeObjectURL(file.href));
    panel.replaceChildren(make("div", {},
      make("h2", {}, "Who they were"), make("ul", { className: "cast" }, cast),
      make("h2", {}, "Why they voted as they did"), make("ul", { className: "cast" }, votes),
      lesson.statements.length > 0 && [make("h2", {}, "What the words did"), make("p", {}, make("small", {},
        "Open a statement to see how it moved each listener. A bar is a share of one player's suspicion, and its tick is where it stood before. ",
        "At a turn marked “theory of mind”, you also see what a planner thought that you and the others believed, and what it weighed saying."))],
      lesson.statements.map((_, number) => statementLesson(game, lesson, number)), make("p", {}, file)));
  });
  return panel;
}

const called = (game, seat) => seat === game.seat ? "you" : game.players[seat];
const MEASURES = { suspicion: "suspicion of", vote: "chance of voting for", leaning: "leaning against" };
const listeners = (game, speaker) => [...new Set([game.seat, ...game.players.keys()])].filter((seat) => seat !== speaker);

// From one belief matrix to another. For each listener: the speaker, the accused, and whoever else moved most.
function bars(game, { speaker, accused }, [from, to], measure, expected) {
  return listeners(game, speaker).filter((seat) => from[seat] && to[seat]).flatMap((seat) => {
    const [before, after] = [from[seat], to[seat]], moved = (other) => Math.abs(after[other] - before[other]);
    const most = [...after.keys()].filter((other) => other !== seat && moved(other) >= 0.05).sort((a, b) => moved(b) - moved(a)).slice(0, 1);
    return [...new Set([speaker, ...accused, ...most])].filter((other) => other !== seat).map((other) => {
      const [fill, tick] = [make("i"), make("u")], points = expected && Math.round(100 * expected(seat, other));
      fill.style.width = percent(after[other]);
      tick.style.left = percent(before[other]);
      const whose = seat === game.seat ? "Your" : `${game.players[seat]}'s`;
      return make("div", { className: seat === game.seat ? "mind yours" : "mind" },
        make("span", { className: "whose" }, `${whose} ${MEASURES[measure(seat)]} ${called(game, other)}`),
        make("span", { className: "meter" }, fill, tick), make("span", {}, `${percent(before[other])} → ${percent(after[other])}`),
        expected && make("small", {}, `expected ${points < 0 ? "−" : "+"}${Math.abs(points)}`));
    });
  });
}

function statementLesson(game, lesson, number) {
  const said = lesson.statements[number], { speaker, text, instead, theory } = said, n = game.players.length;
  const expected = theory && ((seat, other) => theory.options[0].expected[seat][other] - theory.thought[seat][other]);
  const rows = bars(game, said, lesson.beliefs.slice(number), (seat) => lesson.kinds[seat].measure, expected);
  const box = fold([nameTag(game, speaker), ` ${text || "says nothing"} `, theory && make("small", { className: "meant" }, "theory\u00a0of\u00a0mind")],
    ...theory ? theoryOfMind(game, speaker, theory, lesson.beliefs[number]) : [],
    ...rows.length ? rows : [make("small", {}, "No listener keeps beliefs that we can read.")],
    instead && make("p", { className: "instead" }, make("b", {}, "In your place the planner would have said: "), `“${instead.text}” `,
      `By its own forecast, your team's chance is ${percent(instead.chance)} after that, and ${percent(instead.your_chance)} after yours.`));
  box.open = speaker === game.seat || number === lesson.statements.findIndex((each, place) => each.theory && place > game.seat);
  return make("section", {}, number % n === 0 && make("h3", {}, `Round ${number / n + 1}`), box);
}

function theoryOfMind(game, speaker, { thought, measure, about, options }, truth) {
  function suspect(seat, row) {
    const [first, second] = [...row.keys()].filter((other) => other !== seat).sort((a, b) => row[b] - row[a]);
    return row[first] - row[second] < 0.01 ? "no one player" : `${called(game, first)} (${percent(row[first])})`;
  }
  const really = (seat) => seat === game.seat ? `you later voted for ${game.players[game.reveal.votes[seat]] ?? "nobody"}` : truth[seat] ? suspect(seat, truth[seat]) : "not known";
  const head = ["Player", measure === "vote" ? "It thought they would vote for" : "It thought they most suspected", "Their real suspect"];
  const rows = listeners(game, speaker).map((seat) => make("tr", { className: seat === game.seat ? "yours" : "" },
    make("th", { scope: "row" }, nameTag(game, seat)), make("td", {}, suspect(seat, thought[seat])), make("td", {}, really(seat))));
  return [
    make("h4", {}, "What it thought each player believed"), make("table", {}, make("tr", {}, head.map((title) => make("th", { scope: "col" }, title))), rows),
    make("h4", {}, "What it weighed saying"), make("small", {}, `${about} Open one to see what it expected.`),
    ...options.map(({ label, score, accused, expected }, place) => fold([make("strong", {}, score, place === 0 && ", said"), `: ${label}`],
      ...bars(game, { speaker, accused }, [thought, expected], () => measure))),
    make("h4", {}, "What then happened"),
  ];
}
