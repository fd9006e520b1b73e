// The microphone, the camera and uploads. Only a host with the full install offers them.

const LONGEST_RECORDING = 60;  // seconds

function senses(room, game, perceived) {
  const sees = game.emotions.length > 0, notes = make("small", { role: "status" }), lens = make("div");

  async function send(file, name) {
    if (file.size > room.link.largestUpload) return room.complain(`${name} is past the limit of ${room.link.largestUpload / 2 ** 20} MB`);
    const { percept } = await room.wait("Reading it. The first time, the models are downloaded", { ask: "perceive", game: game.id, name }, file);
    if (!percept) return;
    notes.textContent = percept.notes.join("; ");
    perceived(percept);
  }

  // The device is let go when the turn ends, whatever else happens.
  let asking = false;  // so that a double click opens it once
  async function device(kind, wanted) {
    if (asking) return [];
    asking = true;
    try {
      const stream = await navigator.mediaDevices.getUserMedia(wanted);
      const release = () => stream.getTracks().forEach((track) => track.stop());
      room.leaving.push(release);
      if (lens.isConnected) return [stream, release];
      release();
      return [];
    } catch (error) {
      room.complain(`the ${kind} cannot be used (${error.message}). Allow it in the browser, or upload a file`);
      return [];
    } finally {
      asking = false;
    }
  }

  let recorder;
  const microphone = button("Microphone", async () => {
    if (recorder) return recorder.stop();
    const [stream, release] = await device("microphone", { audio: true });
    if (!stream) return;
    recorder = new MediaRecorder(stream);
    const limit = setTimeout(() => recorder?.stop(), 1000 * LONGEST_RECORDING);
    recorder.ondataavailable = ({ data }) => {
      clearTimeout(limit);
      release();
      recorder = null;
      microphone.textContent = "Microphone";
      if (microphone.isConnected) send(data, data.type.includes("mp4") ? "recording.m4a" : data.type.includes("ogg") ? "recording.ogg" : "recording.webm");
    };
    recorder.start();
    microphone.textContent = "● Stop recording";
  });

  const camera = button("Camera", async () => {
    if (lens.firstChild) return;
    const [stream, release] = await device("camera", { video: true });
    if (!stream) return;
    const video = make("video", { srcObject: stream, autoplay: true, muted: true, playsInline: true, ariaLabel: "What the camera sees" });
    const close = () => { release(); lens.replaceChildren(); camera.focus(); };
    const snap = button("Take the photo", () => {
      if (!video.videoWidth) return;
      const canvas = make("canvas", { width: video.videoWidth, height: video.videoHeight });
      canvas.getContext("2d").drawImage(video, 0, 0);
      close();
      canvas.toBlob((photo) => send(photo, "photo.jpg"), "image/jpeg");
    });
    lens.replaceChildren(video, make("div", { className: "chips" }, snap, button("Cancel", close, "quiet")));
    snap.focus();
  });

  const files = make("input", { type: "file", hidden: true, accept: sees ? "audio/*,video/*,image/*" : "audio/*" });
  files.onchange = () => {
    const [file] = files.files;
    files.value = "";
    if (file) send(file, file.name);
  };
  const upload = button(sees ? "Upload a recording or photo" : "Upload a recording", () => files.click());
  return make("div", { className: "senses" }, make("div", { className: "chips" }, microphone, sees && camera, upload), files, lens, notes);
}
