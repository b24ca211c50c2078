// The words and the arithmetic of one update.

const MOST_LISTED = 12;

function buildUpdate() {
  if (facts.audit) add($("headline"), "strong", `${facts.audit.headline}. `).className = facts.audit.outcome;
  $("headline").append(facts.verdict);
  Object.assign($("window"), { textContent: facts.window, hidden: !facts.window });
  const audit = facts.audit ? [facts.audit.explanation, facts.audit.reading].filter(Boolean) : [];
  for (const line of [...audit, ...facts.details]) add($("details"), "li", line);

  const names = {
    weights: [...facts.features.map((feature) => `w for ${feature}`), ...(facts.bias ? ["b"] : [])],
    outcomes: ["the row's score", "errors", ...(arrays.test_errors ? ["test errors"] : [])],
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
  if (!rows.length) return "none";
  const ids = rows.slice(0, MOST_LISTED).map((row) => list("row_id")[row]).join(", ");
  const more = rows.length > MOST_LISTED ? ` and ${whole(rows.length - MOST_LISTED)} more` : "";
  return `${facts.rowWord}${rows.length > 1 ? "s" : ""} ${ids}${more}`;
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
  $("change").textContent = isFaulty ? "logged" : "change";
  $("fixed").textContent = namedRows(isStart ? [] : wrongRows(step - 1, step));
  $("broke").textContent = namedRows(isStart ? [] : wrongRows(step, step - 1));

  showHeading(step);
  $("culprit").textContent = isStart ? startSentence() : updateSentence(step, row);
  $("finding").textContent = finding(step, isFaulty);
  const { cycle } = facts;
  const closesLap = cycle && step > cycle.leadIn && (step - cycle.leadIn) % cycle.period === 0;
  $("lap").textContent = closesLap
    ? `The lap has closed: the weights are what they were ${counted(cycle.period, "update")} ago, so it repeats for ever.`
    : "";
  if (facts.answer === "pocket") {
    $("pocket").textContent = `The pocket holds update ${whole(at("best", step))}, with ${counted(at("best_errors", step), "error")}.`;
  }
}

/** @param {number} step */
function showHeading(step) {
  if (step === facts.start) {
    $("step").textContent = facts.total ? `Before update ${whole(step + 1)}` : "No updates";
    return;
  }
  const hasRow = at("row", step) >= 0;
  const epoch = hasRow ? `, epoch ${whole(at("epoch", step))}` : "";
  const entry = arrays.entry && at("entry", step) !== step ? `, log entry ${whole(at("entry", step))}` : "";
  $("step").textContent = `${hasRow ? "Update" : "Step"} ${whole(step)} `;
  add($("step"), "small", `of ${whole(facts.total)}${epoch}${entry}`);
}

function startSentence() {
  const wrong = `${whole(at("errors", facts.start))} of ${counted(facts.rows, "row")} wrong.`;
  return facts.total ? `${wrong} Press → to take the next update.` : wrong;
}

/** @type {(step: number, row: number) => string} */
function updateSentence(step, row) {
  if (row < 0) return "The log moves the weights, but no one row accounts for that.";
  const isPositive = list("y")[row] > 0;
  const wasWrong = isWrong(step - 1, row);
  let was = facts.margin ? "was within the margin" : "was already right";
  if (wasWrong) was = at("score_before", step) === 0 ? "scored 0, which counts as wrong" : "was wrong";
  let now = wasWrong ? "now right" : "still right";
  if (isWrong(step, row)) now = wasWrong ? "still wrong" : "now wrong";
  const name = rowName(row);
  const own = facts.classes[Number(isPositive)];
  const label = `${/^[-+]1$/.test(own) ? "" : `${own}, `}y = ${isPositive ? "+1" : "−1"}`;
  return `${name[0].toUpperCase()}${name.slice(1)}, ${label}, ${was}. It is ${now}.`;
}

/** @type {(step: number, isFaulty: boolean) => string} */
function finding(step, isFaulty) {
  const { audit } = facts;
  if (!audit) return "";
  if (audit.missed?.step === step) return `${audit.missed.text} ${audit.explanation}`;
  const departs = audit.outcome === "variant" ? "differs from the plain rule" : "breaks the rule";
  if (isFaulty) return `This update ${departs}. ${audit.explanation}`;
  return audit.first === null ? audit.explanation : "";
}
