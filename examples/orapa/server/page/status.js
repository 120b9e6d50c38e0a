// What is said about a game: who is there, whose turn it is, and what has happened.

import { $, chip, html, say } from "./dom.js";
import { outcomeLook, probeLook, turnWords } from "./rules.js";

export const isSolo = (state) => state.players.length === 1 && state.phase !== "lobby";

function outcomeWords(state, ending, other) {
  if (!ending) return "The game is over.";
  if (ending.winner === state.your_index) return isSolo(state) ? `Solved in ${state.history.length} turns!` : "You win!";
  if (ending.winner === null) return isSolo(state) ? "Not this time. Here is where the gems were." : "A draw.";
  return `${other} wins.`;
}

function statusWords(state, ending) {
  const you = state.players[state.your_index];
  const opponent = state.players[1 - state.your_index];
  const other = opponent?.pseudo;
  const yours = state.current_turn === state.your_index;
  switch (state.phase) {
    case "lobby":
      return "Waiting for an opponent…";
    case "placement":
      return you.ready ? `Waiting for ${other} to hide their gems…` : "Hide your gems.";
    case "playing":
      if (state.sudden_death) return yours ? `${other} has found your gems. Last turn: propose the right solution to draw!` : `You are right! ${other} has one last turn to draw.`;
      return isSolo(state) ? "Find the gems." : yours ? "Your turn." : `${other}'s turn.${opponent.connected ? "" : " They are away; wait for them, or leave."}`;
    default:
      return outcomeWords(state, ending, other) + (you.ready ? ` Waiting for ${other}…` : opponent?.ready ? ` ${other} wants a rematch.` : "");
  }
}

export function showStatus(state, ending) {
  const yours = state.current_turn === state.your_index;
  say("status", statusWords(state, ending));
  $("status").parentElement.classList.toggle("yours", yours);
  document.title = yours && !isSolo(state) ? "Your turn – Orapa" : "Orapa";
  $("players").replaceChildren(...state.players.map((player, index) => {
    const notes = [index === state.your_index && "you", !player.connected && "away", player.ready && state.phase !== "playing" && "ready"].filter(Boolean);
    const lives = html("span", { role: "img", "aria-label": `lives: ${player.lives}` }, "♥".repeat(player.lives) + "♡".repeat(state.options.lives - player.lives));
    return html("li", { class: index === state.current_turn ? "turn" : "" }, html("bdi", {}, player.pseudo), notes.length ? ` (${notes.join(", ")}) ` : " ", lives);
  }));
}

export function showHistory(state, against) {
  $("history").replaceChildren(...state.history.map((turn) => {
    const own = turn.actor === state.your_index;
    const contradicts = own && against.includes(turn.entry);
    const look = turn.outcome ? outcomeLook(turn.outcome) : turn.result && probeLook(turn.result);
    const who = own ? [] : [html("bdi", {}, state.players[turn.actor].pseudo), ": "];
    return html("li", { class: contradicts ? "against" : own ? "" : "theirs" }, ...who, `${turnWords(turn)} `, look ? chip(look) : "", contradicts ? " ≠ your guess" : "");
  }).reverse());
}

// The server keeps the real clock. This counts from when the page first saw the turn.
export function showTimer(state, began) {
  const limit = state?.phase === "playing" && !isSolo(state) && state.options.turn_timer_secs;
  say("timer", limit ? `${Math.max(Math.ceil(limit - (Date.now() - began) / 1000), 0)} s` : "");
}
