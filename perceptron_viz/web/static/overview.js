// The picture of a whole run, and the mark on the point that is being edited.

const overview = add($("picture"), "div");
const exposure = /** @type {HTMLCanvasElement} */ (add(overview, "canvas"));
const [overviewMarks, marker] = [overview, $("picture")].map((parent) => svg(parent, "svg", { viewBox: `0 0 ${look.size.join(" ")}` }));
overview.id = "overview";
marker.id = "marker";

/** @param {Overview} picture */
function drawOverview(picture) {
  document.body.dataset.shows = "run";
  drawExposure(picture.exposure);
  overviewMarks.replaceChildren();
  for (const layer of /** @type {const} */ (["under", "points"])) {
    const group = svg(overviewMarks, "g", { "data-layer": layer });
    for (const mark of picture[layer]) addMark(group, mark);
  }
  $("note").textContent = picture.note;
}

/** @param {Overview["exposure"]} runs */
function drawExposure(runs) {
  const [width, height] = runs?.size ?? [1, 1];
  Object.assign(exposure, { width, height });
  if (!runs) return;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const bands = look.bands[document.documentElement.dataset.theme ?? "light"];
  const colours = new Uint32Array(new Uint8Array(bands.flatMap((rgb) => [...rgb, 255])).buffer);
  let first = 0;
  runs.bands.forEach((band, run) => {
    pixels.fill(colours[band], first, first + runs.lengths[run]);
    first += runs.lengths[run];
  });
  exposure.getContext("2d")?.putImageData(image, 0, 0);
}

/**
 * @param {Point | undefined} place
 * @param {number} size of a point
 */
function drawMarker(place, size) {
  marker.replaceChildren();
  if (!place) return;
  const ring = svg(marker, "circle", { cx: place[0], cy: place[1], r: 0.65 * size + 7, fill: "none", "stroke-width": 3 });
  ring.style.stroke = "var(--accent)";
}

/** The cloud follows the pointer at once, while its run is still being worked out. @param {Point} by */
function shiftPoints(by) {
  overviewMarks.querySelector("[data-layer=points]")?.setAttribute("transform", `translate(${by.join(" ")})`);
}
