// Runs the chapters' cells, by `kernel.py`. The page sends one at a time, and stops one by ending this worker.

import { startPython } from "./python.js";

let starting;

async function start(runtime) {
  const python = await startPython(runtime);
  return python.runPython(`
import json, runpy
import numpy
kernel = runpy.run_path("/book/multimind/book/kernel.py")
lambda cells, write: kernel["run"]([kernel["Cell"](*cell) for cell in json.loads(cells)], write)`);
}

onmessage = async ({ data: { runtime, cells } }) => {
  try {
    const run = await (starting ??= start(runtime));
    postMessage({ running: true });
    postMessage({ ended: true, ran: run(JSON.stringify(cells), (text) => postMessage({ text })) });
  } catch (error) {
    postMessage({ failed: error.message });
  }
};
