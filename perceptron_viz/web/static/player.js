// The position in the run: jumping, playing, and the address that names it.

const ADDRESS_MS = 250; // Safari allows 100 changes in 10 seconds

const player = { step: 0, showsBefore: false, mode: "", timer: 0, addressTimer: 0 };

/** @param {string} text */
function say(text) {
  $("message").textContent = text;
}

/** @param {number} step */
function show(step) {
  document.body.dataset.shows = "step";
  player.step = Math.max(facts.start, Math.min(facts.end, step));
  drawPicture(player.step, player.showsBefore, choice.rows);
  showUpdate(player.step);
  showNearest(player.step);
  moveCursor(player.step);
  if (document.activeElement !== $("goto")) input("goto").value = String(player.step);
  say("");
  player.addressTimer ||= setTimeout(writeAddress, ADDRESS_MS);
}

function writeAddress() {
  player.addressTimer = 0;
  try {
    history.replaceState(null, "", `#update=${player.step}`);
  } catch {
    // A notebook's frame has no address.
  }
}

function followAddress() {
  const typed = location.hash.replace(/^#(update=)?/, "").replace(/%2C|%20/gi, ",");
  if (typed && hasRun) go(wholeNumberIn(typed));
}

/** Stays where it is, and says why, if that step is not on the page. @param {number | null | undefined} step */
function go(step, otherwise = words("page.no_such_update", { total: facts.total })) {
  setMode("");
  if (typeof step !== "number" || !(step >= 0 && step <= facts.total)) say(otherwise);
  else if (step < facts.start || step > facts.end) say(words("page.outside", { step }));
  else show(step);
}

/** @param {number} count */
const move = (count) => go(Math.max(facts.start, Math.min(facts.end, player.step + count)));

/** @param {string} mode "play", "reverse", "loop", or nothing */
function setMode(mode) {
  clearInterval(player.timer);
  player.mode = mode;
  for (const id of ["play", "reverse", "loop"]) $(id).setAttribute("aria-pressed", String(id === mode));
  if (!mode) return;
  const rate = Number(input("rate").value);
  const pictures = Math.min(rate, 25);
  player.timer = setInterval(() => advance(Math.round(rate / pictures)), 1000 / pictures);
}

/** @param {number} count */
function advance(count) {
  if (player.mode === "loop" && facts.cycle) {
    const lap = facts.cycle.lap ?? 0;
    show(lap + 1 + ((player.step - lap) % facts.cycle.period));
    return;
  }
  show(player.step + (player.mode === "play" ? count : -count));
  if (player.step === (player.mode === "play" ? facts.end : facts.start)) setMode("");
}

/** @type {(mode: string, from: number) => void} */
function toggleMode(mode, from) {
  const wasOn = player.mode === mode;
  if (!wasOn) show(from);
  setMode(wasOn ? "" : mode);
}
