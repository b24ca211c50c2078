// The playground's mouse, touch, keys and buttons. Each only says what was done, and where.

const NUDGE = 4; // units of the picture for an arrow key; with Shift, five times that
const SLIP = 4; // pixels that a click may move

let addedLabel = 1;
let pointsOnTheirWay = 0; // added by key, and not yet selected

/** @param {Point} place */
function pointNear([x, y], reach = 0) {
  const distances = editing.shown?.picture.places.map((place) => Math.hypot(place[0] - x, place[1] - y)) ?? [];
  const least = Math.min(...distances);
  return least <= (editing.shown?.picture.size ?? 0) / 2 + reach ? distances.indexOf(least) : null;
}

/** The second click of a double-click finds the point that the first one added. @type {(at: Point, label: number) => void} */
function addByClick(at, label) {
  applyEdit(() => (pointNear(at) === null ? { kind: "add", at, label } : { kind: "none" }));
}

const hasSelection = () => editing.selected !== null || pointsOnTheirWay > 0;

/** @type {(kind: string, more?: object) => void} */
function editSelected(kind, more = {}) {
  if (!hasSelection()) return;
  applyEdit(() => {
    const row = editing.selected;
    if (kind === "delete") select(null);
    return row === null ? { kind: "none" } : { kind, row, ...more };
  });
}

/** A drag moves the point under it or else the cloud. A click selects that point, or adds one. */
function listenOnPicture() {
  const picture = $("picture");
  /** @type {{id: number, from: Point, row: number | null, by: Point | null, answered: Point} | null} */
  let drag = null;

  const follow = () => {
    if (!drag?.by) return;
    if (drag.row === null) shiftPoints([drag.by[0] - drag.answered[0], drag.by[1] - drag.answered[1]]);
    else drawMarker([drag.from[0] + drag.by[0], drag.from[1] + drag.by[1]], editing.shown?.picture.size ?? 0);
  };
  picture.onpointerdown = (event) => {
    if (event.button !== 0 || drag) return;
    const from = placeOf(event);
    const row = pointNear(from, (event.pointerType === "mouse" ? 4 : 14) * unitsInAPixel());
    drag = { id: event.pointerId, from, row, by: null, answered: [0, 0] };
    if (event.isTrusted) picture.setPointerCapture(event.pointerId);
  };
  picture.onmousedown = (event) => event.preventDefault(); // with the focus, it would keep the arrow keys
  picture.onpointermove = (event) => {
    const held = drag;
    if (held?.id !== event.pointerId) return;
    const [x, y] = placeOf(event);
    /** @type {Point} */
    const by = [x - held.from[0], y - held.from[1]];
    if (!held.by && Math.hypot(...by) < SLIP * unitsInAPixel()) return;
    held.by = by;
    select(null);
    follow();
    applyEdit({ kind: "move", row: held.row, by }, false, () => {
      held.answered = by;
      follow();
    });
  };
  picture.onpointerup = picture.onpointercancel = (event) => {
    if (drag?.id !== event.pointerId) return;
    const { from, row, by } = drag;
    drag = null;
    if (by) applyEdit({ kind: "move", row, by });
    else if (event.type === "pointercancel") return;
    else if (row !== null || editing.selected !== null) select(row);
    else addByClick(from, event.shiftKey ? -addedLabel : addedLabel);
  };
}

/** @param {1 | -1} way */
function selectNext(way) {
  const count = editing.state.points.length;
  if (count) select(((editing.selected ?? (way > 0 ? -1 : 0)) + way + count) % count);
}

/** Beside the selected point, or else near the middle. The new point is then the selected one. */
function addByKey() {
  const edit = () => {
    const beside = editing.selected === null ? undefined : editing.shown?.picture.places[editing.selected];
    const at = /** @type {Point} */ ([...(beside ?? look.size.map((side) => side / 2))]);
    while (pointNear(at, 10) !== null) at[0] += 10;
    return { kind: "add", at, label: addedLabel };
  };
  pointsOnTheirWay++;
  applyEdit(edit, true, (reply) => select(reply.state.points.length - 1));
  inTurn(async () => void pointsOnTheirWay--);
}

/** What a key does to the points, if anything. @param {KeyboardEvent} event */
function editByKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey) {
    return { z: () => travel(event.shiftKey ? "redone" : "undone"), y: () => travel("redone") }[key];
  }
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
  const by = way?.map((part) => part * NUDGE * (event.shiftKey ? 5 : 1));
  if (by && hasSelection()) return () => editSelected("move", { by });
  if (by && event.target === $("picture")) return () => applyEdit({ kind: "move", by });
  if (key === "ArrowRight" && !hasRun) return () => (editing.wantsToStep = true);
  return {
    "]": () => selectNext(1),
    "[": () => selectNext(-1),
    a: addByKey,
    s: () => editSelected("relabel"),
    Delete: () => editSelected("delete"),
    Backspace: () => editSelected("delete"),
    Escape: editing.selected === null ? undefined : () => select(null),
  }[key];
}

/** @param {KeyboardEvent} event */
function onEditingKey(event) {
  if (event.altKey || /** @type {HTMLElement} */ (event.target).matches("input:not([type]), select")) return;
  const act = editByKey(event);
  if (!act) return;
  event.preventDefault();
  act();
}

/** @type {(select: HTMLElement, options: Record<string, string>, edit: (value: string) => Edit) => void} */
function offer(select, options, edit) {
  for (const [value, text] of Object.entries(options)) add(select, "option", text).setAttribute("value", value);
  select.onchange = () => applyEdit(edit(input(select.id).value), true, () => (input("source").value = ""));
}

function buildEditor() {
  offer($("source"), start.sources, (source) => ({ kind: "load", source }));
  for (const [name, options] of Object.entries(start.switches)) {
    const menu = add(add($("switches"), "label", words(`play.switch.${name}`)), "select");
    menu.id = `switch-${name}`;
    offer(menu, options, (value) => ({ kind: "switch", name, value }));
  }
  /** @param {number} label */
  const chooseLabel = (label) => {
    addedLabel = label;
    $("add-positive").ariaPressed = String(label > 0);
    $("add-negative").ariaPressed = String(label < 0);
  };
  const buttons = {
    "whole-run": showWholeRun,
    undo: () => travel("undone"),
    redo: () => travel("redone"),
    relabel: () => editSelected("relabel"),
    delete: () => editSelected("delete"),
    "add-positive": () => chooseLabel(1),
    "add-negative": () => chooseLabel(-1),
    closer: () => applyEdit({ kind: "zoom", factor: 1.6 }),
    farther: () => applyEdit({ kind: "zoom", factor: 1 / 1.6 }),
    fit: () => applyEdit({ kind: "fit" }),
  };
  for (const [id, act] of Object.entries(buttons)) $(id).onclick = act;
  for (const [action, name] of Object.entries({ table: "points.csv", film: "points.gif", inspector: "points.html" })) {
    $(`save-${action}`).onclick = () => inTurn(async () => void save(action, name));
  }
  Object.assign($("picture"), { tabIndex: 0, role: "application", ariaLabel: words("play.keys") });
  $("headline").ariaLive = "polite";
}

function showWholeRun() {
  setMode("");
  if (editing.shown) drawOverview(editing.shown.picture);
}

/** @type {(action: string, name: string) => Promise<void>} */
async function save(action, name) {
  const button = input(`save-${action}`);
  button.disabled = true;
  await download(action, editing.state, name).catch(complain);
  button.disabled = false;
}

addEventListener("keydown", onEditingKey); // before the inspector's keys
listen();
buildEditor();
listenOnPicture();
new MutationObserver(() => drawExposure(editing.shown?.picture.exposure ?? null)).observe(document.documentElement, {
  attributeFilter: ["data-theme"],
});
$("fault").hidden = $("loop").hidden = $("oscillation").hidden = true;
restore();
applyEdit({ kind: "none" });
