// Arranging gems on a board, by pointer or keyboard: one's own, or a guess at the other's.

import { gemShape } from "./board.js";
import { $, ARROWS, enable, html, onPress, say, svg } from "./dom.js";
import { inspect, orientationOf, pieceWords, rules, sizeOf, violationWords } from "./rules.js";

const DRAG_PIXELS = 5;

export class Editor {
  pieces = [];
  violations = [];
  selected;
  #set = [];
  #judged = true;
  #active = false;
  #drag;

  // The listener has redraw(), edited(), which follows the server's judgement of an edit, and tapped(cell).
  constructor(board, listener) {
    this.board = board;
    this.listener = listener;
    onPress("turn", () => this.#reorient("turned"));
    onPress("flip", () => this.#reorient("flipped"));
    onPress("remove", () => this.#remove());
    onPress("clear", () => this.replace([]));
    for (const area of [board.element, $("tray")]) {
      area.addEventListener("pointerdown", (event) => this.#grab(event));
      area.addEventListener("contextmenu", (event) => event.target.closest(".piece[tabindex]") && event.preventDefault());
    }
    addEventListener("pointermove", (event) => this.#pull(event));
    addEventListener("pointerup", (event) => this.#drop(event));
    addEventListener("pointercancel", (event) => this.#drop(event));
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("focusin", (event) => event.target.matches(".piece") && this.#select(event.target.dataset.piece));
  }

  get whole() { return this.pieces.length === this.#set.length; }
  get legal() { return this.whole && this.#judged && this.violations.length === 0; }
  get faulty() { return this.violations.flatMap((violation) => violation.ids); }
  get #chosen() { return this.pieces.find((placed) => placed.piece_id === this.selected); }

  // Starts on a set of pieces, some of which may be placed.
  load(set, pieces) {
    this.#set = set;
    this.selected = undefined;
    $("tray").replaceChildren(...set.map(({ id }) => {
      const placed = { piece_id: id, orientation: 0 };
      const { width, height } = sizeOf(placed);
      const picture = svg("svg", { viewBox: `0 ${height / 2 - 1} ${width} 2`, class: "piece" }, ...gemShape(placed));
      const button = html("button", { "data-piece": id, "aria-label": `Place the ${pieceWords(id)}`, title: pieceWords(id) }, picture);
      button.onclick = () => this.#placeAnywhere(id);
      return button;
    }));
    this.replace(pieces);
  }

  async replace(pieces) {
    this.pieces = pieces;
    this.#judged = false;
    this.listener.redraw();
    if (this.#drag) return;
    const answer = await inspect(pieces).catch(() => null);
    if (pieces !== this.pieces) return;
    this.violations = (answer?.violations ?? []).map((violation) => ({
      words: violationWords(violation, pieces),
      ids: [violation.placement_index, violation.other_index].map((index) => pieces[index]?.piece_id),
    }));
    this.#judged = true;
    this.listener.edited();
    this.listener.redraw();
  }

  show(active) {
    this.#active = active;
    $("editing").hidden = !active;
    for (const button of $("tray").children) button.hidden = this.pieces.some((placed) => placed.piece_id === button.dataset.piece);
    for (const id of ["turn", "flip", "remove"]) enable(id, Boolean(this.#chosen));
    say("editing-hint", this.whole ? "Drag a gem, or select it and use the arrow keys." : `Drag or press a gem to place it. ${this.#set.length - this.pieces.length} to go.`);
    enable("clear", this.pieces.length > 0);
    const words = this.violations.map((violation) => violation.words);
    if (words.join("") !== $("violations").textContent) $("violations").replaceChildren(...words.map((text) => html("li", {}, text)));
  }

  #select(id) {
    this.selected = id;
    this.listener.redraw();
  }

  // Puts the selected piece somewhere, kept on the board.
  #put(changes) {
    const placed = { piece_id: this.selected, orientation: 0, ...this.#chosen, ...changes };
    const { width, height } = sizeOf(placed);
    placed.anchor_x = Math.min(Math.max(placed.anchor_x, 0), rules.width - width);
    placed.anchor_y = Math.min(Math.max(placed.anchor_y, 0), rules.height - height);
    if (JSON.stringify(placed) !== JSON.stringify(this.#chosen)) this.replace([...this.#others(), placed]);
  }

  #others() { return this.pieces.filter((placed) => placed.piece_id !== this.selected); }

  #reorient(way) { this.#put({ orientation: orientationOf(this.#chosen)[way] }); }

  #remove() {
    const id = this.selected;
    this.replace(this.#others());
    $("tray").querySelector(`[data-piece=${id}]`).focus({ preventScroll: true });
  }

  #placeAnywhere(id) {
    if (this.pieces.some((placed) => placed.piece_id === id)) return;
    const cellsOf = (placed) => orientationOf(placed).parts.map((part) => ({ x: part.x + placed.anchor_x, y: part.y + placed.anchor_y }));
    const taken = this.pieces.flatMap(cellsOf);
    const free = (cell) => this.board.holds(cell) && !taken.some(({ x, y }) => Math.abs(x - cell.x) + Math.abs(y - cell.y) <= 1);
    const places = Array.from({ length: rules.width * rules.height }, (_, i) => ({ piece_id: id, orientation: 0, anchor_x: i % rules.width, anchor_y: Math.floor(i / rules.width) }));
    this.selected = id;
    this.#put(places.find((placed) => cellsOf(placed).every(free)) ?? places[0]);
    this.board.focusPiece(id);
  }

  #grab(event) {
    const id = event.target.closest("[data-piece]")?.dataset.piece;
    if (!id || !this.#active) return;
    this.#select(id);
    if (event.button !== 0) {
      if (this.#chosen) this.#reorient("turned");
      return;
    }
    const at = this.board.under(event);
    const { width, height } = sizeOf({ piece_id: id, orientation: 0 });
    const grip = this.#chosen ? { x: at.x - this.#chosen.anchor_x, y: at.y - this.#chosen.anchor_y } : { x: width / 2, y: height / 2 };
    this.#drag = { grip, start: event, moved: false };
  }

  #pull(event) {
    const drag = this.#drag;
    if (!drag) return;
    drag.moved ||= Math.hypot(event.clientX - drag.start.clientX, event.clientY - drag.start.clientY) > DRAG_PIXELS;
    const at = this.board.under(event);
    if (drag.moved && (this.#chosen || this.board.holds(at))) this.#put({ anchor_x: Math.round(at.x - drag.grip.x), anchor_y: Math.round(at.y - drag.grip.y) });
  }

  #drop(event) {
    const drag = this.#drag;
    this.#drag = undefined;
    if (!drag || !this.#chosen) return;
    const at = this.board.under(event);
    const farOff = event.type === "pointerup" && (Math.min(at.x, at.y) < -1 || at.x > rules.width + 1 || at.y > rules.height + 1);
    if (!drag.moved) this.listener.tapped({ x: Math.floor(at.x), y: Math.floor(at.y) });
    this.replace(drag.moved && farOff ? this.#others() : [...this.pieces]);
    this.board.focusPiece(this.selected);
  }

  #press(event) {
    if (!this.#active || !this.#chosen || event.target.matches("input, dialog *") || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = event.target.matches(".piece") && ARROWS[event.key];
    const key = event.key.toLowerCase();
    if (step) this.#put({ anchor_x: this.#chosen.anchor_x + step[0], anchor_y: this.#chosen.anchor_y + step[1] });
    else if (key === "r" || key === "f") this.#reorient(key === "r" ? "turned" : "flipped");
    else if (key === "delete" || key === "backspace") this.#remove();
    else return;
    event.preventDefault();
  }
}
