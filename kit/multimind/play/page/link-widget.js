// The link to a notebook's kernel, as an anywidget.

function render({ model, el }) {
  const pending = new Map(), element = make("div");
  const NO_KERNEL = "the kernel is not there. Your game is saved: run this cell again";
  const room = new Room(element, {
    largestUpload: 9 * 2 ** 20,  // Jupyter's server drops a message of over 10 MB
    async ask(request, file) {
      if (model.widget_manager?.kernel === null) throw new Error(NO_KERNEL);
      const from = `${Date.now()} ${Math.random()}`, buffers = file ? [await file.arrayBuffer()] : [];
      return new Promise((resolve, reject) => {
        pending.set(from, resolve);
        try { model.send({ from, request }, undefined, buffers); } catch { reject(new Error(NO_KERNEL)); }
      });
    },
    get game() { return model.get("game"); },
    set game(name) { model.set("game", name); model.save_changes(); },
  });
  model.on("msg:custom", (message) => {
    if ("show" in message) return room.open({ quietly: true });
    pending.get(message.to)?.(message.reply);
    pending.delete(message.to);
  });
  // JupyterLab would take typed letters for its own shortcuts.
  element.dataset.lmSuppressShortcuts = true;
  element.style.colorScheme = document.body.dataset.jpThemeLight === "false" ? "dark" : "light";
  el.append(element);
  room.open({ quietly: true });
  return () => room.leaving.splice(0).forEach((leave) => leave());
}

export default { render };
