// The link to Python in a web worker, for the static site. RUNTIME lists its files with their
// sizes, or is null if the site was built without them.

const element = document.getElementById("room");
const code = (text) => make("code", {}, text);

function start() {
  const bar = make("progress", { max: RUNTIME.bytes, value: 0, ariaLabel: "Download" }), told = make("p", { role: "status" }, "Fetching Python and the agents…");
  element.replaceChildren(make("div", { className: "launch" }, bar, told));
  const worker = new Worker(`play/worker.js?${RUNTIME.version}`, { type: "module" }), pending = [];
  const fail = (cause) => element.replaceChildren(make("div", { className: "launch" },
    make("p", { role: "alert" }, `The game could not start: ${cause}. It needs a recent browser, and a connection to this site.`), button("Try again", start)));
  worker.onerror = (event) => fail(event.message || "its script did not load");
  worker.onmessage = ({ data }) => {
    if (data.bytes) bar.value += data.bytes;
    if (data.doing) told.textContent = `${data.doing}…`;
    if (data.failed) fail(data.failed);
    if (data.reply) pending.shift()(JSON.parse(data.reply));
    if (data.ready) {
      element.replaceChildren();
      const room = new Room(element, {
        ask: (request) => new Promise((resolve) => { pending.push(resolve); worker.postMessage({ request: JSON.stringify(request) }); }),
        get game() { return remembered.get("game"); },
        set game(name) { remembered.set("game", name); },
        preset,
        address: (deal) => `${location.pathname}?${new URLSearchParams(Object.entries(deal).filter(([, value]) => value))}`,
      });
      room.open().then(() => data.stores || room.complain("this browser stores nothing for the site, so a reload will lose your game"));
    }
  };
  worker.postMessage({ start: RUNTIME });
}

// The deal that this page's address names. An address may seat only the kinds that the form lists.
function preset({ kinds }) {
  const given = Object.fromEntries([...new URLSearchParams(location.search)].filter(([name]) => ["seed", "opponents", "deck", "rules", "rounds"].includes(name)));
  if (given.opponents?.split(",").some((kind) => !Object.hasOwn(kinds, kind.trim()))) delete given.opponents;
  return given;
}

// A new address is a new deal, even if a game was open. That game stays among the saved ones.
if (remembered.get("address") !== location.search) remembered.set("game", null);
remembered.set("address", location.search);

if (location.protocol === "file:") {
  element.replaceChildren(make("div", { className: "launch" }, make("p", {}, "A browser will not run the game from a file. Serve the book with ",
    code("multimind book --serve"), ", and open this page at the address that it prints.",
    !RUNTIME && [" First fetch Python for the browser, with ", code("multimind runtime"), "."])));
} else if (!RUNTIME) {
  element.replaceChildren(make("div", { className: "launch" }, make("p", {}, "This copy of the book was built without Python for the browser. To add it, run ",
    code("multimind runtime"), " and then ", code("multimind book --serve"), ". Or play with no runtime, by ", code("multimind play"), ".")));
} else if (remembered.get("game")) {
  start();
} else {
  element.replaceChildren(make("div", { className: "launch" }, button("Load the game", start),
    make("p", {}, `It is ${Math.round(RUNTIME.bytes / 1e6)} MB, and runs on your own device. Nothing that you type leaves it.`)));
}
