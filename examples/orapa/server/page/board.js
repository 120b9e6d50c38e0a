// A board: a grid of buttons for its points and cells, under a drawing of its gems, beams and probes.

import { ARROWS, html, painted, svg } from "./dom.js";
import { cellWords, look, orientationOf, outcomeLook, pieceLook, pieceOf, pieceWords, pointOf, probeLook, rules, turnWords } from "./rules.js";

const [NORTH, EAST, SOUTH, WEST] = [1, 2, 4, 8];
const CORNERS = [[0, 0, NORTH | WEST], [1, 0, NORTH | EAST], [1, 1, SOUTH | EAST], [0, 1, SOUTH | WEST]];

// Every gem is convex, so its corners are where it fills less than half a turn.
export function gemShape(placed) {
  const eighths = new Map();
  for (const { x, y, fills } of orientationOf(placed).parts) {
    for (const [dx, dy, sides] of CORNERS) {
      const point = `${x + dx},${y + dy}`;
      if (sides & fills) eighths.set(point, (eighths.get(point) ?? 0) + ((sides & fills) === sides ? 2 : 1));
    }
  }
  const points = [...eighths].filter(([, filled]) => filled < 4).map(([point]) => point.split(",").map(Number));
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  points.sort((a, b) => Math.atan2(a[1] - y, a[0] - x) - Math.atan2(b[1] - y, b[0] - x));
  const { paint, ink, letters } = pieceLook(pieceOf(placed.piece_id));
  return [svg("polygon", { points: points.join(" "), fill: paint }), svg("text", { x, y, fill: ink }, letters)];
}

const line = (from, to, attributes) => svg("line", { x1: from.x + 0.5, y1: from.y + 0.5, x2: to.x + 0.5, y2: to.y + 0.5, ...attributes });

export class Board {
  #buttons = new Map();
  #pieces = new Map();
  #gems = svg("g");
  #marks = svg("g", { "aria-hidden": true });

  // onAim is told of each point or cell that is pressed.
  constructor(element, onAim) {
    this.element = element;
    element.className = "board";
    for (let y = -1; y <= rules.height; y++) {
      for (let x = -1; x <= rules.width; x++) {
        const point = rules.points.find((p) => p.x === x && p.y === y);
        if (!point && !this.holds({ x, y })) {
          element.append(html("span"));
          continue;
        }
        const target = point ?? { x, y };
        const button = html("button", { class: point ? "point" : "cell", tabindex: point?.name === "A" ? 0 : -1, "data-at": point?.name ?? cellWords(target) });
        button.onclick = () => onAim(target);
        button.onkeydown = (event) => this.#moveFocus(event, target);
        button.onfocus = () => this.#buttons.forEach((_, other) => (other.tabIndex = other === button ? 0 : -1));
        this.#buttons.set(button, target);
        element.append(button);
      }
    }
    element.append(svg("svg", { viewBox: `-1 -1 ${rules.width + 2} ${rules.height + 2}` }, this.#gems, this.#marks));
  }

  holds = ({ x, y }) => x >= 0 && y >= 0 && x < rules.width && y < rules.height;

  // Returns where a pointer is, in cells.
  under(event) {
    const box = this.element.getBoundingClientRect();
    return { x: ((event.clientX - box.x) / box.width) * (rules.width + 2) - 1, y: ((event.clientY - box.y) / box.height) * (rules.height + 2) - 1 };
  }

  focusPiece(id) { this.#pieces.get(id)?.focus({ preventScroll: true }); }

  #moveFocus(event, from) {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    this.#buttons.forEach((to, button) => to.x === from.x + step[0] && to.y === from.y + step[1] && button.focus());
  }

  // turns are those made on this board. paths, where its gems are known, lets their beams be drawn.
  show({ pieces, turns = [], paths, editable = false, selected, faulty = [], aiming = false, aim, against = [] }) {
    this.#showPieces(pieces, editable, selected, faulty);
    const beams = turns.filter((turn) => turn.kind === "Beam");
    this.#buttons.forEach((target, button) => {
      const turn = turnAt(turns, target);
      const name = target.name ? `Point ${target.name}` : `Cell ${cellWords(target)}`;
      button.disabled = !aiming;
      button.ariaLabel = button.title = turn ? `${name}: ${turnWords(turn)}` : name;
      button.classList.toggle("aimed", aim?.x === target.x && aim?.y === target.y);
      if (!target.name) return;
      const mark = turn && outcomeLook(turn.outcome);
      painted(button, mark).replaceChildren(target.name, mark ? html("small", { class: mark.letters.length > 2 ? "long" : "" }, mark.letters) : "");
      button.classList.toggle("fired", Boolean(turn));
      button.classList.toggle("against", against.includes(turn?.entry));
    });

    const singled = (aim && turnAt(beams, aim)) ?? (paths && beams.at(-1));
    this.#marks.replaceChildren(
      ...beams.map((beam) => svg("g", { class: beam === singled ? "" : "faded" }, ...beamLines(beam, paths?.[beam.entry], beam === singled))),
      ...turns.filter((turn) => turn.kind === "Probe").map(probeMark),
    );
  }

  // Each piece keeps its element, so that a drag and the focus last.
  #showPieces(pieces, editable, selected, faulty) {
    for (const [id, element] of this.#pieces) {
      if (!pieces.some((placed) => placed.piece_id === id)) {
        element.remove();
        this.#pieces.delete(id);
      }
    }
    for (const placed of pieces) {
      const id = placed.piece_id;
      if (!this.#pieces.has(id)) this.#pieces.set(id, this.#gems.appendChild(svg("g", { class: "piece", "data-piece": id })));
      const element = this.#pieces.get(id);
      const shape = `${placed.orientation}`;
      if (element.dataset.shape !== shape) element.replaceChildren(...gemShape(placed));
      element.dataset.shape = shape;
      element.setAttribute("transform", `translate(${placed.anchor_x} ${placed.anchor_y})`);
      element.setAttribute("role", editable ? "button" : "img");
      element.setAttribute("aria-label", `${pieceWords(id)} at ${cellWords({ x: placed.anchor_x, y: placed.anchor_y })}, orientation ${placed.orientation + 1}`);
      if (editable) element.setAttribute("tabindex", 0);
      else element.removeAttribute("tabindex");
      element.classList.toggle("selected", editable && id === selected);
      element.classList.toggle("faulty", faulty.includes(id));
    }
  }
}

// Returns the last turn that told of a point or a cell. A beam tells of both its ends.
export function turnAt(turns, { name, x, y }) {
  return turns.findLast((turn) => (name ? turn.entry === name || turn.outcome?.point === name : turn.x === x && turn.y === y));
}

function beamLines(beam, path, singled) {
  if (!path) return singled && beam.outcome.point ? [line(edge(pointOf(beam.entry)), edge(pointOf(beam.outcome.point)), { class: "ray link" })] : [];
  const legs = path.slice(1).map((to, i) => [edge(path[i]), edge(to), look(path[i].color).paint]);
  return [...legs.map(([from, to]) => line(from, to, { class: "ray shade" })), ...legs.map(([from, to, stroke]) => line(from, to, { class: "ray", stroke }))];
}

// Lines stop at the board's edge, so that they leave the points' names readable.
const edge = ({ x, y }) => ({ x: Math.min(Math.max(x, -0.5), rules.width - 0.5), y: Math.min(Math.max(y, -0.5), rules.height - 0.5) });

function probeMark(turn) {
  const { paint, ink, letters } = probeLook(turn.result);
  return svg("g", { class: "probe", transform: `translate(${turn.x + 0.5} ${turn.y + 0.5})` }, svg("circle", { r: 0.22, fill: paint }), svg("text", { fill: ink }, letters));
}
