// Draws marks as SVG. It knows nothing of perceptrons.

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svg(parent, tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return parent.appendChild(element);
}

/**
 * Adds a mark, and returns the function that moves it. A null point lifts the pen.
 * @param {Element} parent
 * @param {Mark} mark
 * @returns {(points: (Point | null)[]) => void}
 */
function addMark(parent, mark) {
  const element = svg(parent, mark.text === undefined ? "path" : "text", { "data-mark": mark.name });
  for (const [name, value] of Object.entries(mark.style)) element.style.setProperty(name, String(value));
  if (mark.head) element.style.fill = element.style.stroke;

  /** @param {(Point | null)[]} points */
  function move(points) {
    if (mark.text === undefined) {
      element.setAttribute("d", pathOf(mark, points));
      return;
    }
    const [point] = points;
    element.textContent = point ? mark.text : "";
    if (point) element.setAttribute("transform", `translate(${point[0]} ${point[1] + (mark.drop ?? 0)})`);
  }
  move(mark.points);
  return move;
}

/**
 * @param {Mark} mark
 * @param {(Point | null)[]} points
 */
function pathOf(mark, points) {
  if (mark.stamp) return points.map((point) => (point ? `M${point}${mark.stamp}` : "")).join("");
  if (mark.head) return points[0] && points[1] ? arrowPath(points[0], points[1], mark.head) : "";
  return points.map((point, i) => (point ? (points[i - 1] ? "L" : "M") + point : "")).join("");
}

/**
 * @param {Point} tail
 * @param {Point} tip
 * @param {number} head
 */
function arrowPath(tail, tip, head) {
  const length = Math.hypot(tip[0] - tail[0], tip[1] - tail[1]);
  if (length < 4) return "";
  const size = Math.min(head, 0.7 * length) / length;
  const [x, y] = [size * (tip[0] - tail[0]), size * (tip[1] - tail[1])];
  const base = [tip[0] - x, tip[1] - y];
  const point = [tip[0] - 0.2 * x, tip[1] - 0.2 * y];
  const corners = [-0.3, 0.3].map((side) => [base[0] + side * y, base[1] - side * x]);
  return `M${tail}L${base}M${point}L${corners.join("L")}Z`;
}
