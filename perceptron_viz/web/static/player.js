// The position in the run, and every way to change it.

const player = { step: facts.start, showsBefore: false, picked: null, mode: null, timer: 0, linkTimer: 0 };

function show(step) {
  player.step = step = Math.max(facts.start, Math.min(facts.end, step));
  const [shown, other] = step === facts.start ? [step, null] : player.showsBefore ? [step - 1, step] : [step, step - 1];
  drawPicture(shown, other, player.picked);
  showFacts(step);
  moveCursor(step);
  $("other-line").textContent = player.showsBefore ? "line after" : "line before";
  if (document.activeElement !== $("goto")) $("goto").value = step;
  $("message").textContent = "";
  updateLink();
}

// Browsers ignore an address that changes too often, so a burst of steps writes its last one.
function updateLink() {
  const write = () => {
    try {
      history.replaceState(null, "", `#update=${player.step}`);
    } catch {
      // A notebook's frame has no address.
    }
  };
  if (!player.linkTimer) write();
  clearTimeout(player.linkTimer);
  player.linkTimer = setTimeout(() => {
    player.linkTimer = 0;
    write();
  }, 60);
}

function go(step, otherwise = "There is no such update.") {
  setMode(null);
  if (Number.isInteger(step)) show(step);
  if (step === player.step) return;
  const isInRun = Number.isInteger(step) && step >= 0 && step <= facts.total;
  $("message").textContent = isInRun ? `Update ${whole(step)} is outside this page's window.` : otherwise;
}

const move = (count) => go(Math.max(0, Math.min(facts.total, player.step + count)));

function nextStepWhere(test) {
  for (let step = player.step + 1; step <= facts.end; step++) if (test(step)) return step;
  return null;
}

// "play", "reverse", "loop" or null.
function setMode(mode) {
  clearInterval(player.timer);
  player.mode = mode;
  for (const id of ["play", "reverse", "loop"]) $(id).setAttribute("aria-pressed", id === mode);
  if (!mode) return;
  const rate = Number($("rate").value);
  const pictures = Math.min(rate, 25);
  player.timer = setInterval(() => advance(Math.round(rate / pictures)), 1000 / pictures);
}

function advance(count) {
  if (player.mode === "loop") {
    const { lead_in: entry, period } = facts.cycle;
    show(entry + 1 + ((player.step - entry) % period));
    return;
  }
  show(player.step + (player.mode === "play" ? count : -count));
  if (player.step === (player.mode === "play" ? facts.end : facts.start)) setMode(null);
}

function toggleMode(mode, from) {
  if (player.mode === mode) return setMode(null);
  if (from !== null) go(from);
  if (from === null || player.step === from) setMode(mode);
}

function pick(row) {
  player.picked = row;
  trace.ticks = row === null ? [] : stepsCausedBy(row);
  if (row === null) for (const id of ["picked", "picked-steps"]) $(id).replaceChildren();
  else showPicked(row, trace.ticks, player.step, go);
  $("pick").value = row === null ? "" : list("row_id")[row];
  drawTrace();
  show(player.step);
}

function setTheme(name) {
  const root = document.documentElement;
  const { colours, still } = facts.themes[name];
  root.dataset.theme = root.style.colorScheme = name;
  for (const [role, colour] of Object.entries(colours)) root.style.setProperty(`--${role}`, colour);
  picture.still.setAttribute("href", `data:image/png;base64,${still}`);
  drawTrace();
}

function zoom(factor) {
  zoomTrace(factor, player.step);
  moveCursor(player.step);
}

// For each button: its keys and what it does.
const actions = {
  first: [["Home"], () => go(facts.start)],
  last: [["End"], () => go(facts.end)],
  back: [["ArrowLeft"], (event) => move(event.shiftKey ? -10 : -1)],
  forward: [["ArrowRight"], (event) => move(event.shiftKey ? 10 : 1)],
  play: [[" "], () => toggleMode("play", player.step === facts.end ? facts.start : null)],
  reverse: [["r"], () => toggleMode("reverse", player.step === facts.start ? facts.end : null)],
  "zoom-in": [["+", "="], () => zoom(1 / 4)],
  "zoom-out": [["-"], () => zoom(4)],
  epoch: [["e"], () => go(nextStepWhere((step) => at("epoch", step) > at("epoch", player.step)), "No later epoch has an update here.")],
  "same-row": [["n"], () => {
    const row = player.picked ?? at("row", player.step);
    go(nextStepWhere((step) => at("row", step) === row), "No later update here is on this row.");
  }],
  best: [["b"], () => go(at("best", player.step))],
  cycle: [["c"], () => go(facts.cycle.lead_in + 1)],
  loop: [["l"], () => toggleMode("loop", facts.cycle.lead_in + 1)],
  fault: [["f"], () => go(facts.fault)],
  before: [["o"], () => {
    player.showsBefore = !player.showsBefore;
    $("before").setAttribute("aria-pressed", player.showsBefore);
    show(player.step);
  }],
  theme: [["t"], () => setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark")],
  goto: [["g"], () => { $("goto").focus(); $("goto").select(); }],
};

function onKey(event) {
  const target = event.target;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input[type=number], select")) {
    if (event.key === "Enter" || event.key === "Escape") target.blur();
    return;
  }
  if (event.key === " " && target.matches("button")) return;
  if (event.key === "Escape") return pick(null);
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const found = Object.entries(actions).find(([id, [keys]]) => keys.includes(key) && !$(id).hidden);
  if (!found) return;
  event.preventDefault();
  found[1][1](event);
}

function followLink() {
  const linked = /^#(?:update=)?(\d+)$/.exec(location.hash);
  go(linked ? Number(linked[1]) : Math.min(facts.start + 1, facts.end));
}

function listen() {
  for (const [id, [, act]] of Object.entries(actions)) if (id !== "goto") $(id).onclick = act;
  $("cycle").hidden = $("loop").hidden = !facts.cycle;
  $("fault").hidden = !facts.fault;
  $("goto").onchange = () => go($("goto").valueAsNumber);
  $("pick").onchange = () => {
    const row = list("row_id").indexOf($("pick").valueAsNumber);
    pick(row < 0 ? null : row);
    if (row < 0) $("picked").textContent = `There is no such ${facts.rowWord} in the data.`;
  };
  $("rate").onchange = () => setMode(player.mode);
  $("scrubber").oninput = () => go($("scrubber").valueAsNumber);
  $("picture").onclick = (event) => pick(rowUnder(event, Math.max(facts.start, player.step - player.showsBefore)));
  $("trace-box").onpointerdown = $("trace-box").onpointermove = (event) => {
    if (event.buttons) go(stepUnder(event));
  };
  $("trace-box").onwheel = (event) => {
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1 / 1.5 : 1.5);
  };
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followLink);
  addEventListener("resize", drawTrace);
}

unpack().then(() => {
  buildPicture();
  buildFacts(pick);
  setTheme(facts.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
  listen();
  followLink();
  document.body.dataset.ready = performance.now();
}).catch((error) => {
  $("headline").textContent = `This page could not open its data: ${error.message}`;
});
