// Puts the moving marks where they are at one step.

const MOST_RINGS = 2000;

/** For each picture, the function that moves each of its marks. */
const movers = /** @type {Record<string, ReturnType<typeof addMark>>[]} */ ([]);

function buildPicture() {
  const names = /** @type {const} */ (["under", "still", "over"]);
  $("steps").replaceChildren();
  movers.length = 0;
  const layers = names.map(() => svg($("steps"), "svg", { viewBox: `0 0 ${look.size.join(" ")}` }));
  facts.pictures.forEach((picture, index) => {
    const [x, y, width, height] = picture.box;
    movers[index] = {};
    names.forEach((name, layer) => {
      const viewBox = picture.box.join(" ");
      const clipped = svg(layers[layer], "svg", { x, y, width, height, viewBox, "data-picture": index });
      for (const mark of picture[name]) {
        const move = addMark(clipped, mark);
        if (name !== "still") movers[index][mark.name] = move;
      }
    });
  });
}

/** @type {(track: string, step: number, index: number) => Point | null} */
function pointAt(track, step, index) {
  const x = at(track, step, 2 * index);
  return x === facts.hidden ? null : [x / facts.subunits, at(track, step, 2 * index + 1) / facts.subunits];
}

/** @type {(track: string, step: number | null) => (Point | null)[]} */
function trackPoints(track, step) {
  if (step === null || !arrays[track]) return [];
  return Array.from({ length: arrays[track].width / 2 }, (_, index) => pointAt(track, step, index));
}

const isByDistance = () => facts.pictures[0].level !== null;
/** @param {number} row */
const canDraw = (row) => row >= 0 && (!isByDistance() || quoted.has(row));

/** In the distance view a row's height is its score. @type {(index: number, step: number, row: number) => Point | null} */
function rowPoint(index, step, row) {
  const place = canDraw(row) ? pointAt(`${index}.places`, step, row) : null;
  const { level } = facts.pictures[index];
  if (!place || level === null || !at(`${index}.stretch`, step)) return place;
  let score = at("weights", step, facts.features.length);
  for (let column = 0; column < facts.features.length; column++) {
    score += at("weights", step, column) * featureOf(row, column);
  }
  return [place[0], Number((level + at(`${index}.stretch`, step) * score).toFixed(1))];
}

/**
 * @param {number} step the update
 * @param {boolean} showsBefore whether the state before it is the one drawn in full
 * @param {number[]} chosen
 */
function drawPicture(step, showsBefore, chosen) {
  const earlier = step > facts.start ? step - 1 : null;
  const [shown, other] = showsBefore && earlier !== null ? [earlier, step] : [step, earlier];
  const culprit = other === null ? [] : [at("row", step)];
  const missed = facts.audit?.missed?.step === step ? [facts.audit.missed.row] : [];
  const wrong = wrongRows(shown);
  const drawable = wrong.filter(canDraw);
  const ringed = drawable.filter((_, place) => place % Math.ceil(drawable.length / MOST_RINGS) === 0);
  // The rows in a plane are in the still layer, but there a crowd is thinned out.
  const sample = isByDistance() ? [...list("sample"), ...ringed, ...facts.suspects] : [];
  const dotted = [...new Set([...sample, ...culprit, ...chosen, ...missed])].filter(canDraw);

  movers.forEach((move, index) => {
    /** @param {number[]} rows */
    const placed = (rows) => rows.map((row) => rowPoint(index, shown, row));
    for (const name of ["negative side", "positive side", "boundary", "answer"]) {
      move[name](trackPoints(`${index}.${name}`, shown));
    }
    move.other(isByDistance() ? [] : trackPoints(`${index}.boundary`, other));
    const [old, now] = ["old w", "w"].map((name) => trackPoints(`${index}.${name}`, step));
    move.w(shown === step ? now : old);
    move["old w"](shown === step && other !== null ? old : []);
    move.x(other === null ? [] : [old[1], now[1]]);
    move["w name"]?.(shown === step ? trackPoints(`${index}.w name`, step) : []);
    move["class +1"](placed(dotted.filter((row) => list("y")[row] > 0)));
    move["class -1"](placed(dotted.filter((row) => list("y")[row] < 0)));
    move.wrong(placed(ringed));
    move.culprit(placed([...culprit, ...missed]));
    move.chosen(placed(chosen));
  });
  $("note").textContent = joined(pictureNotes(shown, other, ringed.length, dotted.length));
}

/** @type {(shown: number, other: number | null, rings: number, dots: number) => string[]} */
function pictureNotes(shown, other, rings, dots) {
  const errors = at("errors", shown);
  const notes = [];
  if (facts.features.every((_, column) => at("weights", shown, column) === 0)) {
    notes.push(words("page.note.no_line"));
  } else if (facts.pictures.every((_, index) => !pointAt(`${index}.boundary`, shown, 0))) {
    notes.push(words("page.note.out_of_view"));
  }
  if (rings < errors) notes.push(words("page.note.some_rings", { rings, errors }));
  else if (errors) notes.push(words("page.note.rings"));
  if (isByDistance()) {
    notes.push(words("page.note.height"));
    if (dots < facts.rows) notes.push(words("page.note.drawn", { dots, rows: facts.rows }));
    return notes;
  }
  if (other !== null) notes.push(words(other < shown ? "page.note.before" : "page.note.after"));
  if (facts.answer !== "last") notes.push(words(`page.note.${facts.answer}`));
  if (arrays["0.w"] && other !== null) notes.push(words("page.note.arrows"));
  return notes;
}

const unitsInAPixel = () => look.size[0] / $("picture").clientWidth;

/** In the picture's own units. @type {(event: MouseEvent) => Point} */
function placeOf(event) {
  const box = $("picture").getBoundingClientRect();
  return [(event.clientX - box.left) * unitsInAPixel(), (event.clientY - box.top) * unitsInAPixel()];
}

/**
 * @param {MouseEvent} event
 * @param {number} step
 */
function rowUnder(event, step) {
  const [x, y] = placeOf(event);
  const rows = isByDistance() ? [...list("sample"), ...wrongRows(step)] : [...list("y").keys()];
  let [nearest, reach] = [-1, 24 * Math.max(1, unitsInAPixel())];
  for (const index of facts.pictures.keys()) {
    for (const row of rows) {
      const point = rowPoint(index, step, row);
      const distance = point ? Math.hypot(point[0] - x, point[1] - y) : Infinity;
      if (distance < reach) [nearest, reach] = [row, distance];
    }
  }
  return nearest;
}
