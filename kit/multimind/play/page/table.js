// The table with its seats and cards, and the rules that go with them.

const PICTURES = {
  werewolf: "M4 3l5 4h6l5-4v10l-5 4-3 4-3-4-5-4zM8 11l2 1M16 11l-2 1M11 17h2",
  minion: "M12 12c-3 0-6 4-6 6s3 2 6 1c3 1 6 1 6-1s-3-6-6-6zM4.5 9v3M9.5 4v4M14.5 4v4M19.5 9v3",
  mason: "M3 5h18v14H3zM3 12h18M12 5v7M8 12v7M16 12v7",
  seer: "M2 12q10-13 20 0-10 13-20 0zM15 12a3 3 0 1 1-6 0 3 3 0 0 1 6 0",
  robber: "M2 9q10-4 20 0 0 7-6 7-2 0-4-3-2 3-4 3-6 0-6-7zM6 11l3 1M18 11l-3 1",
  troublemaker: "M3 8h17l-4-4M21 16H4l4 4",
  drunk: "M6 3h12c0 7-2 10-6 10S6 10 6 3zM12 13v8M8 21h8M7 7h10",
  insomniac: "M14 3a9 9 0 1 0 7 12 8 8 0 0 1-7-12z",
  villager: "M3 12l9-9 9 9M5 10v11h14V10M10 21v-6h4v6",
  tanner: "M8 21v-4a8 8 0 1 1 8 0v4zM9 10v2M15 10v2M12 18v3",
  hunter: "M19 12a7 7 0 1 1-14 0 7 7 0 0 1 14 0M12 2v6M12 16v6M2 12h6M16 12h6",
};
const picture = (role) => draw("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, draw("path", { d: PICTURES[role] }));

// With no role, it lies face down.
function card(role) {
  const face = make("span", { className: `card ${role || "down"}`, role: "img", ariaLabel: role ? titled(role) : "A card, face down" });
  if (role) face.append(picture(role));
  return face;
}

// Each seat's place in per cent, clockwise, with the person at the bottom.
function place(game, seat) {
  const angle = 2 * Math.PI * (seat - game.seat) / game.players.length;
  return [50 - 37 * Math.sin(angle), 50 + 35 * Math.cos(angle)];
}

// `moment` is a step of the night, once the cards are up. `pick` is called with a seat that is tapped.
function table(game, { moment, votes, pick } = {}) {
  const seats = game.players.map((_, seat) => {
    const role = moment ? moment.cards[seat] : seat === game.seat && game.card;
    const claim = game.claims[seat] && `says ${titled(game.claims[seat])}`;
    const note = moment ? titled(role) : claim || (role ? `dealt ${titled(role)}` : "");
    const dead = votes && game.reveal.dead.includes(seat);
    const chair = make("div", { className: "seat", onclick: () => pick?.(seat) },
      card(role), nameTag(game, seat), make("small", {}, note), votes && tokens(game, votes, seat));
    chair.classList.toggle("dead", Boolean(dead));
    chair.classList.toggle("awake", moment?.seat === seat);
    const [left, top] = place(game, seat);
    chair.style.cssText = `left: ${left}%; top: ${top}%; --turn: ${seat}`;
    return chair;
  });
  const centre = Array.from({ length: game.centre }, (_, i) => card(moment?.centre[i]));
  const dark = game.phase === "night" || (moment && !votes);
  return make("div", { className: `table ${dark ? "night" : "day"} ${game.players.length > 6 ? "crowded" : ""} ${votes ? "turning" : ""}` },
    make("div", { className: "felt" }),
    centre.length > 0 && make("div", { className: "centre" }, make("div", {}, centre), make("small", {}, "centre")), seats);
}

// One token for each vote against a seat, in the voter's colour.
function tokens(game, votes, seat) {
  const voters = game.players.map((_, voter) => voter).filter((voter) => votes[voter] === seat);
  const token = (voter) => Object.assign(make("i", {}, [...game.players[voter]][0]), { style: `background: ${SEAT_COLOURS[voter]}` });
  return make("span", { className: "tokens", ariaHidden: true }, voters.map(token));
}

function briefing(game) {
  const power = game.roles.find((role) => role.card === game.card).power;
  return make("div", { className: "briefing" }, card(game.card),
    make("div", {}, make("p", {}, make("b", {}, `${game.dealt}. `), game.learned || power), make("p", {}, game.goal)));
}

function rulebook(game) {
  const teams = { village: "village", werewolf: "Werewolves", tanner: "alone" };
  const entry = (role) => make("li", {}, make("div", {}, card(role.card), make("p", {},
    make("b", {}, titled(role.card), role.count > 1 && ` × ${role.count}`), make("small", {}, ` ${teams[role.team]}`), make("br"), role.power)));
  const sleepers = game.roles.filter((role) => !role.wakes);
  return [
    make("h3", {}, "How to play"), make("ol", {}, game.rules.map((rule) => make("li", {}, rule))),
    make("h3", {}, "The cards, in the order in which they wake"),
    make("ol", { className: "roles" }, game.roles.filter((role) => role.wakes).map(entry)),
    sleepers.length > 0 && [make("h3", {}, "And those who sleep"), make("ul", { className: "roles" }, sleepers.map(entry))],
  ].flat();
}
