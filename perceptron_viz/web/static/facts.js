// The words and numbers beside the picture. Names only ever go in as text.

const MOST_LISTED = 12;

function add(parent, tag, text = "") {
  return Object.assign(parent.appendChild(document.createElement(tag)), { textContent: text });
}

function addTableRow(body, heading) {
  const row = add(body, "tr");
  add(row, "th", heading).title = heading;
  for (let cell = 0; cell < 4; cell++) add(row, "td");
}

function buildFacts(onPick) {
  $("headline").textContent = `${facts.headline}.`;
  $("reason").textContent = facts.reason;
  Object.assign($("window"), { textContent: facts.window, hidden: !facts.window });
  [$("negative-name").textContent, $("positive-name").textContent] = facts.classes;
  $("row-word").textContent = facts.rowWord;
  $("answer-key").hidden = facts.answer === "last";
  $("answer-name").textContent = facts.answer;
  if (!facts.panels[0].marks.boundary) for (const key of document.querySelectorAll(".of-line")) key.hidden = true;
  for (const line of facts.details) add($("details"), "li", line);
  for (const name of ["score", "errors", ...(arrays.test_errors ? ["test errors"] : [])]) addTableRow($("outcomes"), name);
  for (const name of [...facts.features.map((feature) => `w: ${feature}`), ...(facts.bias ? ["b"] : [])]) addTableRow($("weights"), name);
  for (const row of list("ranking")) {
    add($("ranking"), "button", `${rowName(row)}: ${whole(list("caused")[row])}`).onclick = () => onPick(row);
  }
}

function namedRows(rows) {
  if (!rows.length) return "none";
  const ids = rows.slice(0, MOST_LISTED).map((row) => list("row_id")[row]).join(", ");
  const more = rows.length > MOST_LISTED ? ` and ${whole(rows.length - MOST_LISTED)} more` : "";
  return `${facts.rowWord}${rows.length > 1 ? "s" : ""} ${ids}${more}`;
}

function fillTableRow(row, values) {
  const signedChange = (value) => (value > 0 ? "+" : "") + decimal(value);
  values.forEach((value, column) => {
    row.cells[column + 1].textContent = value === null ? "" : (column === 2 ? signedChange : decimal)(value);
  });
}

function showFacts(step) {
  const isStart = step === facts.start;
  const earlier = isStart ? step : step - 1;
  const row = at("row", step);
  const x = isStart ? [] : [...featuresOf(row), 1];
  const changed = (before, after) => (isStart ? [null, null, after] : [before, after - before, after]);

  Array.from($("weights").rows).forEach((tableRow, column) => {
    fillTableRow(tableRow, [x[column] ?? null, ...changed(at("weights", earlier, column), at("weights", step, column))]);
  });
  const [scores, errors, testErrors] = $("outcomes").rows;
  fillTableRow(scores, [null, ...(isStart ? [null, null, null] : changed(at("score_before", step), at("score_after", step)))]);
  fillTableRow(errors, [null, ...changed(at("errors", earlier), at("errors", step))]);
  if (testErrors) fillTableRow(testErrors, [null, ...changed(at("test_errors", earlier), at("test_errors", step))]);
  $("fixed").textContent = namedRows(wrongOnlyAt(earlier, step));
  $("broke").textContent = namedRows(wrongOnlyAt(step, earlier));

  if (isStart) {
    $("step").textContent = facts.total ? `Before update ${whole(step + 1)} of ${whole(facts.total)}` : "No updates";
    $("culprit").textContent = facts.total ? "Press → to take the next update." : "The starting weights were already right.";
    return;
  }
  const isPositive = list("y")[row] > 0;
  const was = isWrong(earlier, row) ? "was wrong" : facts.margin ? "was within the margin" : "was already right";
  const now = isWrong(step, row) ? (isWrong(earlier, row) ? "still wrong" : "now wrong") : "now right";
  $("step").textContent = `Update ${whole(step)} of ${whole(facts.total)}, epoch ${whole(at("epoch", step))}`;
  $("culprit").textContent =
    `${rowName(row)} (${facts.classes[+isPositive]}, y = ${isPositive ? "+1" : "−1"}) ${was}, and is ${now}.`;
}

function showPicked(row, steps, current, onGo) {
  const caused = list("caused")[row];
  const held = caused === steps.length ? "" : `, ${whole(steps.length)} of them on this page`;
  $("picked").textContent = `${rowName(row)} caused ${whole(caused)} update${caused === 1 ? "" : "s"}${held}.` +
    (steps.length ? " They are ticked under the trace. The nearest:" : "");
  const next = steps.findIndex((step) => step >= current);
  const first = Math.max(0, Math.min(steps.length - MOST_LISTED, (next < 0 ? steps.length : next) - 4));
  $("picked-steps").replaceChildren();
  for (const step of steps.slice(first, first + MOST_LISTED)) {
    add($("picked-steps"), "button", whole(step)).onclick = () => onGo(step);
  }
}
