// The words and the arithmetic of one update.

const MOST_LISTED = 12;

function buildUpdate() {
  for (const id of ["details", "weights", "outcomes", "pocket"]) $(id).replaceChildren();
  Object.assign($("window"), { textContent: facts.window, hidden: !facts.window });
  const audit = facts.audit ? [facts.audit.evidence, facts.audit.explanation, facts.audit.reading].filter(Boolean) : [];
  for (const line of [...audit, ...facts.details]) add($("details"), "li", line);

  buildSource();

  const names = {
    weights: [...facts.features.map((feature) => words("label.weight_of", { feature })), ...(facts.bias ? ["b"] : [])],
    outcomes: ["page.score", "column.errors", ...(arrays.test_errors ? ["page.test_errors"] : [])].map((key) => words(key)),
  };
  for (const [id, headings] of Object.entries(names)) {
    for (const heading of headings) {
      const row = add($(id), "tr");
      add(row, "th", heading);
      for (let cell = 0; cell < 5; cell++) add(row, "td").className = cell === 3 ? "expected" : "";
    }
  }
}

/** The updates that break the rule, and the state in which a wrong row was passed over. */
function faultySteps() {
  const steps = arrays.faulty ? updatesWhere((step) => at("faulty", step)) : [];
  return facts.audit?.missed ? [facts.audit.missed.step, ...steps] : steps;
}

/** @param {number[]} rows */
function namedRows(rows) {
  return rows.length ? namedIds(rows.map((row) => list("row_id")[row]), MOST_LISTED) : words("page.none");
}

/**
 * NaN leaves a cell empty.
 * @type {(row: Element, x: number, before: number, after: number, expected?: number) => void}
 */
function fillRow(row, x, before, after, expected = NaN) {
  const change = after - before;
  [x, before, change, expected, after].forEach((value, column) => {
    const sign = value > 0 && (column === 2 || column === 3) ? "+" : "";
    row.children[column + 1].textContent = Number.isNaN(value) ? "" : sign + decimal(value);
  });
  row.children[4].classList.toggle("differs", Math.abs(change - expected) > 1e-3 * Math.abs(expected) + 1e-12);
}

/** @param {number} step */
function showUpdate(step) {
  const isStart = step === facts.start;
  const row = isStart ? -1 : at("row", step);
  const isFaulty = !isStart && Boolean(arrays.faulty && at("faulty", step));
  /** @type {(name: string, column?: number) => number} */
  const before = (name, column) => (isStart ? NaN : at(name, step - 1, column));

  [...$("weights").children].forEach((tableRow, column) => {
    const x = row < 0 ? NaN : column < facts.features.length ? featureOf(row, column) : 1;
    const expected = isFaulty && row >= 0 ? at("expected", step, column) : NaN;
    fillRow(tableRow, x, before("weights", column), at("weights", step, column), expected);
  });
  const [scores, errors, testErrors] = $("outcomes").children;
  fillRow(scores, NaN, row < 0 ? NaN : at("score_before", step), row < 0 ? NaN : at("score_after", step));
  fillRow(errors, NaN, before("errors"), at("errors", step));
  if (testErrors) fillRow(testErrors, NaN, before("test_errors"), at("test_errors", step));
  $("sums").classList.toggle("is-faulty", isFaulty);
  $("change").textContent = words(isFaulty ? "page.logged" : "page.change");
  $("fixed").textContent = namedRows(isStart ? [] : wrongRows(step - 1, step));
  $("broke").textContent = namedRows(isStart ? [] : wrongRows(step, step - 1));

  showHeading(step);
  markSourceLine(isStart || !arrays.line ? 0 : at("line", step));
  $("culprit").textContent = isStart ? startSentence() : updateSentence(step, row);
  $("finding").textContent = finding(step, isFaulty);
  const { cycle } = facts;
  const closesLap = cycle && step > cycle.leadIn && (step - cycle.leadIn) % cycle.period === 0;
  $("lap").textContent = closesLap
    ? words("page.lap", { period: cycle.period })
    : "";
  if (facts.answer === "pocket") {
    $("pocket").textContent = words("page.pocket", { step: at("best", step), errors: at("best_errors", step) });
  }
}

function buildSource() {
  $("code").hidden = !facts.code;
  $("program").replaceChildren();
  facts.code?.lines.forEach((text, index) => {
    add($("program"), "li", text).classList.toggle("suspect", facts.code?.suspects[0] === index + 1);
  });
}

/** The line that made this update, or 0. Only the listing scrolls, never the page. @param {number} line */
function markSourceLine(line) {
  if (!facts.code) return;
  $("code-heading").textContent = line ? words("page.code_line", { file: facts.code.file, line: String(line) }) : facts.code.file;
  $("program").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = $("program").children[line - 1];
  if (!(current instanceof HTMLElement)) return;
  current.ariaCurrent = "true";
  $("program").scrollTop = current.offsetTop - $("program").clientHeight / 2;
}

/** @param {number} step */
function showHeading(step) {
  if (step === facts.start) {
    const [before, none] = facts.countsUpdates
      ? ["page.before_update", "page.no_updates"]
      : ["page.before_step", "page.no_steps"];
    $("step").textContent = words(facts.total ? before : none, { step: step + 1 });
    return;
  }
  let place = words("page.of_total", { total: facts.total });
  if (arrays.epoch) place = words("page.in_epoch", { place, epoch: at("epoch", step) });
  if (arrays.entry && at("entry", step) !== step) place = words("page.at_entry", { place, entry: at("entry", step) });
  $("step").textContent = `${words(facts.countsUpdates ? "film.update" : "film.step", { step })} `;
  add($("step"), "small", place);
}

function startSentence() {
  const wrong = words("page.at_start", { errors: at("errors", facts.start), rows: facts.rows });
  return joined([wrong, facts.total ? words(facts.countsUpdates ? "page.press" : "page.press_for_step") : ""]);
}

/** @type {(step: number, row: number) => string} */
function updateSentence(step, row) {
  if (row < 0) return words("page.no_row");
  const isPositive = list("y")[row] > 0;
  const wasWrong = isWrong(step - 1, row);
  let was = facts.margin ? "within_margin" : "right";
  if (wasWrong) was = at("score_before", step) === 0 ? "zero" : "wrong";
  let now = wasWrong ? "right" : "still_right";
  if (isWrong(step, row)) now = wasWrong ? "still_wrong" : "wrong";
  const own = facts.classes[Number(isPositive)];
  const y = `y = ${isPositive ? "+1" : "−1"}`;
  const label = /^[-+]1$/.test(own) ? y : words("page.label", { name: own, y });
  return joined([words(`page.was.${was}`, { row: rowName(row), label }), words(`page.now.${now}`)]);
}

/** @type {(step: number, isFaulty: boolean) => string} */
function finding(step, isFaulty) {
  const { audit } = facts;
  if (!audit) return "";
  if (audit.missed?.step === step) return joined([audit.evidence, audit.explanation]);
  if (isFaulty) return joined([words(audit.outcome === "faulty" ? "page.breaks" : "page.differs"), audit.explanation]);
  return audit.first === null ? audit.explanation : "";
}
