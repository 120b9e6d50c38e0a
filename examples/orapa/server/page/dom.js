// Elements are made from text and attributes, never from markup, so that what players type stays text.

export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function painted(element, look) {
  Object.assign(element.style, { background: look?.paint ?? "", color: look?.ink ?? "" });
  return element;
}

export const chip = (look) => painted(html("span", { class: "chip", "aria-hidden": true }, look.letters), look);

// Unlike a disabled button, this keeps the keyboard's focus.
export const enable = (id, enabled) => $(id).setAttribute("aria-disabled", !enabled);

export function onPress(id, work) {
  $(id).addEventListener("click", () => $(id).getAttribute("aria-disabled") !== "true" && work());
}

// Setting the same text again would have a screen reader repeat it.
export function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

export function confirmed(question) {
  say("question", question);
  $("confirm").returnValue = "";
  $("confirm").showModal();
  return new Promise((resolve) => ($("confirm").onclose = () => resolve($("confirm").returnValue === "yes")));
}

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
