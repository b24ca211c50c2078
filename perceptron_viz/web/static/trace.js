// The zoomable trace of the whole run.

const trace = { from: 0, to: 0, ticks: /** @type {number[]} */ ([]) };

/** @type {(factor: number, centre: number) => void} */
function zoomTrace(factor, centre) {
  const all = facts.end - facts.start;
  const span = Math.min(all, Math.max(8, Math.round((trace.to - trace.from) * factor)));
  trace.from = Math.max(facts.start, Math.min(facts.end - span, Math.round(centre - span / 2)));
  trace.to = trace.from + span;
  drawTrace();
}

/** @param {number} step */
const traceShare = (step) => (step - trace.from) / Math.max(1, trace.to - trace.from);

/** @param {MouseEvent} event */
function stepUnder(event) {
  const box = $("trace").getBoundingClientRect();
  const share = Math.max(0, Math.min(1, (event.clientX - box.left) / box.width));
  return Math.round(trace.from + share * (trace.to - trace.from));
}

/** @param {number} step */
function moveCursor(step) {
  if (step < trace.from || step > trace.to) zoomTrace(1, step);
  $("cursor").style.left = `${100 * traceShare(step)}%`;
  Object.assign($("scrubber"), { min: trace.from, max: trace.to, value: step });
}

/**
 * The lowest and highest value in each pixel column, so that no spike is lost.
 * @type {(name: string, column: number, pixels: number) => number[][]}
 */
function extremes(name, column, pixels) {
  const points = [];
  const stride = Math.max(1, Math.floor((trace.to - trace.from) / pixels));
  for (let first = trace.from; first <= trace.to; first += stride) {
    let [low, high] = [Infinity, -Infinity];
    for (let step = first; step < first + stride && step <= trace.to; step++) {
      const value = at(name, step, column);
      if (value < low) low = value;
      if (value > high) high = value;
    }
    points.push([first, low, high]);
  }
  return points;
}

function drawTrace() {
  if (!hasRun) return;
  const canvas = /** @type {HTMLCanvasElement} */ ($("trace"));
  const [width, height] = [Math.max(1, canvas.clientWidth), canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const colours = look.themes[document.documentElement.dataset.theme ?? "light"];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";

  const lanes = [
    { label: words("label.norm"), name: "norm", column: 0, colour: colours.accent },
    ...(facts.bias ? [{ label: words("label.bias"), name: "weights", column: facts.features.length, colour: colours.ink }] : []),
    { label: words("column.errors"), name: "errors", column: 0, colour: colours.muted },
  ];
  const laneHeight = (height - 26) / lanes.length;
  const labels = lanes.map(({ label, name, column, colour }, lane) => {
    const points = extremes(name, column, width);
    const low = Math.min(...points.map((point) => point[1]));
    const high = Math.max(...points.map((point) => point[2]));
    /** @param {number} value */
    const y = (value) => (lane + 1) * laneHeight - 2 - ((value - low) / (high - low || 1)) * (laneHeight - 18);
    const written = name === "errors" ? whole : decimal;
    const text = words("page.range", { name: label, low: written(low), high: written(high) });
    pen.strokeStyle = pen.fillStyle = colour;
    pen.fillText(text, 6, lane * laneHeight + 12);
    pen.beginPath();
    for (const [step, least, most] of points) {
      const x = traceShare(step) * width;
      if (least === most) pen.lineTo(x, y(least));
      else {
        // Bars are far quicker to paint than a line that zigzags over itself.
        pen.fillRect(x, y(most), Math.max(1.2, width / points.length), Math.max(1, y(least) - y(most)));
        pen.moveTo(x, y((least + most) / 2));
      }
    }
    pen.stroke();
    return text;
  });
  canvas.setAttribute("aria-label", labels.join("; "));

  [faultySteps(), trace.ticks].forEach((steps, line) => {
    pen.fillStyle = line ? colours.accent : colours.culprit;
    for (const x of new Set(steps.map((step) => Math.round(traceShare(step) * width)))) {
      if (x >= 0 && x <= width) pen.fillRect(x - 1, height - 25 + 6 * line, 2, 5);
    }
  });
  pen.fillStyle = colours.muted;
  pen.fillText(words("page.from_update", { step: trace.from }), 0, height - 2);
  pen.textAlign = "right";
  pen.fillText(whole(trace.to), width, height - 2);
}
