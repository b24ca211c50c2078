// Places the marks over the still picture.

const picture = { panels: [], still: null, note: null };

function svg(parent, tag, attributes = {}) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function buildPicture() {
  const root = $("picture");
  const [pageWidth, pageHeight] = facts.size;
  root.setAttribute("viewBox", `0 0 ${pageWidth} ${pageHeight}`);
  const under = svg(root, "g");
  picture.still = svg(root, "image", { width: pageWidth, height: pageHeight });

  picture.panels = facts.panels.map(({ box: [x, bottom, width, height], marks }, index) => {
    const y = pageHeight - bottom - height;
    svg(svg(root, "clipPath", { id: `clip${index}` }), "rect", { x, y, width, height });
    const over = svg(root, "g", { "clip-path": `url(#clip${index})` });
    const looks = {
      ...(marks.boundary && { other: { ...marks.boundary, colour: "muted", width: 1.8, dashed: true } }),
      ...marks,
      picked: { ...marks.culprit, colour: "accent", size: marks.culprit.size + 12, dashed: true },
    };
    const paths = {};
    for (const [name, look] of Object.entries(looks)) {
      const paint = `var(--${look.colour})`;
      paths[name] = svg(look.kind === "tint" ? under : over, "path", {
        "data-mark": `${index}.${name}`,
        style: look.width ? `fill:none;stroke:${paint};stroke-width:${look.width}` : `fill:${paint}`,
        "stroke-dasharray": look.dashed ? "6 4" : "none",
      });
    }
    picture.note?.remove();
    picture.note = svg(root, "text", { id: "note", x: x + width / 2, y: y + 25 });
    return { index, looks, paths };
  });
}

function pointAt(track, step, index) {
  const x = at(track, step, 2 * index);
  return x === facts.hidden ? null : [x / facts.subunits, at(track, step, 2 * index + 1) / facts.subunits];
}

function outline(track, step) {
  const points = Array.from({ length: arrays[track].width / 2 }, (_, i) => pointAt(track, step, i));
  return points.map((point, i) => (point ? (points[i - 1] ? "L" : "M") + point : "")).join("");
}

function dots(points, { size, marker }) {
  const r = size / 2;
  const shape = marker === "^"
    ? `m0,${-r}l${r},${size}h${-size}z`
    : `m${-r},0a${r},${r} 0 1 0 ${size},0a${r},${r} 0 1 0 ${-size},0`;
  return points.filter(Boolean).map((point) => `M${point}${shape}`).join("");
}

function rowPoint(panel, step, row) {
  const located = list("located");
  const index = located[row] === row ? row : located.indexOf(row);
  return index < 0 ? null : pointAt(`${panel.index}.rows`, step, index);
}

// `shown` is the state in full; `other` is the one on the far side of the update, or null.
function drawPicture(shown, other, pickedRow) {
  for (const panel of picture.panels) {
    const track = (name) => `${panel.index}.${name}`;
    const marked = (test) => Array.from(list("marked")).filter(test).map((row) => rowPoint(panel, shown, row));
    const culprit = track(other > shown ? "next_culprit" : "last_culprit");
    const placers = {
      other: () => (other === null ? "" : outline(track("boundary"), other)),
      class0: (look) => dots(marked((row) => list("y")[row] < 0), look),
      class1: (look) => dots(marked((row) => list("y")[row] > 0), look),
      errors: (look) => dots(marked((row) => isWrong(shown, row)), look),
      culprit: (look) => (other === null ? "" : dots([pointAt(culprit, shown, 0)], look)),
      picked: (look) => (pickedRow === null ? "" : dots([rowPoint(panel, shown, pickedRow)], look)),
    };
    for (const [name, path] of Object.entries(panel.paths)) {
      if (placers[name]) path.setAttribute("d", placers[name](panel.looks[name]));
      else if (arrays[track(name)]) path.setAttribute("d", outline(track(name), shown));
    }
  }
  picture.note.textContent = facts.notes[at("note", shown)];
}

function rowUnder(event, step) {
  const click = new DOMPoint(event.clientX, event.clientY).matrixTransform($("picture").getScreenCTM().inverse());
  let nearest = null;
  let reach = 30;
  for (const panel of picture.panels) {
    list("located").forEach((row, index) => {
      const [x, y] = pointAt(`${panel.index}.rows`, step, index);
      const distance = Math.hypot(x - click.x, y - click.y);
      if (distance < reach) [nearest, reach] = [row, distance];
    });
  }
  return nearest;
}
