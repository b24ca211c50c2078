// Buttons, keys, the mouse and touch.

const DRAG = 12; // pixels that a finger must move sideways before it scrubs

/** @param {string} name */
function setTheme(name) {
  const root = document.documentElement;
  root.dataset.theme = root.style.colorScheme = name;
  for (const [role, colour] of Object.entries(look.themes[name])) root.style.setProperty(`--${role}`, colour);
  drawTrace();
}

/** @param {number} factor */
function zoom(factor) {
  zoomTrace(factor, player.step);
  moveCursor(player.step);
}

function nextFault() {
  const steps = faultySteps();
  const isFirstPress = $("fault").dataset.pressed === undefined;
  $("fault").dataset.pressed = "";
  go((isFirstPress ? undefined : steps.find((step) => step > player.step)) ?? steps[0] ?? facts.audit?.first);
}

function nextEpoch() {
  if (!arrays.epoch) return;
  const now = at("epoch", player.step);
  go(updatesWhere((step) => at("epoch", step) > now)[0], words("page.no_later_epoch"));
}

function toggleBefore() {
  player.showsBefore = !player.showsBefore;
  $("before").setAttribute("aria-pressed", String(player.showsBefore));
  show(player.step);
}

const lapStart = () => (facts.cycle?.lap ?? 0) + 1;

/** For each control: its keys, and what it does. @type {Record<string, [string[], (event: {shiftKey: boolean}) => void]>} */
const actions = {
  first: [["Home"], () => go(facts.start)],
  last: [["End"], () => go(facts.end)],
  back: [["ArrowLeft"], (event) => move(event.shiftKey ? -10 : -1)],
  forward: [["ArrowRight"], (event) => move(event.shiftKey ? 10 : 1)],
  play: [[" "], () => toggleMode("play", player.step === facts.end ? facts.start : player.step)],
  reverse: [["r"], () => toggleMode("reverse", player.step === facts.start ? facts.end : player.step)],
  "zoom-in": [["+", "="], () => zoom(1 / 4)],
  "zoom-out": [["-"], () => zoom(4)],
  epoch: [["e"], nextEpoch],
  later: [["n"], () => stepAmongChosen(1)],
  earlier: [["p"], () => stepAmongChosen(-1)],
  clear: [["Escape"], () => choose([])],
  oscillation: [["u"], () => choose(facts.oscillation?.rows ?? [], facts.oscillation?.lines)],
  best: [["b"], () => go(at("best", player.step))],
  cycle: [["c"], () => go(lapStart())],
  loop: [["l"], () => toggleMode("loop", lapStart())],
  fault: [["f"], nextFault],
  before: [["o"], toggleBefore],
  theme: [["t"], () => setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark")],
  goto: [["g"], () => { input("goto").focus(); input("goto").select(); }],
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input:not([type]), select")) return;
  if (event.key === " " && target.matches("button, summary")) return; // reached with the Tab key
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const found = Object.entries(actions).find(([id, [keys]]) => keys.includes(key) && !$(id).hidden);
  if (!found || !hasRun || event.defaultPrevented) return;
  event.preventDefault();
  found[1][1](event);
}

/** Enter commits what was typed, and Escape drops it. @type {(id: string, commit: (typed: string) => void) => void} */
function onEnter(id, commit) {
  $(id).onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    const typed = input(id).value;
    event.stopPropagation();
    $(id).blur();
    if (event.key === "Enter") commit(typed);
  };
}

/** A finger that moves up or down is scrolling, so only a tap or a sideways drag moves the run. */
function listenOnTrace() {
  const box = $("trace-box");
  /** @type {PointerEvent | null} */
  let down = null;
  let isScrubbing = false;
  box.onpointerdown = (event) => {
    down = event.button === 0 ? event : null;
    isScrubbing = down !== null && event.pointerType === "mouse";
    if (isScrubbing) go(stepUnder(event));
  };
  box.onpointermove = (event) => {
    if (!down || !event.buttons) return;
    const [across, up] = [Math.abs(event.clientX - down.clientX), Math.abs(event.clientY - down.clientY)];
    isScrubbing ||= across > DRAG && across > 2 * up;
    if (isScrubbing) go(stepUnder(event));
  };
  box.onpointerup = (event) => {
    if (down && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < DRAG) go(stepUnder(event));
    down = null;
  };
  box.onpointercancel = () => (down = null);
  box.onwheel = (event) => {
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1 / 1.5 : 1.5);
  };
}

function listen() {
  if (look.font) document.documentElement.style.setProperty("--font", JSON.stringify(look.font));
  setTheme(look.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
  for (const [id, [, act]] of Object.entries(actions)) if (id !== "goto") $(id).onclick = act;
  onEnter("goto", (typed) => go(wholeNumberIn(typed)));
  onEnter("pick", chooseTyped);
  $("goto").onblur = () => (input("goto").value = String(player.step));
  $("rate").onchange = () => setMode(player.mode);
  $("scrubber").oninput = () => go(input("scrubber").valueAsNumber);
  listenOnTrace();
  // A clicked button gives up the focus, or Space would press it again.
  addEventListener("click", (event) => {
    if (event.detail && event.target instanceof Element) event.target.closest("button")?.blur();
  });
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  addEventListener("resize", drawTrace);
}

/**
 * Makes every part of the page ready to step through this run.
 * @param {Facts} itsFacts
 * @param {Arrays} itsArrays
 */
function openRun(itsFacts, itsArrays) {
  useRun(itsFacts, itsArrays);
  Object.assign(trace, { from: facts.start, to: facts.end, ticks: [] });
  Object.assign(choice, { rows: [], steps: [] });
  player.step = facts.start;
  buildPicture();
  buildUpdate();
  buildRows();
  $("choice").hidden = true;
  $("epoch").hidden = !arrays.epoch;
  $("cycle").hidden = $("loop").hidden = typeof facts.cycle?.lap !== "number";
  $("fault").hidden = typeof facts.audit?.first !== "number" && !faultySteps().length;
  if (facts.audit && facts.audit.outcome !== "faulty") $("fault").firstChild?.replaceWith(`${words("page.button.difference")} `);
  $("oscillation").hidden = !facts.oscillation;
  drawTrace();
  moveCursor(player.step);
}
