// The rules as the server describes them, and the words and marks for them.

export const rules = await (await fetch("rules")).json();

export const pieceOf = (id) => rules.pieces.find((piece) => piece.id === id);
export const pointOf = (name) => rules.points.find((point) => point.name === name);
export const orientationOf = (placed) => pieceOf(placed.piece_id).orientations[placed.orientation];
export const inPlay = (options) => rules.pieces.filter((piece) => options[piece.id] !== false);

export function sizeOf(placed) {
  const { parts } = orientationOf(placed);
  return { width: Math.max(...parts.map((part) => part.x)) + 1, height: Math.max(...parts.map((part) => part.y)) + 1 };
}

// Resolves to {violations, paths}.
export async function inspect(pieces) {
  return (await fetch("inspect", { method: "POST", body: JSON.stringify(pieces) })).json();
}

// Every colour has letters as well, so that none is told by its hue alone.
export function look(color) {
  const { paint, mix } = rules.colors[color];
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(paint.slice(at, at + 2), 16));
  return { paint, ink: 2 * r + 5 * g + b > 900 ? "#000" : "#fff", letters: mix.map((gem) => gem[0].toUpperCase()).join("") || "○" };
}

export const ABSORBED = { paint: "#000", ink: "#fff", letters: "✕" };
export const outcomeLook = (outcome) => (outcome.kind === "Exit" ? look(outcome.color) : ABSORBED);
export const pieceLook = (piece) => (piece.absorbs ? ABSORBED : look(piece.color));

export function probeLook(result) {
  if (result === "empty") return { paint: "#151922", ink: "#fff", letters: "–" };
  return result.color ? look(result.color) : { ...look("transparent"), letters: "?" };
}

export function colorWords(color) {
  const { mix } = rules.colors[color];
  return color.replace("_", " ") + (mix.length > 1 ? ` (${mix.join(" + ")})` : "");
}

export const pieceWords = (id) => ({ white1: "white triangle", white2: "white square", diamond: "diamond" })[id] ?? `${id} gem`;
export const cellWords = ({ x, y }) => String.fromCharCode(65 + y) + (x + 1);

export function turnWords(turn) {
  switch (turn.kind) {
    case "Beam":
      if (turn.outcome.kind !== "Exit") return `${turn.entry} was ${turn.outcome.kind.toLowerCase()}`;
      return `${turn.entry} → ${turn.outcome.point}, ${colorWords(turn.outcome.color)}`;
    case "Probe":
      return `${cellWords(turn)} is ${turn.result.color ?? (turn.result === "empty" ? "empty" : "a gem with no colour")}`;
    case "Solution":
      return turn.correct ? "the right solution" : "a wrong solution";
    default:
      return "out of time";
  }
}

export function violationWords(violation, pieces) {
  const [one, other] = [violation.placement_index, violation.other_index].map((index) => pieces[index] && pieceWords(pieces[index].piece_id));
  return {
    OutOfBounds: `The ${one} is off the board.`,
    Overlap: `The ${one} overlaps the ${other}.`,
    EdgeContact: `The ${one} shares an edge with the ${other}.`,
    Unreachable: `No beam can reach the ${one}.`,
    WhiteSymmetry: "The white gems are symmetric about a centre line of the board.",
  }[violation.kind];
}
