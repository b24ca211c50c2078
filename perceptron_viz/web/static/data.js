// Unpacks the run. Every number was computed in Python; the page looks them up.

/** @param {string} id */
const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ ($(id));

/** @param {string} id */
const embedded = (id) => JSON.parse($(id).textContent ?? "");

/** @type {Record<string, string | Record<string, string>>} */
const catalogue = embedded("catalogue");
/** @type {Look} */
const look = embedded("look");

// The run that is open. The playground opens another after each edit.
let hasRun = false;
let facts = /** @type {Facts} */ ({});
/** @type {Arrays} */
let arrays = {};
/** For each row that came with its features, where they are. @type {Map<number, number>} */
let quoted = new Map();

/** @param {Run} run */
async function unpack(run) {
  const text = atob(run.numbers);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());

  const types = { uint8: Uint8Array, int16: Int16Array, int32: Int32Array, float64: Float64Array };
  /** @type {Arrays} */
  const unpacked = {};
  let offset = 0;
  for (const [name, { type, width, length }] of Object.entries(run.facts.arrays)) {
    const values = new types[type](width * length);
    const raw = new Uint8Array(values.buffer);
    const size = values.BYTES_PER_ELEMENT;
    for (let byte = 0; byte < size; byte++) {
      for (let i = byte; i < raw.length; i += size) raw[i] = bytes[offset++];
    }
    unpacked[name] = { values, width, length };
  }
  return unpacked;
}

/** @type {(itsFacts: Facts, itsArrays: Arrays) => void} */
function useRun(itsFacts, itsArrays) {
  [facts, arrays, hasRun] = [itsFacts, itsArrays, true];
  quoted = new Map([...list("quoted")].map((row, index) => [row, index]));
}

/**
 * A table with a single row holds for every step.
 * @param {string} name
 * @param {number} step
 */
function at(name, step, column = 0) {
  const { values, length } = arrays[name];
  return values[column * length + (length === 1 ? 0 : step - facts.start)];
}

/** @param {string} name */
const list = (name) => arrays[name].values;

/** @type {(row: number, column: number) => number} */
const featureOf = (row, column) => list("x")[column * arrays.x.length + (quoted.get(row) ?? NaN)];

/** @type {(step: number, row: number) => boolean} */
const isWrong = (step, row) => Boolean((at("wrong", step, row >> 3) >> (row & 7)) & 1);

/**
 * The rows that are wrong at `step`, less any that are wrong at `except`.
 * @param {number} step
 * @param {number} [except]
 */
function wrongRows(step, except) {
  const rows = [];
  for (let byte = 0; byte < arrays.wrong.width; byte++) {
    let bits = at("wrong", step, byte) & ~(except === undefined ? 0 : at("wrong", except, byte));
    for (let row = byte * 8; bits; bits >>= 1, row++) if (bits & 1) rows.push(row);
  }
  return rows;
}

/** @param {(step: number) => unknown} test */
function updatesWhere(test) {
  const steps = [];
  for (let step = facts.start + 1; step <= facts.end; step++) if (test(step)) steps.push(step);
  return steps;
}

/**
 * Names only ever go in as text.
 * @param {Element} parent
 * @param {string} tag
 */
function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}
