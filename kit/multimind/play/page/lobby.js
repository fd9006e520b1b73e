// Before a game: the ways to begin, or a study's consent note.

const LATEST = 6;  // saved games, which are listed unfolded

function lobby(room, { form: usual, saved }) {
  const form = { ...usual, ...room.link.preset?.(usual) };
  const choose = (name, options) => make("select", { name }, options.map(([value, label]) => new Option(label, value, false, value === form[name])));
  const type = (name, placeholder = "") => make("input", { name, value: form[name], placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const emotions = make("input", { type: "checkbox", checked: form.emotions });
  const filled = () => ({ ...Object.fromEntries(new FormData(sheet)), emotions: emotions.checked });
  const deal = (request) => room.go({ ask: "deal", form: filled(), ...request }, "Dealing");
  const kinds = Object.entries(form.kinds).map(([kind, about]) => make("li", {}, make("code", {}, kind), `: ${about}`));

  const opponents = type("opponents"), deck = type("deck", "the usual one");
  const sheet = make("form", { className: "panel", onsubmit: (event) => { event.preventDefault(); deal(); } },
    make("h3", {}, "A game of your own"),
    make("div", { className: "pair" },
      field("Your name", type("name", "optional")),
      field("Your card", choose("card", [["", "Any"], ...Object.entries(form.cards).map(([role, boxed]) => [role, titled(role) + (boxed ? " (boxed rules)" : "")])]))),
    seating(Object.keys(form.kinds), form.usual, opponents, deck),
    fold("Who are these opponents?", make("ul", { className: "kinds" }, kinds)),
    form.seed && make("p", {}, `This deal is fixed by the seed ${form.seed}.`),
    fold("More choices",
      field("Opponents, typed", opponents, "Two to nine, with commas and any options"),
      field("Deck", deck, "Three more cards than players"),
      make("div", { className: "pair" },
        field("Rules", choose("rules", [["paper", "The paper's"], ["official", "The boxed game's"]])),
        field("Rounds of talk", type("rounds")), field("Seed", type("seed", "secret"), "The same seed gives the same deal")),
      make("label", { className: "tick" }, emotions, "Players show a face and a tone")),
    make("button", { className: "main" }, "Deal"));

  const offer = (game) => make("li", {},
    button(`${game.over ? "Review" : "Resume"}: ${game.about}`, () => room.go({ ask: "open", game: game.id }, "Setting the table")),
    make("small", {}, new Date(1000 * game.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })));
  return make("div", { className: "lobby" },
    make("div", { className: "panel welcome" },
      make("div", { className: "hand" }, ["werewolf", "seer", "robber", "troublemaker", "villager"].map(card)),
      heading("One Night Ultimate Werewolf"),
      make("p", {}, "One secret card each, one night, one vote. The village has to find a Werewolf, and the Werewolves have to talk their way out. A game takes five minutes, and afterwards you see what every agent thought."),
      button("Guided first game", () => deal({ guided: true }), "main")),
    sheet,
    saved.length > 0 && make("div", { className: "panel saved" }, make("h3", {}, "Your games"), make("ul", {}, saved.slice(0, LATEST).map(offer)),
      saved.length > LATEST && fold("Older games", make("ul", {}, saved.slice(LATEST).map(offer)))));
}

// The seats and who is in them, by tapping. The typed list is what counts, and this keeps it in step.
function seating(kinds, usual, typed, deck) {
  const box = make("div"), listed = () => typed.value.split(/[,;]/).map((kind) => kind.trim()).filter(Boolean);
  function show(opponents, focus) {
    const resize = (seats) => () => {
      typed.value = Array.from({ length: seats - 1 }, (_, i) => opponents[i] ?? usual[i]).join(", ");
      deck.value = "";  // the usual one fits
      show(listed(), seats);
    };
    const sizes = [3, 4, 5, 6, 7, 8, 9, 10].map((seats) => Object.assign(button(`${seats}`, resize(seats), "size"),
      { ariaLabel: `${seats} seats`, ariaPressed: seats === opponents.length + 1 }));
    const chairs = opponents.map((kind, i) => field(`Opponent ${i + 1}`, make("select", {
      onchange: ({ target }) => { opponents[i] = target.value; typed.value = opponents.join(", "); },
    }, [...new Set([...kinds, kind])].map((each) => new Option(each, each, false, each === kind)))));
    box.replaceChildren(make("div", { className: "chips", role: "group", ariaLabel: "Seats" }, make("b", {}, "Seats"), sizes), make("div", { className: "chairs" }, chairs));
    sizes[focus - 3]?.focus();
  }
  typed.oninput = () => show(listed().slice(0, 9));
  show(listed());
  return box;
}

// Always blank, since the next visitor may be another person.
function consent(room, paragraphs) {
  const [code, again] = [0, 1].map(() => make("input", { autocomplete: "off" }));
  const [returning, agrees] = [0, 1].map(() => make("input", { type: "checkbox" }));
  const onsubmit = (event) => {
    event.preventDefault();
    room.go({ ask: "deal", form: { code: code.value, again: again.value, returning: returning.checked, agrees: agrees.checked } }, "Dealing");
  };
  return make("form", { className: "panel", onsubmit, autocomplete: "off" }, heading("One Night Ultimate Werewolf"),
    paragraphs.map((text) => make("p", {}, text)), field("Your code", code), field("The same code again", again),
    make("label", { className: "tick" }, returning, "I have played on this computer before, with this code"),
    make("label", { className: "tick" }, agrees, "I have read this, and agree to take part"), make("button", { className: "main" }, "Deal"));
}
