// The pictures of resources and dice, as used on the board and in hands.

import { h, svg } from "arena/dom.js";

export const RESOURCES = ["WOOD", "BRICK", "SHEEP", "WHEAT", "ORE"];

// Each is drawn in a box from 0 to 24.
const GLYPHS = {
  WOOD: "M12 1l6 8h-3l6 9h-7.5v5h-3v-5H3l6-9H6z",
  BRICK:
    "M2 4h9v4.5H2zM12.5 4H22v4.5h-9.5zM2 10h4v4.5H2zM7.5 10h9v4.5h-9zM18 10h4v4.5h-4zM2 16h9v4.5H2zM12.5 16H22v4.5h-9.5z",
  SHEEP:
    "M5 8a3.5 3.5 0 0 1 5.5-2 3.5 3.5 0 0 1 6 1.5l2-2L22 7l1.5 5-4.5.5a3.5 3.5 0 0 1-2.5 4V21h-2v-3.7H8V21H6v-4.5A4.4 4.4 0 0 1 5 8z",
  WHEAT:
    "M12 .5q3 3.5 0 7-3-3.5 0-7zM5.5 5q5.5.5 5.8 6Q6 10.5 5.5 5zm13 0q-.5 5.5-5.8 6 .3-5.5 5.8-6zM5 11q6 .5 6.2 6Q5.5 16.5 5 11zm14 0q-.5 5.5-6.2 6 .2-5.5 6.2-6zM11.2 9h1.6v14.5h-1.6z",
  ORE: "M1 20L9 4l4.5 8.5L16 8l7 12zM9 8l-2 4 2-1 2 1z",
  DESERT: "M10 22v-6H7a3 3 0 0 1-3-3V8h3v5h3V4a2 2 0 0 1 4 0v7h3V6h3v5a3 3 0 0 1-3 3h-3v8z",
};

export const titled = (word) => word[0] + word.slice(1).toLowerCase().replaceAll("_", " ");
export const tint = (resource) => ({ "--tint": `var(--${resource.toLowerCase()})` });

export const glyph = (resource, x, y, size) =>
  svg("path", {
    class: "glyph",
    d: GLYPHS[resource],
    transform: `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`,
  });

/** A resource card with a count on it; the count may be left out. */
export function chip(resource, count) {
  const picture = svg(
    "svg",
    { viewBox: "0 0 24 24", role: "img", "aria-label": titled(resource) },
    glyph(resource, 12, 12, 24),
  );
  return h(
    count === 0 ? "span.chip.none" : "span.chip",
    { style: tint(resource), title: titled(resource) },
    picture,
    count,
  );
}

export const hand = (counts) => RESOURCES.map((resource) => chip(resource, counts[resource] ?? 0));
export const held = (counts) =>
  RESOURCES.filter((resource) => counts[resource]).map((resource) => chip(resource, counts[resource]));

const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

export function die(value) {
  const pips = [...PIPS[value - 1]].map((at) =>
    svg("circle", { cx: 7 + 5 * (at % 3), cy: 7 + 5 * Math.floor(at / 3), r: 2 }),
  );
  return svg(
    "svg",
    { class: "die", viewBox: "0 0 24 24", role: "img", "aria-label": value },
    svg("rect", { x: 1, y: 1, width: 22, height: 22, rx: 5 }),
    pips,
  );
}
