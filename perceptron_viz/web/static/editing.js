// The user's state: edits, undo, and the answers that follow each.

const MOST_UNDONE = 200;
const PAUSE_MS = 250; // without an edit, before the whole run and its steps are asked for

/** @type {Start} */
const start = embedded("start");
// Points are kept for this tab, and only for a playground that began with the same data.
const storageKey = `perceptron-viz ${JSON.stringify(start.state)}`;

const editing = {
  state: start.state,
  undone: /** @type {State[]} */ ([]),
  redone: /** @type {State[]} */ ([]),
  shown: /** @type {Reply | null} */ (null),
  selected: /** @type {number | null} */ (null),
  version: 0, // goes up with every edit, so that an answer about an older one can be told
  timer: 0,
  wantsToStep: false, // as soon as the steps arrive
};

function restore() {
  try {
    editing.state = JSON.parse(sessionStorage.getItem(storageKey) ?? "null") ?? start.state;
  } catch {
    // The browser forbids storage.
  }
}

/** @param {State} state */
function keep(state) {
  editing.state = state;
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(state));
  } catch {
    complain(words("play.not_kept"));
  }
}

/** From now until new ones arrive, the steps on the page are those of another run. */
function outdateSteps() {
  editing.version++;
  clearTimeout(editing.timer);
  setMode("");
  say("");
  editing.wantsToStep = false;
  hasRun = false;
  delete document.body.dataset.ready;
  for (const id of ["controls", "timeline", "more"]) $(id).inert = true;
  $("command").textContent = "";
}

/**
 * Shows the state as `edit` would leave it. Until that is `kept`, it is a moment of a drag.
 * @param {Edit | (() => Edit)} edit A function is asked when its turn comes, after the edits before it.
 * @param {(reply: Reply) => void} [then]
 */
function applyEdit(edit, isKept = true, then = () => {}) {
  outdateSteps();
  const { version } = editing;
  inTurn(async () => {
    try {
      const reply = await answerTo(typeof edit === "function" ? edit() : edit, true);
      if (isKept && JSON.stringify(reply.state) !== JSON.stringify(editing.state)) {
        editing.undone = [...editing.undone.slice(1 - MOST_UNDONE), editing.state];
        editing.redone = [];
        keep(reply.state);
      }
      showReply(reply);
      then(reply);
      $("problem").textContent = "";
    } catch (error) {
      if (editing.shown) showReply(editing.shown); // puts back whatever was being dragged
      throw error;
    } finally {
      if (isKept) finishSoon(version);
    }
  }, !isKept);
}

/** @type {(edit: Edit, isHurried: boolean) => Promise<Reply>} */
async function answerTo(edit, isHurried) {
  return (await ask("edit", { state: editing.state, edit, hurried: isHurried })).json();
}

/** @param {number} version */
function finishSoon(version) {
  if (version === editing.version) editing.timer = setTimeout(() => finish(version).catch(complain), PAUSE_MS);
}

/** This is not in turn, so that a long run cannot hold up the next edit. @param {number} version */
async function finish(version) {
  const reply = await answerTo({ kind: "none" }, false);
  if (version !== editing.version) return;
  showReply(reply);
  if (reply.run) {
    /** @type {{run: Run, cause: string, command: string}} */
    const steps = await (await ask("steps", { state: reply.state })).json();
    const unpacked = await unpack(steps.run);
    if (version !== editing.version) return;
    openRun(steps.run.facts, unpacked);
    input("goto").value = "";
    $("cause").textContent = steps.cause;
    $("command").textContent = steps.command;
    for (const id of ["controls", "timeline", "more"]) $(id).inert = false;
    if (editing.wantsToStep) move(1);
  }
  document.body.dataset.ready = String(performance.now());
}

/** Goes back or forward by one edit. @param {"undone" | "redone"} from */
function travel(from) {
  inTurn(async () => {
    const state = editing[from].pop();
    if (!state) return;
    editing[from === "undone" ? "redone" : "undone"].push(editing.state);
    keep(state);
    select(null);
  });
  applyEdit({ kind: "none" });
}

/** @param {Reply} reply */
function showReply(reply) {
  const { run, state, classes } = reply;
  editing.shown = reply;
  drawOverview(reply.picture);
  $("headline").textContent = run?.headline ?? words("play.needs_both");
  $("headline").dataset.verdict = run?.verdict ?? "";
  for (const id of /** @type {const} */ (["reason", "answer", "cut"])) $(id).textContent = run?.[id] ?? "";
  $("cause").textContent = "";
  $("add-positive").textContent = `● ${classes[1]}`;
  $("add-negative").textContent = `▲ ${classes[0]}`;
  for (const [name, value] of Object.entries(state.switches)) input(`switch-${name}`).value = value;
  $("timeline").hidden = $("more").hidden = !run;
  input("undo").disabled = !editing.undone.length;
  input("redo").disabled = !editing.redone.length;
  input("save-film").disabled = input("save-inspector").disabled = !run;
  select(editing.selected);
}

/** @param {number | null} row */
function select(row) {
  const place = row === null ? undefined : editing.shown?.picture.places[row];
  editing.selected = place ? row : null;
  drawMarker(place, editing.shown?.picture.size ?? 0);
  input("relabel").disabled = input("delete").disabled = !place;
}
