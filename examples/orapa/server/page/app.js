// Getting into a game and out of it, and passing messages to the screen that wants them.

import { $, chip, confirmed, html, onPress, say } from "./dom.js";
import { Game } from "./game.js";
import { Link } from "./link.js";
import { colorWords, look, rules } from "./rules.js";
import { store } from "./store.js";

const REACTIONS = new Map([["hello", "👋 Hello"], ["thinking", "🤔 Hmm"], ["wow", "😮 Wow"], ["oops", "😅 Oops"], ["good_game", "🤝 Good game"]]);
const REACTION_MS = 3000;

const game = new Game((type, fields) => link.send(type, fields));
let reactionTimer;

const handlers = {
  GameCreated: sit,
  Joined: sit,
  StateUpdate(state) {
    showScreen(true);
    game.StateUpdate(state);
  },
  ReactionReceived({ player_index: index, id }) {
    say("reaction", `${game.state.players[index].pseudo}: ${REACTIONS.get(id) ?? id}`);
    $("reaction").hidden = false;
    clearTimeout(reactionTimer);
    reactionTimer = setTimeout(() => ($("reaction").hidden = true), REACTION_MS);
  },
  Error({ code, message }) {
    if (code === "bad_token") stand({ forGood: true });
    say("banner", `${message[0].toUpperCase()}${message.slice(1)}.`);
    $("banner").hidden = false;
  },
};

const link = new Link({
  opened() {
    $("offline").hidden = true;
    if (store.token) link.send("Reconnect", { token: store.token });
  },
  received(message) {
    if (handlers[message.type]) handlers[message.type](message);
    else game[message.type]?.(message);
  },
  closed(replaced) {
    say("offline-why", replaced ? "This game is open in another tab." : "Reconnecting…");
    $("offline").hidden = false;
    $("use-here").hidden = !replaced;
  },
});

function showScreen(inGame) {
  $("home").hidden = inGame;
  for (const id of ["game", "players", "leave"]) $(id).hidden = !inGame;
  $("resume-row").hidden = !store.lastToken;
}

function sit({ token, code }) {
  store.sit(token);
  store.note({ code });
  history.replaceState(null, "", location.pathname);
  $("banner").hidden = true;
}

function stand(how) {
  store.stand(how);
  game.state = undefined;
  document.title = "Orapa";
  showScreen(false);
}

function pseudo() {
  return (store.pseudo = $("pseudo").value);
}

$("create").onsubmit = (event) => {
  event.preventDefault();
  const { diamond, black, help_mode: help, lives, timer } = event.target.elements;
  const options = { diamond: diamond.checked, black: black.checked, help_mode: help.checked, lives: Number(lives.value), turn_timer_secs: Number(timer.value) || null };
  link.send(event.submitter.value, { pseudo: pseudo(), options });
};
$("join").onsubmit = (event) => {
  event.preventDefault();
  link.send("JoinGame", { code: $("code").value.split("#").at(-1), pseudo: pseudo() });
};
$("pseudo").onkeydown = (event) => {
  if (event.key === "Enter" && $("code").value) $("join").requestSubmit();
};
onPress("resume", () => {
  store.sit(store.lastToken);
  history.replaceState(null, "", location.pathname);
  link.open();
});
onPress("leave", async () => {
  const over = game.state.phase === "finished";
  if (!over && !(await confirmed("Leave this game? You can go back to it until you start another."))) return;
  stand({ forGood: over });
  link.open();
});
onPress("use-here", () => link.open());
onPress("banner", () => ($("banner").hidden = true));
onPress("copy", () => {
  $("link").select();
  document.execCommand("copy"); // unlike navigator.clipboard, it works over plain HTTP
  say("copy", "Copied");
});
$("watch").onfocus = () => $("watch").select();
for (const [id, words] of REACTIONS) $("reactions").appendChild(html("button", { class: "quiet" }, words)).onclick = () => link.send("Reaction", { id });
$("mixes").append(...Object.keys(rules.colors).sort((a, b) => look(a).letters.length - look(b).letters.length || a.localeCompare(b))
  .map((color) => html("li", {}, chip(look(color)), ` ${colorWords(color)}`)));

// A link to a game is an invitation, even in a browser that has a seat already.
const invitation = location.hash.slice(1);
addEventListener("hashchange", () => location.reload());
$("pseudo").value = store.pseudo;
$("code").value = invitation;
if (invitation) say("join-title", "You are invited to a duel");
if (invitation && invitation !== store.notes.code) store.stand({ forGood: false });
else if (!store.token && store.lastToken) store.sit(store.lastToken);
if (!store.token) {
  showScreen(false);
  $("pseudo").focus();
}
