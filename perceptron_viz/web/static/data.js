// Unpacks the run. Every number was computed in Python; the page only looks them up.

const $ = (id) => document.getElementById(id);
const facts = JSON.parse($("facts").textContent);
const arrays = {};

async function unpack() {
  const text = atob($("arrays").textContent);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());

  const types = { uint8: Uint8Array, int16: Int16Array, int32: Int32Array, float64: Float64Array };
  let offset = 0;
  for (const [name, { type, width, length }] of Object.entries(facts.arrays)) {
    const values = new types[type](width * length);
    const raw = new Uint8Array(values.buffer);
    const size = values.BYTES_PER_ELEMENT;
    for (let byte = 0; byte < size; byte++) {
      for (let i = byte; i < raw.length; i += size) raw[i] = bytes[offset++];
    }
    arrays[name] = { values, width, length };
  }
}

// A table with a single row holds for every step.
function at(name, step, column = 0) {
  const { values, length } = arrays[name];
  return values[column * length + (length === 1 ? 0 : step - facts.start)];
}

const list = (name) => arrays[name].values;
const isWrong = (step, row) => (at("wrong", step, row >> 3) >> (row & 7)) & 1;
const rowName = (row) => `${facts.rowWord} ${list("row_id")[row]}`;

function featuresOf(row) {
  const { values, width, length } = arrays.x;
  const index = list("quoted").indexOf(row);
  return Array.from({ length: width }, (_, column) => values[column * length + index]);
}

function wrongOnlyAt(step, otherStep) {
  const rows = [];
  for (let byte = 0; byte < arrays.wrong.width; byte++) {
    let bits = at("wrong", step, byte) & ~at("wrong", otherStep, byte);
    for (let row = byte * 8; bits; bits >>= 1, row++) if (bits & 1) rows.push(row);
  }
  return rows;
}

function stepsCausedBy(row) {
  const steps = [];
  for (let step = facts.start + 1; step <= facts.end; step++) {
    if (at("row", step) === row) steps.push(step);
  }
  return steps;
}

const wholeFormat = new Intl.NumberFormat("en-US");
const whole = (value) => wholeFormat.format(value);
const decimal = (value, digits = 7) => String(Number(value.toPrecision(digits)));
