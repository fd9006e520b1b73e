// The whole page. A `link` joins it to a host, which has the game: `ask(request, file)` gives the
// host's reply, and `game` is the name of the game on show, which outlasts a reload.

class Room {
  constructor(element, link) {
    this.link = link;
    this.leaving = [];  // what to do when this screen goes
    this.stage = make("div");
    this.waiting = make("p", { className: "waiting", role: "status" });
    this.problem = make("div", { className: "problem", role: "alert" });
    this.root = element.shadowRoot ?? element.attachShadow({ mode: "open" });
    this.root.replaceChildren(make("style", {}, STYLE), make("div", { className: "room" }, this.stage, make("div", { className: "notices" }, this.problem, this.waiting)));
  }

  async open({ quietly = false } = {}) {
    const game = this.link.game, shown = game && await this.go({ ask: "open", game }, "Setting the table", quietly);
    if (shown) return;
    const complaint = [...this.problem.childNodes];
    await this.go({ ask: "lobby" }, "Setting the table", quietly);
    if (game) this.problem.replaceChildren(...complaint);
  }

  async ask(request, file) {
    const reply = await this.link.ask(request, file).catch((error) => ({ error: error.message }));
    if (reply.error) this.complain(reply.error, reply.retry && (request.game ? { ask: "open", game: request.game } : request));
    return reply;
  }

  // One at a time, so a double click is one move.
  async wait(doing, request, file) {
    if (this.busy) return {};
    this.busy = this.stage.ariaBusy = true;
    this.problem.replaceChildren();
    this.waiting.textContent = doing ? `${doing}…` : "";
    const reply = await this.ask(request, file);
    this.waiting.textContent = "";
    this.busy = this.stage.ariaBusy = false;
    return reply;
  }

  move(details, doing) {
    return this.go({ ask: "move", game: this.game.id, step: this.game.step, ...details }, doing);
  }

  complain(text, retry) {
    const again = retry && button("Try again", () => this.go(retry, "Trying again"));
    this.problem.replaceChildren(make("p", {}, `${titled(text)}. `, again, button("Dismiss", () => this.problem.replaceChildren(), "quiet")));
  }

  async go(request, doing, quietly = false) {
    const { game, lobby: entrance, error } = await this.wait(doing, request);
    if (!game && !entrance) return false;
    this.leaving.splice(0).forEach((leave) => leave());
    const heard = game && game.id === this.game?.id ? this.game.talk.length : 0;
    this.game = game;
    this.link.game = game?.id ?? "";
    if (game && (game.reveal || (request.ask === "move" && !error))) drafts(game).set(`draft ${game.id}`, null);
    this.stage.replaceChildren(game ? this.scene(game, heard) : entrance.consent ? consent(this, entrance.consent) : lobby(this, entrance));
    if (!quietly) this.attend(game, heard);
    return true;
  }

  // Bring what is new into view, and never jump to the top in the middle of the talk.
  attend(game, heard) {
    const action = this.stage.querySelector(".action") ?? this.stage;
    action.querySelector("h2").focus({ preventScroll: true });
    if (!heard || game.reveal) this.stage.scrollIntoView({ block: "start" });
    if (!game || game.reveal || (!heard && game.phase !== "night")) return;
    action.scrollIntoView({ block: "nearest" });
    this.stage.querySelector(".talk .new")?.scrollIntoView({ block: "nearest" });
  }

  scene(game, heard) {
    const guide = game.guide && make("p", { className: "guide" }, make("b", {}, "Guide. "), game.guide.text);
    const notices = game.notices.map((text) => make("p", { className: "guide", role: "note" }, text));
    if (game.reveal) {
      return make("div", {}, this.bar(game), make("div", { className: "scene" },
        make("div", { className: "side" }, revealedTable(this, game)),
        make("div", {}, verdict(this, game), notices, guide, !game.study && lesson(this, game), game.talk.length > 0 && fold("The talk, once more", talk(game, Infinity)))));
    }
    const action = game.phase === "day" ? composer(this, game) : chooser(this, game);
    return make("div", {}, this.bar(game), make("div", { className: "scene" },
      make("div", { className: "side" }, table(game, { pick: action.pick }), briefing(game)),
      make("div", {}, talk(game, heard), notices, guide, action)));
  }

  bar(game) {
    const phase = { night: "☾ Night", day: `☀ Day, ${game.round} of ${game.rounds}`, vote: "☀ The vote", over: "☀ The reveal" }[game.phase];
    const close = () => book.close();
    const book = make("dialog", { ariaLabel: "Rules and cards", onclick: (event) => event.target === book && close() },
      make("div", {}, make("div", { className: "top" }, make("h2", {}, "Rules and cards"), button("Close", close)), briefing(game), rulebook(game)));
    return make("div", { className: `bar ${game.phase}` }, make("b", {}, phase), make("span", {}, `· ${titled(game.card)}`),
      button("Rules", () => book.showModal()), button("Leave", () => this.go({ ask: "lobby" })), book);
  }
}

// The statements from number `heard` on are new.
function talk(game, heard) {
  const n = game.players.length;
  const lines = game.talk.map((said, number) => {
    const shown = [said.face && `face ${said.face}`, said.tone && `tone ${said.tone}`].filter(Boolean).join(", ");
    const taken = said.meaning && `Heard as: ${said.meaning.map((part) => part.label).join("; ") || "nothing"}`;
    const line = make("li", { className: number >= heard ? "new" : "" },
      number % n === 0 && make("small", { className: "round" }, `Round ${number / n + 1}`),
      make("div", { className: said.meaning ? "said mine" : "said" }, nameTag(game, said.speaker), shown && make("small", {}, ` ${shown}`),
        make("p", {}, said.text || make("i", {}, "says nothing")), taken && make("small", {}, taken)));
    line.style.cssText = `--turn: ${Math.min(Math.max(number - heard, 0), n)}; --seat: ${SEAT_COLOURS[said.speaker]}`;
    return line;
  });
  for (const { speaker, text } of game.answers) {
    const line = make("li", {}, make("div", { className: "said" }, nameTag(game, speaker), make("small", {}, " aside, before the vote"), make("p", {}, text)));
    line.style.cssText = `--seat: ${SEAT_COLOURS[speaker]}`;
    lines.push(line);
  }
  return lines.length ? make("ol", { className: "talk", ariaLabel: "The talk" }, lines) : "";
}
