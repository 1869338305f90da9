// Makes each function of a WebAssembly module begin by counting down, and trap at zero. Unlike a clock, that stops the
// same code at the same point on every device; and unlike a count of Python's lines, it sees into `sum(range(10**12))`.

// Emscripten leaves the first kilobyte of memory unused.
export const COUNTER_ADDRESS = 512;

const CODE_SECTION = 10, NULLABLE_REFERENCE = 0x63, REFERENCE = 0x64;
const COUNTER = [3, ...leb128(COUNTER_ADDRESS)]; // Its alignment and offset.
const ZERO = [0x41, 0], LOAD = [...ZERO, 0x29, ...COUNTER];
const COUNT_DOWN = Uint8Array.of(
  ...LOAD, 0x50, 0x04, 0x40, 0x00, 0x0b, // if (counter == 0) unreachable
  ...ZERO, ...LOAD, 0x42, 1, 0x7d, 0x37, ...COUNTER, // counter -= 1
);

function leb128(number) {
  return number < 128 ? [number] : [(number % 128) + 128, ...leb128(Math.floor(number / 128))];
}

export function metered(bytes) {
  let at = 8;
  const number = () => {
    let value = 0, scale = 1;
    for (; bytes[at] > 127; scale *= 128) value += (bytes[at++] - 128) * scale;
    return value + bytes[at++] * scale;
  };
  while (bytes[at++] !== CODE_SECTION) {
    const size = number();
    at += size;
  }
  const pieces = [bytes.subarray(0, at)];
  number();
  const functions = number(), code = [leb128(functions)];
  for (let index = 0; index < functions; index++) {
    const size = number(), start = at;
    for (let locals = number(); locals > 0; locals--) {
      number();
      if ([NULLABLE_REFERENCE, REFERENCE].includes(bytes[at++])) number();
    }
    code.push(leb128(size + COUNT_DOWN.length), bytes.subarray(start, at), COUNT_DOWN, bytes.subarray(at, (at = start + size)));
  }
  return joined([...pieces, leb128(total(code)), joined(code), bytes.subarray(at)]);
}

const total = (pieces) => pieces.reduce((sum, piece) => sum + piece.length, 0);

function joined(pieces) {
  const whole = new Uint8Array(total(pieces));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}
