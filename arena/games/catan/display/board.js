// The board as an SVG: tiles and ports once, then pieces, notes and places to click for each position.

import { safeColor, seatStyle, show, svg } from "arena/dom.js";
import { glyph, tint, titled } from "game/art.js";

// The scene's unit is an edge. Browsers draw text poorly at a fraction of a pixel, so the SVG's is finer.
const EDGE = 100;
const SETTLEMENT = "M0-21l17 14v23h-34v-23z";
const CITY = "M-25 19v-31l13-13 13 13v7h24v24z";
const ROBBER = "M-16 28q0-9 7-13-9-16 1-28a12 12 0 1 1 16 0q10 12 1 28 7 4 7 13z";

const scaled = (point) => point.map((value) => value * EDGE);
const placed = ([x, y]) => `translate(${x} ${y})`;
const between = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);
const line = (a, b, attributes) => svg("line", { x1: a[0], y1: a[1], x2: b[0], y2: b[1], ...attributes });

function token({ number, pips }) {
  const dots = Array.from({ length: pips }, (_, n) =>
    svg("circle", { class: "pip", cx: (n - (pips - 1) / 2) * 7, cy: 16, r: 2.4 }),
  );
  return svg(
    "g",
    { class: pips === 5 ? "token likely" : "token", transform: "translate(0 20)" },
    svg("circle", { r: 29 }),
    svg("text", { y: -4 }, number),
    dots,
  );
}

export class Board {
  constructor({ nodes, tiles, ports }) {
    this.nodes = nodes.map(scaled);
    this.tiles = new Map(tiles.map((tile) => [tile.id, { ...tile, at: scaled([tile.x, tile.y]) }]));
    this.layers = { rolled: svg("g"), pieces: svg("g"), targets: svg("g") };
    const points = [...nodes, ...ports.map(({ x, y }) => [x, y])].map(scaled);
    const [width, height] = [0, 1].map(
      (axis) => 2 * Math.max(...points.map((point) => Math.abs(point[axis]))) + 90,
    );
    const all = [...this.tiles.values()];
    this.element = svg(
      "svg",
      {
        class: "surface board",
        viewBox: [-width / 2, -height / 2, width, height].join(" "),
        "aria-label": "The board",
      },
      all.map((tile) => svg("polygon", { class: "shore", points: this.#outline(tile, 1) })),
      ports.map((port) => this.#port(port)),
      all.map((tile) => this.#tile(tile)),
      Object.values(this.layers),
    );
  }

  #outline(tile, share) {
    return tile.nodes.map((node) => between(tile.at, this.nodes[node], share)).join(" ");
  }

  #tile(tile) {
    const face = svg(
      "g",
      { transform: placed(tile.at) },
      glyph(tile.resource, 0, -40, 46),
      tile.number > 0 && token(tile),
    );
    const title = svg("title", {}, `Tile ${tile.id}: ${titled(tile.resource)}`);
    return svg(
      "g",
      { style: tint(tile.resource) },
      title,
      svg("polygon", { class: "tile", points: this.#outline(tile, 0.93) }),
      face,
    );
  }

  #port({ resource, rate, nodes, x, y }) {
    const at = scaled([x, y]);
    const any = resource === "ANY";
    const sign = [
      svg("circle", { r: 31 }),
      !any && glyph(resource, 0, -10, 27),
      svg("text", { y: any ? 1 : 15 }, `${rate}:1`),
    ];
    return svg(
      "g",
      { class: "port", style: tint(resource) },
      svg("title", {}, `Port: ${titled(resource)}`),
      nodes.map((node) => line(at, this.nodes[node])),
      svg("g", { transform: placed(at) }, sign),
    );
  }

  #edge([a, b], inset) {
    return [between(this.nodes[a], this.nodes[b], inset), between(this.nodes[a], this.nodes[b], 1 - inset)];
  }

  /** What the last step added is ringed. */
  showPosition({ scene, before, notes }) {
    const piece = (seat, fresh, attributes, ...parts) =>
      svg("g", { class: fresh ? "piece fresh" : "piece", style: seatStyle(seat), ...attributes }, parts);
    const roads = Object.entries(scene.roads).map(([key, seat]) => {
      const ends = this.#edge(key.split("-"), 0.17);
      return piece(
        seat,
        !(key in before.roads),
        {},
        ["halo", "kerb", "road"].map((part) => line(...ends, { class: part })),
      );
    });
    const buildings = Object.entries(scene.buildings).map(([node, { seat, city }]) => {
      const parts = [
        ["halo", "house"].map((part) => svg("path", { class: part, d: city ? CITY : SETTLEMENT })),
        svg("text", { y: city ? 7 : 3 }, seat),
      ];
      return piece(
        seat,
        before.buildings[node]?.city !== city,
        { transform: placed(this.nodes[node]) },
        svg("title", {}, `Node ${node}`),
        parts,
      );
    });
    const [x, y] = this.tiles.get(scene.robber).at;
    const robber = svg(
      "path",
      { class: "robber", d: ROBBER, transform: placed([x - 50, y + 8]) },
      svg("title", {}, "The robber"),
    );
    show(
      this.layers.pieces,
      roads,
      buildings,
      robber,
      notes.map((note) => this.#note(note)),
    );
    const rolled = [...this.tiles.values()].filter((tile) => tile.number === scene.dice[0] + scene.dice[1]);
    show(
      this.layers.rolled,
      rolled.map(({ at: [cx, cy] }) => svg("circle", { class: "rolled", cx, cy: cy + 20, r: 33 })),
    );
  }

  #note({ at = [], text = "", color }) {
    if (at.length !== 1 || !this.nodes[at[0]]) return null;
    const ring = svg("circle", { r: 26, style: { stroke: safeColor(color, "var(--text)") } });
    return svg(
      "g",
      { class: "remark", transform: placed(this.nodes[at[0]]) },
      svg("title", {}, text),
      ring,
      svg("text", { y: -38 }, text.slice(0, 16)),
    );
  }

  /** `targets` are `{node | nodes | tile, label, act}`. */
  showTargets(targets) {
    show(
      this.layers.targets,
      targets.map((target) => this.#target(target)),
    );
  }

  #target({ node, nodes, tile, label, act }) {
    const onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), act());
    const attributes = {
      class: "target",
      role: "button",
      tabindex: 0,
      "aria-label": label,
      onclick: act,
      onkeydown,
    };
    const title = svg("title", {}, label);
    if (tile != null)
      return svg(
        "g",
        attributes,
        title,
        svg("polygon", { points: this.#outline(this.tiles.get(tile), 0.8) }),
      );
    const at = nodes ? between(this.nodes[nodes[0]], this.nodes[nodes[1]], 0.5) : this.nodes[node];
    const shape = nodes ? this.#roadSpot(nodes) : svg("circle", { r: 19 });
    return svg(
      "g",
      { ...attributes, transform: placed(at) },
      title,
      svg("circle", { class: "reach", r: nodes ? 24 : 30 }),
      shape,
    );
  }

  #roadSpot(nodes) {
    const [a, b] = nodes.map((node) => this.nodes[node]);
    const degrees = (Math.atan2(b[1] - a[1], b[0] - a[0]) * 180) / Math.PI;
    return svg("rect", { x: -24, y: -8, width: 48, height: 16, rx: 8, transform: `rotate(${degrees})` });
  }
}
