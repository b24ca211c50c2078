// Starts the offline page on the one run that it holds.

async function startInspector() {
  /** @type {Run} */
  const run = embedded("start");
  listen();
  openRun(run.facts, await unpack(run));
  if (facts.audit) {
    const finding = words("audit.sentence", { text: facts.audit.headline });
    add($("headline"), "strong", `${finding} `).className = facts.audit.outcome;
  }
  $("headline").append(facts.verdict);
  $("picture").onclick = (event) => {
    const row = rowUnder(event, Math.max(facts.start, player.step - Number(player.showsBefore)));
    choose(row < 0 ? [] : [row]);
  };
  show(facts.start + 1);
  followAddress();
  document.body.dataset.ready = String(performance.now());
}

startInspector().catch((error) => {
  $("headline").textContent = words("page.broken", { cause: error.message });
});
