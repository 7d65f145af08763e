// Building elements. Strings always become text nodes, so nothing that a bot wrote is ever markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, children);
}

/** Replace an element's children. Lists are flattened; null, undefined and false are left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

/** `h("button.primary", {onclick}, "Roll")`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  const element = fill(document.createElement(tag || "div"), attributes, rest);
  element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function iconButton(label, path, onclick) {
  const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
  return h("button.icon", { title: label, "aria-label": label, onclick }, icon);
}

const DARK_SEATS = new Set([2, 4, 6, 7, 10, 12]);

export const seatColor = (seat) => `var(--seat-${seat % 16})`;
export const inkOnSeat = (seat) => (DARK_SEATS.has(seat % 16) ? "#ffffff" : "#10141a");
export const seatStyle = (seat) => ({ "--seat": seatColor(seat), "--on-seat": inkOnSeat(seat) });
export const badge = (seat) => h("span.badge", { style: seatStyle(seat), title: `Seat ${seat}` }, seat);

/** A bot's colour if it is one, and otherwise the fallback. */
export const safeColor = (color, fallback) => (color && CSS.supports("color", color) ? color : fallback);

const NUMBERS = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2, signDisplay: "negative" });
export const figure = (value) => NUMBERS.format(value);

/** "3 ships", with the number in bold. */
export const stat = (count, noun, plural = "s") =>
  h("span", h("b", figure(count)), ` ${noun}${count === 1 ? "" : plural}`);

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function showFailure(message) {
  show(document.body, h(".card.failure", { role: "alert" }, h("h2", "This cannot be shown"), message));
}
