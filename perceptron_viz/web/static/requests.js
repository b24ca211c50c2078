// Talking to the server. One edit is under way at a time, and a late answer is never shown.

/**
 * @param {string} action
 * @param {object} request
 */
async function ask(action, request) {
  const response = await fetch(action, { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error(words("play.stopped"));
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {unknown} error */
function complain(error) {
  $("problem").textContent = error instanceof Error ? error.message : String(error);
}

/** @type {{run: () => Promise<void>, isDisposable: boolean}[]} */
const waiting = [];
let isWorking = false;

/**
 * Jobs run in turn. A disposable one, such as a moment of a drag, gives way to whatever follows it.
 * @param {() => Promise<void>} run
 */
async function inTurn(run, isDisposable = false) {
  if (waiting.at(-1)?.isDisposable) waiting.pop();
  waiting.push({ run, isDisposable });
  if (isWorking) return;
  isWorking = true;
  for (let job = waiting.shift(); job; job = waiting.shift()) await job.run().catch(complain);
  isWorking = false;
}

/** @type {(action: string, state: State, name: string) => Promise<void>} */
async function download(action, state, name) {
  const file = await (await ask(action, { state })).blob();
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
