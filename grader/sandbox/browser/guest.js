// A copy of a running Pyodide, for student code. It keeps none of Pyodide's ways into JavaScript: of its imports, a few
// give made-up answers and the rest trap. So it has no page, storage or network, and all of its state is in its memory.
import { COUNTER_ADDRESS, metered } from "./metering.js";

const MESSAGES = 10, METER = 11; // File numbers, as languages/python/guest/in_browser.py knows them.
const BAD_FILE = 8, NO_SUCH_FILE = 44;
const UNMETERED = -1;
// These only compute.
const HARMLESS = /^(_PyEM_TrampolineCall_JS|_(gmtime|timegm|localtime|mktime|tzset)_js|emscripten_get_heap_max)$/;
const encoder = new TextEncoder(), decoder = new TextDecoder();

class Trap extends Error {}

export const compileGuest = (wasm) => WebAssembly.compile(metered(wasm));

export class Guest {
  #exports; #answer; #onMessage; #kept; #grow;
  #pauses = 0;
  #mostBytes = Infinity;

  // `preparation` is a Python function of `host`'s. It is called in the copy, and returns what will answer requests.
  static async copyOf(host, preparation, createModule, module) {
    const guest = new Guest();
    await createModule({
      noInitialRun: true,
      preRun: [],
      API: { config: host.API.config, runtimeEnv: host.API.runtimeEnv, lockFilePromise: new Promise(() => {}) },
      locateFile: (name) => name,
      instantiateWasm: (imports, done) => {
        const confined = guest.#confined(imports.env, WebAssembly.Module.imports(module));
        WebAssembly.instantiate(module, { ...imports, env: confined, wasi_snapshot_preview1: confined }).then((instance) => {
          guest.#exports = instance.exports;
          guest.count = UNMETERED;
          // The constructors would only fill in memory that is about to be copied over.
          done({ exports: { ...instance.exports, __wasm_call_ctors: instance.exports.emscripten_stack_init } }, module);
        });
      },
    });
    const used = host.HEAPU8.subarray(0, host._sbrk(0));
    if (used.length > guest.#bytes.length) guest.#grow(used.length);
    guest.#bytes.set(used);
    guest.count = UNMETERED;
    guest.#answer = guest.#exports.PyObject_CallNoArgs(preparation);
    if (!guest.#answer) throw new Error(`the guest could not be prepared: ${guest.#error()}`);
    return guest;
  }

  get #view() { return new DataView(this.#exports.memory.buffer); }
  get #bytes() { return new Uint8Array(this.#exports.memory.buffer); }
  get count() { return Number(this.#view.getBigInt64(COUNTER_ADDRESS, true)); }
  set count(count) { this.#view.setBigInt64(COUNTER_ADDRESS, BigInt(count), true); }

  // Between calls the stack is empty, and it is a third of the memory.
  save() {
    this.count = UNMETERED;
    const { emscripten_stack_get_end: low, emscripten_stack_get_base: high, sbrk } = this.#exports;
    return [[0, low()], [high(), sbrk(0)]].map(([start, end]) => [start, this.#bytes.slice(start, end)]);
  }

  restore(state, mostBytes) {
    for (const [start, bytes] of state) this.#bytes.set(bytes, start);
    this.#exports.__stack_pointer.value = state[1][0];
    this.#mostBytes = mostBytes;
    this.#pauses = 0;
  }

  call(request, onMessage) {
    const { PyBytes_FromStringAndSize, PyBytes_AsString, PyUnicode_FromEncodedObject, PyObject_CallOneArg, Py_DecRef } = this.#exports;
    this.#onMessage = onMessage;
    try {
      const encoded = encoder.encode(request), bytes = this.#made(PyBytes_FromStringAndSize(0, encoded.length));
      const address = PyBytes_AsString(bytes);
      this.#bytes.set(encoded, address);
      const text = this.#made(PyUnicode_FromEncodedObject(bytes, 0, 0));
      const reply = this.#made(PyObject_CallOneArg(this.#answer, text)), message = this.#text(reply);
      [bytes, text, reply].forEach((object) => Py_DecRef(object));
      return { message, trap: "" };
    } catch (error) {
      // Browsers do not agree on a name for a full call stack.
      const isTooDeep = /call stack|too much recursion/i.test(error.message);
      return { message: "", trap: error instanceof Trap ? error.message : isTooDeep ? "recursion" : this.count ? "crash" : "fuel" };
    }
  }

  #made(object) {
    if (!object) throw new Trap("crash");
    return object;
  }

  #text(object) {
    const start = this.#made(this.#exports.PyUnicode_AsUTF8(object)), bytes = this.#bytes;
    return decoder.decode(bytes.subarray(start, bytes.indexOf(0, start)));
  }

  #error() {
    return this.#text(this.#exports.PyObject_Repr(this.#exports.PyErr_GetRaisedException()));
  }

  #write(file, vectors, _count, written) {
    const view = this.#view, start = view.getUint32(vectors, true), length = view.getUint32(vectors + 4, true);
    const text = decoder.decode(this.#bytes.subarray(start, start + length));
    view.setUint32(written, length, true);
    if (file === MESSAGES && !this.#onMessage(text)) throw new Trap("dismissed");
    if (file === METER && text === "-" && !this.#pauses++) [this.#kept, this.count] = [this.count, UNMETERED];
    if (file === METER && text === "+" && !--this.#pauses) this.count = this.#kept;
    return 0;
  }

  #confined(original, imports) {
    this.#grow = original.emscripten_resize_heap;
    const trap = (why) => () => { throw new Trap(why); };
    const answers = {
      fd_write: (...given) => this.#write(...given),
      emscripten_resize_heap: (bytes) => bytes >>> 0 <= this.#mostBytes && this.#grow(bytes),
      _Py_CheckEmscriptenSignals_Helper: () => 0,
      emscripten_date_now: () => 1.7e12,
      emscripten_get_now: () => 0,
      clock_time_get: (_clock, _precision, result) => (this.#view.setBigInt64(result, 0n, true), 0),
      clock_res_get: (_clock, result) => (this.#view.setBigInt64(result, 1n, true), 0),
      __syscall_getcwd: (start) => (this.#bytes.set(encoder.encode("/\0"), start), 2),
      random_get: (start, length) => (this.#bytes.fill(0, start, start + length), 0),
      __syscall_poll: trap("blocked"),
      exit: trap("exit"),
      proc_exit: trap("exit"),
    };
    const confined = (name) => answers[name] ?? (
      HARMLESS.test(name) ? original[name]
      : name.startsWith("__syscall_") ? () => -NO_SUCH_FILE
      : name.startsWith("fd_") ? () => BAD_FILE
      : trap("crash"));
    return Object.fromEntries(imports.map(({ name }) => [name, confined(name)]));
  }
}
