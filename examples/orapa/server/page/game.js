// The screen of a game, in each of its phases.

import { Board, turnAt } from "./board.js";
import { $, confirmed, enable, onPress, say } from "./dom.js";
import { Editor } from "./editor.js";
import { cellWords, inPlay, inspect, turnWords } from "./rules.js";
import { isSolo, showHistory, showStatus, showTimer } from "./status.js";
import { store } from "./store.js";

const signature = (pieces) => JSON.stringify(pieces?.map((p) => [p.piece_id, p.orientation, p.anchor_x, p.anchor_y]).sort());

export class Game {
  state;
  #aim;
  #against = [];
  #paths = new Map();

  constructor(send) {
    this.send = send;
    this.main = new Board($("main-board"), (target) => this.#aimAt(target));
    this.own = new Board($("own-board"), (target) => this.#aimAt(target));
    this.editor = new Editor(this.main, {
      redraw: () => this.#redraw(),
      edited: () => this.#edited(),
      tapped: (cell) => this.state.phase === "playing" && this.#aimAt(cell),
    });
    const pieces = () => ({ pieces: this.editor.pieces });
    onPress("act", () => this.#act());
    onPress("random", () => send("RequestRandomPlacement"));
    onPress("ready", () => {
      send("SetPlacement", pieces());
      send("ReadyToPlay");
    });
    onPress("check", () => send("CheckHypothesis", pieces()));
    onPress("submit", async () => {
      const cost = this.#you.lives > 1 && !this.state.sudden_death ? "lose a life" : "lose the game";
      if (await confirmed(`Propose this solution? If it is wrong, you ${cost}.`)) send("SubmitSolution", pieces());
    });
    onPress("give-up", async () => (await confirmed("Give up, and see the gems?")) && send("RevealSolution"));
    onPress("rematch", () => send("RequestRematch"));
    setInterval(() => this.state && showTimer(this.state, store.notes.turn?.began), 250);
  }

  get #you() { return this.state.players[this.state.your_index]; }
  get #yourTurn() { return this.state.current_turn === this.state.your_index; }
  #turnsBy(own) { return this.state.history.filter((turn) => (turn.actor === this.state.your_index) === own); }

  StateUpdate(state) {
    const before = this.state;
    this.state = state;
    const turn = `${state.phase} ${state.history.length}`;
    if (store.notes.turn?.name !== turn) store.note({ turn: { name: turn, began: Date.now() } });
    if (state.phase === before?.phase) return this.#redraw();

    // A draft is an edit under way, and wins over the placement that the server has.
    if (store.notes.phase !== state.phase) store.note({ phase: state.phase, draft: null, ending: null });
    const placing = state.phase === "placement";
    this.#aim = undefined;
    this.#judge("");
    scrollTo(0, 0); // to the news of the phase
    this.editor.load(inPlay(state.options), (placing && this.#you.ready ? null : store.notes.draft) ?? (placing ? state.your_placement : null) ?? []);
  }

  GameOver(ending) {
    store.note({ ending });
    this.#redraw();
  }

  RandomPlacement({ pieces }) { this.editor.replace(pieces); }

  SolutionResult({ correct }) { this.#judge(correct ? "" : "That solution was wrong."); }

  HypothesisCheckResult({ consistent, contradicting_entries: entries }) {
    this.#judge(consistent ? "Your guess fits every beam that you have fired. Probes are not checked." : `Your guess does not fit the beams from ${entries.join(", ")}.`, entries);
    this.#redraw();
  }

  #judge(verdict, against = []) {
    say("verdict", verdict);
    this.#against = against;
  }

  #edited() {
    if (!this.state) return;
    const { pieces, legal } = this.editor;
    if (signature(pieces) !== signature(store.notes.draft)) this.#judge("");
    store.note({ draft: pieces });
    if (this.state.phase === "placement" && legal && !this.#you.ready && signature(pieces) !== signature(this.state.your_placement)) this.send("SetPlacement", { pieces });
  }

  #aimAt(target) {
    const again = target.name && target === this.#aim;
    this.#aim = target;
    if (again && this.#yourTurn && !turnAt(this.#turnsBy(true), target)) this.#act();
    this.#redraw();
  }

  #act() {
    const { name, x, y } = this.#aim;
    if (name) this.send("FireBeam", { entry: name });
    else this.send("Probe", { x, y });
  }

  // Returns the beams' paths through some gems, once the server has worked them out.
  #pathsThrough(pieces) {
    const key = signature(pieces);
    if (pieces.length > 0 && !this.#paths.has(key)) {
      this.#paths.set(key, undefined);
      inspect(pieces).then(({ paths }) => this.#paths.set(key, paths) && this.#redraw(), () => this.#paths.delete(key));
    }
    return this.#paths.get(key);
  }

  #redraw() {
    const { state, editor } = this;
    if (!state) return;
    const { ending, code } = store.notes;
    const [lobby, placing, playing, finished] = ["lobby", "placement", "playing", "finished"].map((phase) => state.phase === phase);
    const solo = isSolo(state);
    const editable = playing || (placing && !this.#you.ready);
    const shown = {
      lobby, table: !lobby, side: playing || finished, own: !solo, aim: playing || finished, act: playing, reactions: !lobby && !solo,
      random: placing, ready: placing && editable, check: playing && state.options.help_mode, submit: playing, "give-up": playing && solo, rematch: finished,
    };
    for (const [id, visible] of Object.entries(shown)) $(id).hidden = !visible;
    $("game").className = state.phase;
    say("game-code", code ?? "");
    $("link").value = new URL(`#${code}`, location.href);
    $("watch").value = `sequa-render --watch --core "${state.watch_url}"`;
    showStatus(state, ending);
    showHistory(state, this.#against);
    editor.show(editable);

    const theirs = solo ? "The mine" : `${state.players[1 - state.your_index]?.pseudo}'s mine`;
    say("work-title", placing ? "Your mine" : playing ? `${theirs}, with your guess on it` : theirs);
    const pieces = finished ? (ending?.boards[1 - state.your_index] ?? []) : editor.pieces;
    const aim = this.#aim;
    this.main.show({
      pieces, turns: this.#turnsBy(true), paths: finished ? this.#pathsThrough(pieces) : undefined,
      editable, selected: editor.selected, faulty: editable ? editor.faulty : [], aiming: playing || finished, aim, against: this.#against,
    });
    if (playing || finished) {
      const own = state.your_placement ?? [];
      this.own.show({ pieces: own, turns: this.#turnsBy(false), paths: this.#pathsThrough(own), aiming: finished, aim: finished ? aim : undefined });
    }

    const known = aim && turnAt(this.#turnsBy(true), aim);
    say("act", !aim ? "Fire or probe" : aim.name ? `Fire from ${aim.name}` : `Probe ${cellWords(aim)}`);
    say("aim-note", known ? turnWords(known) : finished ? "Choose a point to follow its beam." : aim ? "" : "Choose a letter or a number to fire from, or a cell to probe.");
    enable("act", Boolean(aim) && this.#yourTurn && !known);
    enable("check", this.#turnsBy(true).some((turn) => turn.kind === "Beam"));
    enable("ready", editor.legal);
    enable("submit", editor.legal && this.#yourTurn);
    enable("rematch", !this.#you.ready);
  }
}
