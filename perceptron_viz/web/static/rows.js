// Choosing rows, and stepping between just their updates.

const NEAREST = 9;

const choice = { rows: /** @type {number[]} */ ([]), steps: /** @type {number[]} */ ([]) };

function buildRows() {
  for (const id of ["ranking", "suspects", "left-out"]) $(id).replaceChildren();
  $("pick-label").textContent = words(`page.pick.${facts.rowWord}`);
  const { rows, tied } = facts.ranking;
  for (const row of rows) {
    add($("ranking"), "button", words("page.ranked", { row: rowName(row), updates: list("caused")[row] })).onclick = () => choose([row]);
  }
  if (tied) add($("ranking"), "span", words("page.tied", { tied, updates: list("caused")[rows[rows.length - 1]] }));
  if (facts.suspects.length) add($("suspects"), "span", words("page.suspects"));
  for (const row of facts.suspects.slice(0, 50)) add($("suspects"), "button", rowName(row)).onclick = () => choose([row]);
  if (facts.suspects.length > 50) {
    add($("suspects"), "button", words("page.all", { rows: facts.suspects.length })).onclick = () => choose(facts.suspects);
  }
  for (const [why, ids] of Object.entries(facts.leftOut)) {
    add($("left-out"), "li", words("page.left_out", { why, rows: namedIds(ids) }));
  }
}

/**
 * @param {number[]} rows
 * @param {string[]} why
 */
function choose(rows, why = []) {
  const chosen = new Set(rows);
  choice.rows = rows;
  trace.ticks = choice.steps = rows.length ? updatesWhere((step) => chosen.has(at("row", step))) : [];
  const caused = rows.reduce((sum, row) => sum + list("caused")[row], 0);
  const held = choice.steps.length;
  const undrawn = rows.every(canDraw) ? "" : words("page.undrawn");
  const names = rows.length === 1 ? rowName(rows[0]) : namedRows(rows);
  const summary = words(caused === held ? "page.chosen" : "page.chosen_in_part", { rows: names, updates: caused, held });
  $("chosen").textContent = [...why, joined([summary, undrawn])].join("\n");
  $("choice").hidden = !rows.length;
  drawTrace();
  show(player.step);
}

/** By its number in the source. @param {string} typed */
function chooseTyped(typed) {
  const id = wholeNumberIn(typed);
  const row = list("row_id").indexOf(id);
  choose(row < 0 ? [] : [row]);
  if (row >= 0) return;
  const why = Object.keys(facts.leftOut).find((reason) => facts.leftOut[reason].includes(id));
  say(why ? words(`page.was_left_out.${facts.rowWord}`, { why }) : words(`page.no_such.${facts.rowWord}`));
}

/** @param {number} step */
function showNearest(step) {
  const next = choice.steps.findIndex((each) => each >= step);
  const middle = next < 0 ? choice.steps.length : next;
  const first = Math.max(0, Math.min(choice.steps.length - NEAREST, middle - (NEAREST >> 1)));
  $("nearest").replaceChildren();
  for (const each of choice.steps.slice(first, first + NEAREST)) {
    const button = add($("nearest"), "button", whole(each));
    button.setAttribute("aria-pressed", String(each === step));
    button.onclick = () => go(each);
  }
}

/** To the next or the last update on the chosen rows, or else on this update's own. @param {1 | -1} way */
function stepAmongChosen(way) {
  const own = at("row", player.step);
  const steps = choice.rows.length ? choice.steps : updatesWhere((step) => at("row", step) === own);
  const found = way > 0 ? steps.find((step) => step > player.step) : steps.findLast((step) => step < player.step);
  go(found, words(way > 0 ? "page.none_later" : "page.none_earlier", { count: choice.rows.length || 1 }));
}
