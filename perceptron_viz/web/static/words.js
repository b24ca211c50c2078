// Sentences from the catalogue, which Python puts into the page, and numbers as they are shown.

const wholeFormat = new Intl.NumberFormat("en-US");
const plurals = new Intl.PluralRules(document.documentElement.lang);

/** @param {number} value */
const whole = (value) => wholeFormat.format(value);

/** Never a rounded whole part. @param {number} value */
function decimal(value) {
  const isLong = Math.abs(value) >= 1e6 && Math.abs(value) < 1e10;
  return String(isLong ? Math.round(value) : Number(value.toPrecision(6)));
}

/** As people type it, such as "29,870". NaN for anything else. @param {string} text */
function wholeNumberIn(text) {
  const typed = text.normalize("NFKC");
  return /^\s*(\d+|\d{1,3}([, ]\d{3})+)\s*$/.test(typed) ? Number(typed.replace(/\D/g, "")) : NaN;
}

/**
 * The top of en.toml lists the ways to write a value.
 * @param {string} key
 * @param {Record<string, string | number>} values
 * @returns {string}
 */
function words(key, values = {}) {
  const entry = catalogue[key];
  const sentence = typeof entry === "string" ? entry : (entry[plurals.select(Number(values.count))] ?? entry.other);
  return sentence.replace(/\{\{|\}\}|\{(\w+)(?::(\w*))?\}/g, (brace, name, how) => {
    if (!name) return brace[0];
    const value = values[name];
    if (typeof value === "number") return `count.${how}` in catalogue ? words(`count.${how}`, { count: value }) : whole(value);
    return how === "first" ? value.charAt(0).toUpperCase() + value.slice(1) : value;
  });
}

/** @param {string[]} sentences */
const joined = (sentences) =>
  sentences.filter(Boolean).reduce((first, second) => (first ? words("then", { first, second }) : second), "");

/** Rows by their numbers in the source. @param {number[]} ids */
function namedIds(ids, most = Infinity) {
  const shown = ids.slice(0, most).join(words("list.comma"));
  const listed = ids.length > most ? words("list.and", { before: shown, last: words("list.more", { count: ids.length - most }) }) : shown;
  return words(`name.${facts.rowWord}`, { count: ids.length, ids: listed });
}

/** @param {number} row */
function rowName(row) {
  const name = namedIds([list("row_id")[row]]);
  return facts.letters[row] ? words("page.lettered", { row: name, letter: facts.letters[row] }) : name;
}
