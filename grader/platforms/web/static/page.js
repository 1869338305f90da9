"use strict";
// The page's buttons, and its talk with the worker. It knows no rules: every word about the code comes from the grader.
const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("settings").textContent), stub = { [settings.file]: settings.stub };
const AS_A_FILE = "This page was opened as a file, and a browser will not run the grader from one. Use the link that your course gave you; or run “python -m http.server” in this folder, and open http://localhost:8000.";
const NOT_KEPT = "This browser is not keeping what you type. Download it before you leave.";
const NOT_LOADED = "Check your connection, and press Check to try again. If that does not help, use a recent Chrome, Edge, Firefox or Safari, or show this to your instructor. Your code is not lost.";

// One worker, from its start to its end. Requests wait their turn.
class Grader {
  #worker = new Worker("worker.js", { type: "module" });
  #settle; #last;
  hasEnded = false;

  constructor() {
    this.#worker.onmessage = ({ data }) => {
      if ("progress" in data) showLoading(data.progress);
      else if ("answer" in data) this.#settle.resolve(data.answer);
      else this.end(new Error(data.trouble));
    };
    this.#worker.onerror = (event) => this.end(new Error(event.message ?? "its worker did not start"));
    showLoading(0);
    this.started = this.#last = this.#send(["start", settings.downloads, stub]);
    this.started.then(() => showLoading(null), showFailure);
  }

  ask(...request) {
    return (this.#last = this.#last.then(() => this.#send(request)));
  }

  end(why) {
    this.hasEnded = true;
    this.#worker.terminate();
    this.#settle.reject(why);
  }

  #send(request) {
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
  }
}

const STOPPED = new Error("Stopped."), STUCK = new Error("Stuck.");
const editor = new Editor(byId("editor"), `stack-grader ${location.pathname.replace(/index\.html$/, "")} ${settings.name}`, stub, showFiles);
let grader = null, isBusy = false, isRunning = false, checked = null, opening = null;

function showLoading(share) {
  byId("progress").hidden = share === null;
  if (share < 1) byId("progress").value = share;
  else byId("progress").removeAttribute("value");
  const text = share === null ? "Ready." : `${share < 1 ? "Fetching" : "Starting"} Python. You can write meanwhile.`;
  if (byId("state").textContent !== text) byId("state").textContent = text;
}

function showFailure(error) {
  byId("progress").hidden = true;
  byId("state").textContent = "";
  byId("trouble").textContent = location.protocol === "file:" ? AS_A_FILE : `The grader could not run (${error.message}). ${NOT_LOADED}`;
}

function showFiles() {
  const names = Object.keys(editor.files);
  byId("file").replaceChildren(...names.map((name) => new Option(name, name, false, name === editor.shown)));
  byId("file").hidden = names.length < 2;
  byId("earlier").hidden = !editor.earlier.length;
  byId("download").textContent = names.length < 2 ? "Download" : "Download all";
  if (!editor.isKept) byId("trouble").textContent = NOT_KEPT;
  if (!checked) return;
  const isStale = checked !== editor.files;
  for (const id of ["verdict", "headline"]) byId(id).classList.toggle("stale", isStale);
  if (!isBusy && byId("progress").hidden) byId("state").textContent = isStale ? "The code has changed since this check." : "";
}

function showReport({ report, verdict, marks, page }, files) {
  checked = files;
  Object.assign(byId("verdict"), { textContent: verdict, className: report.status });
  byId("headline").textContent = report.findings[0]?.message ?? "";
  byId("notes").textContent = report.notes.join(" ");
  // A new frame, since a new page in the old one would be a step for the Back button.
  byId("report").replaceWith(Object.assign(byId("report").cloneNode(), { srcdoc: page, hidden: false }));
  if (files === editor.files) editor.mark(marks);
  requestAnimationFrame(() => byId("headline").parentElement.scrollIntoView({ block: "nearest" }));
}

function workingGrader() {
  if (location.protocol === "file:") throw new Error(AS_A_FILE);
  return grader && !grader.hasEnded ? grader : (grader = new Grader());
}

async function check() {
  if (isRunning) return grader.end(STOPPED);
  if (isBusy) return;
  isBusy = true;
  byId("trouble").textContent = "";
  let stuck, files, timers = [];
  try {
    byId("check").textContent = "Waiting";
    stuck = await workingGrader().started;
    await opening;
    files = editor.files;
    byId("check").textContent = "Check";
    byId("state").textContent = "Checking.";
    timers = [
      // Not at once, or a double click would stop it.
      setTimeout(() => ((isRunning = true), (byId("check").textContent = "Stop")), 1000),
      setTimeout(() => grader.end(STUCK), 1000 * settings.mostSeconds),
    ];
    showReport(await grader.ask("check", files), files);
    byId("state").textContent = "";
  } catch (error) {
    if (error === STUCK) showReport(stuck, files);
    if (error === STUCK || error === STOPPED) workingGrader();
    else showFailure(error);
  }
  timers.forEach(clearTimeout);
  isBusy = isRunning = false;
  byId("check").textContent = "Check";
  showFiles();
}

async function openFiles(chosen) {
  byId("trouble").textContent = byId("progress").hidden ? "" : "The file will open when Python has started.";
  try {
    const contents = chosen.map(async (file) => [file.name, new Uint8Array(await file.slice(0, settings.mostBytes).arrayBuffer())]);
    const { files, refusal } = await workingGrader().ask("open", Object.fromEntries(await Promise.all(contents)), editor.files);
    byId("trouble").textContent = refusal ?? "";
    if (files) editor.replace(files, stub);
  } catch (error) {
    if (error !== STOPPED && error !== STUCK) showFailure(error);
    byId("trouble").prepend("The file was not opened. ");
  }
}

function download() {
  for (const [name, text] of Object.entries(editor.files)) {
    const href = URL.createObjectURL(new Blob([text], { type: "text/x-python" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

byId("check").onclick = check;
byId("open").onclick = () => byId("chooser").click();
byId("chooser").onchange = ({ target }) => {
  if (target.files.length) opening = openFiles([...target.files]);
  target.value = "";
};
byId("download").onclick = download;
byId("restart").onclick = () => editor.replace(stub);
byId("earlier").onclick = () => editor.bringBack();
byId("file").onchange = ({ target }) => editor.show(target.value);
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!isBusy) check();
}, { capture: true });
// A browser would leave the page to show a dropped file, and the editor would paste a notebook's JSON.
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  opening = openFiles([...event.dataTransfer.files]);
}, { capture: true });
addEventListener("message", ({ source, data }) => {
  if (source === byId("report").contentWindow) byId("report").style.height = `${Math.ceil(data.height)}px`;
});
showFiles();
try {
  workingGrader();
} catch (error) {
  showFailure(error);
}
