// The link to `multimind play`.

const STOPPED = "the server has stopped, or was started again with a new token. Your game is saved: run `multimind play`, and open the address that it prints";

async function call(path, options) {
  const reply = await fetch(path + location.search, options).catch(() => null);
  if (!reply?.ok) throw new Error(STOPPED);
  return reply.json();
}

const room = new Room(document.getElementById("room"), {
  largestUpload: 200 * 2 ** 20,
  ask: (request, file = "") => call("/", { method: "POST", body: new Blob([JSON.stringify(request), "\n", file]) }),
  get game() { return remembered.get("game"); },
  set game(name) { remembered.set("game", name); },
});
room.open();

const pulse = setInterval(() => call("/alive").catch(() => {
  clearInterval(pulse);
  room.complain(STOPPED);
}), 3000);
