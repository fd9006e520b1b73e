// Starts Pyodide in a worker, with NumPy and the module. The game and the chapters' cells share it.

// Every download passes through here, to move the progress bar.
const plainFetch = self.fetch;
self.fetch = async (...request) => {
  const reply = await plainFetch(...request);
  if (!reply.ok) throw new Error(`${reply.url} gave ${reply.status}`);
  const counter = new TransformStream({ transform(chunk, out) { postMessage({ bytes: chunk.length }); out.enqueue(chunk); } });
  return new Response(reply.body.pipeThrough(counter), reply);
};
self.onunhandledrejection = ({ reason }) => postMessage({ failed: reason.message });

export async function startPython({ modules, archives }) {
  const downloads = archives.map(async (name) => (await fetch(name)).arrayBuffer());
  const { loadPyodide } = await import(`./${modules.pyodide}`);
  const python = await loadPyodide();
  for (const archive of downloads) python.unpackArchive(await archive, "zip", { extractDir: "/book" });
  python.runPython('import sys; sys.path.insert(0, "/book")');
  return python;
}
