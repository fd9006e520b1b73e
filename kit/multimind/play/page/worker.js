// Runs the module's own Python, under Pyodide. It answers one request at a time, in order.

import { startPython } from "./python.js";

const FOLDER = "/games";
let python, answer, stores = true, queue = Promise.resolve();

// Saved games live in the browser's IndexedDB, which all tabs share.
const sync = (reading) => new Promise((done) => stores ? python.FS.syncfs(reading, (error) => done(stores = !error)) : done());

async function start(runtime) {
  python = await startPython(runtime);
  postMessage({ doing: "Waking the agents" });
  python.FS.mkdir(FOLDER);
  stores = "indexedDB" in self;
  if (stores) python.FS.mount(python.FS.filesystems.IDBFS, {}, FOLDER);
  await sync(true);
  answer = python.runPython(`
from multimind.play.host import Host
Host("${FOLDER}").answer`);
  postMessage({ ready: true, stores });
}

async function reply(request) {
  const saves = !request.startsWith('{"ask":"understand"');
  let text;
  if (saves) await sync(true);
  try {
    text = answer(request);
  } catch (error) {
    text = JSON.stringify({ error: `a fault in the program: ${error.message.trim().split("\n").at(-1)}` });
  }
  if (saves) await sync(false);
  postMessage({ reply: text });
}

// Tabs take turns. A site on plain http has no locks, and there only the host's own check holds.
const alone = (job) => navigator.locks ? navigator.locks.request(FOLDER, job) : job();

onmessage = ({ data }) => {
  if (data.start) start(data.start).catch((error) => postMessage({ failed: error.message }));
  else queue = queue.then(() => alone(() => reply(data.request)));
};
