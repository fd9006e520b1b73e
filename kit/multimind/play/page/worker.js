// Runs the module's own Python, under Pyodide. It answers one request at a time, in order.

const FOLDER = "/games";
let python, answer, stores = true, queue = Promise.resolve();

// Every download passes through here, to move the progress bar.
const plainFetch = self.fetch;
self.fetch = async (...request) => {
  const reply = await plainFetch(...request);
  if (!reply.ok) throw new Error(`${reply.url} gave ${reply.status}`);
  const counter = new TransformStream({ transform(chunk, out) { postMessage({ bytes: chunk.length }); out.enqueue(chunk); } });
  return new Response(reply.body.pipeThrough(counter), reply);
};
self.onunhandledrejection = ({ reason }) => postMessage({ failed: reason.message });

// Saved games live in the browser's IndexedDB, which all tabs share.
const sync = (reading) => new Promise((done) => stores ? python.FS.syncfs(reading, (error) => done(stores = !error)) : done());

async function start({ pyodide, archives }) {
  const downloads = archives.map(async (name) => (await fetch(name)).arrayBuffer());
  const { loadPyodide } = await import(`./${pyodide}/pyodide.mjs`);
  python = await loadPyodide();
  for (const archive of downloads) python.unpackArchive(await archive, "zip", { extractDir: "/book" });
  postMessage({ doing: "Waking the agents" });
  python.FS.mkdir(FOLDER);
  stores = "indexedDB" in self;
  if (stores) python.FS.mount(python.FS.filesystems.IDBFS, {}, FOLDER);
  await sync(true);
  answer = python.runPython(`
import sys
sys.path.insert(0, "/book")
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
