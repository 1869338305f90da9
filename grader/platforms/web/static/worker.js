// Fetches Pyodide, starts the grader in it, and answers the page's requests one at a time.
import { compileGuest, Guest } from "./guest.js";

const HOME = "/grader", MOST_SILENT_SECONDS = 25;
// Pyodide wants a list of the packages that it could fetch. There are none.
const NO_PACKAGES = { info: { abi_version: "2026_0", python: "3.14.2" }, packages: {} };
const TYPES = { mjs: "text/javascript", wasm: "application/wasm" };
let checker, python;

async function download({ name, from, integrity }, onBytes) {
  let trouble;
  for (const address of from) {
    const chunks = [];
    try {
      // The checksum in the address keeps a browser from using its copy of an older site.
      const response = await fetch(address + name + (address === "./" ? `?${encodeURIComponent(integrity)}` : ""), { referrerPolicy: "no-referrer" });
      if (!response.ok) throw new Error(`the answer was ${response.status}`);
      for (let reader = response.body.getReader(), chunk; (chunk = (await reader.read()).value); onBytes(chunk.length)) chunks.push(chunk);
      // Fetching with a checksum shows no progress, so the checksum is tested on the copy.
      const url = URL.createObjectURL(new Blob(chunks, { type: TYPES[name.split(".").pop()] }));
      const checked = await fetch(url, { integrity }).catch(() => Promise.reject(new Error("it is not the file that was expected")));
      return [name, { url, bytes: new Uint8Array(await checked.arrayBuffer()) }];
    } catch (error) {
      trouble ??= new Error(`${new URL(address + name, location)}: ${error.message}`);
    }
  }
  throw trouble;
}

async function start(downloads, stub) {
  const total = downloads.reduce((sum, each) => sum + each.size, 0);
  let done = 0;
  let silence;
  const onBytes = (count) => {
    clearTimeout(silence);
    silence = setTimeout(() => postMessage({ trouble: `nothing has arrived for ${MOST_SILENT_SECONDS} s` }), 1000 * MOST_SILENT_SECONDS);
    postMessage({ progress: Math.min(1, (done += count) / total) });
  };
  onBytes(0);
  const files = Object.fromEntries(await Promise.all(downloads.map((each) => download(each, onBytes))));
  clearTimeout(silence);
  const compiling = compileGuest(files["pyodide.asm.wasm"].bytes);
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(files[name].url)));
  python = await loadPyodide({
    createPyodideModule,
    indexURL: `${files["pyodide.asm.wasm"].url}#/`, // It adds the file's name, which the # makes harmless.
    stdLibURL: files["python_stdlib.zip"].url,
    lockFileContents: NO_PACKAGES,
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
  });
  python.unpackArchive(files["grader.zip"].bytes, "zip", { extractDir: HOME });
  const preparation = python.runPython(`
    import functools, pathlib, sys
    sys.path.insert(0, "${HOME}")
    from grader.languages.python.guest import in_browser
    preparation = functools.partial(in_browser.prepare, pathlib.Path(next(path for path in sys.path if path.endswith(".zip"))).read_bytes())
    id(preparation)`);
  const guest = await Guest.copyOf(python._module, preparation, createPyodideModule, await compiling);
  checker = python.pyimport("grader.platforms.web.checker").Checker(`${HOME}/exercise`, guest);
  checker.check(JSON.stringify(stub)); // The first is several times as slow as the rest.
  for (const file of Object.values(files)) URL.revokeObjectURL(file.url);
  return checker.stuck();
}

const requests = {
  start,
  check: (files) => checker.check(JSON.stringify(files)),
  open: (files, present) => checker.open(python.toPy(files), JSON.stringify(present)),
};

onmessage = async ({ data: [name, ...given] }) => {
  try {
    postMessage({ answer: JSON.parse(await requests[name](...given)) });
  } catch (error) {
    postMessage({ trouble: String(error.message ?? error).trim().split("\n").pop() });
  }
};
