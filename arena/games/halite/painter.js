// Draws the map: halite as heat, then notes, structures, ships and collisions.

import { inkOnSeat, safeColor, seatColor } from "arena/dom.js";
import { nearest } from "game/camera.js";

const SHADES = 64;
// The heat is fullest at this much halite, which is about the richest cell of a new map.
const HOTTEST = 1000;
const HULL = "#10141a";

export class Painter {
  #heat;
  #heated = {};

  constructor(surface, camera) {
    Object.assign(this, { surface, camera });
    this.#heat = new OffscreenCanvas(camera.width, camera.height);
  }

  paint({ scene, before, notes }, progress, marked) {
    const { surface, camera } = this;
    const context = surface.begin();
    camera.fit(surface);
    context.save();
    context.beginPath();
    context.rect(...camera.window);
    context.clip();
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    this.#paintHeat(scene);
    if (camera.cell >= 30) this.#paintAmounts(scene);
    notes.filter((note) => note.at?.length === 2).forEach((note) => this.#paintNote(note));
    Object.entries(scene.structures).forEach(([index, structure]) =>
      this.#paintStructure(Number(index), structure),
    );
    this.#paintShips(scene, before, progress);
    if (marked) this.#at(...marked, () => this.#square(1.1, null, surface.color("var(--text)"), 0.14));
    context.restore();
  }

  // Calls `draw` wherever a cell is in sight, with the cell's centre as origin and its side as unit.
  #at(x, y, draw) {
    const { context } = this.surface;
    for (const [left, top] of this.camera.places(x, y)) {
      context.save();
      context.transform(this.camera.cell, 0, 0, this.camera.cell, left, top);
      draw(context);
      context.restore();
    }
  }

  #ramp() {
    const stops = [0, 1, 2].map((n) =>
      this.surface
        .color(`var(--heat-${n})`)
        .match(/[\d.]+/g)
        .map(Number),
    );
    return Array.from({ length: SHADES }, (_, shade) => {
      const along = (2 * shade) / SHADES;
      const [low, high] = stops.slice(Math.floor(along));
      return [0, 1, 2]
        .map((channel) => low[channel] + (high[channel] - low[channel]) * (along % 1))
        .concat(255);
    });
  }

  #paintHeat({ cells, width, height }) {
    const { context } = this.surface;
    const theme = this.surface.color("var(--heat-0)");
    if (this.#heated.cells !== cells || this.#heated.theme !== theme) {
      const ramp = new Uint32Array(new Uint8Array(this.#ramp().flat()).buffer);
      const image = new ImageData(width, height);
      const pixels = new Uint32Array(image.data.buffer);
      for (let index = 0; index < pixels.length; index++) {
        pixels[index] = ramp[Math.min(SHADES - 1, Math.floor(SHADES * (cells[index] / HOTTEST) ** 0.7))];
      }
      this.#heat.getContext("2d").putImageData(image, 0, 0);
      this.#heated = { cells, theme };
    }
    const { x, y, cell, middle } = this.camera;
    const pattern = context.createPattern(this.#heat, "repeat");
    pattern.setTransform(new DOMMatrix([cell, 0, 0, cell, middle.x - x * cell, middle.y - y * cell]));
    Object.assign(context, { imageSmoothingEnabled: false, fillStyle: pattern });
    context.fillRect(...this.camera.window);
  }

  #paintAmounts({ cells, width }) {
    const { context } = this.surface;
    context.font = `${Math.min(13, this.camera.cell / 3.2)}px system-ui, sans-serif`;
    for (const [index, halite] of Object.entries(cells)) {
      for (const place of this.camera.places(index % width, Math.floor(index / width))) {
        context.fillStyle = this.surface.color(halite > HOTTEST / 2 ? "var(--card)" : "var(--text)");
        context.fillText(halite, ...place);
      }
    }
  }

  #paintNote({ at, color, seat }) {
    const tint = safeColor(color, null);
    this.#at(...at, (context) => {
      context.globalAlpha = 0.7;
      if (tint) this.#square(1, tint);
      else this.#square(0.9, null, this.surface.color(seat == null ? "var(--text)" : seatColor(seat)), 0.1);
    });
  }

  #square(side, fill, stroke, lineWidth) {
    const { context } = this.surface;
    Object.assign(context, {
      fillStyle: fill ?? "transparent",
      strokeStyle: stroke ?? "transparent",
      lineWidth,
    });
    context.fillRect(-side / 2, -side / 2, side, side);
    context.strokeRect(-side / 2, -side / 2, side, side);
  }

  #paintStructure(index, { seat, kind }) {
    const { width, cell } = this.camera;
    // On a large map a structure outgrows its cell, so that it can be found.
    const side = Math.max(1, (kind === "shipyard" ? 19 : 14) / cell);
    this.#at(index % width, Math.floor(index / width), (context) => {
      this.#square(side, this.surface.color(seatColor(seat)), HULL, 1.5 / cell);
      if (kind !== "shipyard") return this.#square(side * 0.4, HULL);
      context.scale(side / 16, side / 16);
      Object.assign(context, { font: "bold 12px system-ui, sans-serif", fillStyle: inkOnSeat(seat) });
      context.fillText(seat, 0, 1);
    });
  }

  #paintShips(scene, before, progress) {
    const { width, height } = this.camera;
    const glide = ([seat, x, y, cargo, inspired], [fromX, fromY]) => {
      const lag = 1 - progress;
      const ship = { seat, load: cargo / scene.max_cargo, inspired };
      this.#at(x + lag * nearest(fromX - x, width), y + lag * nearest(fromY - y, height), () =>
        this.#paintShip(ship),
      );
    };
    for (const [id, ship] of Object.entries(scene.ships)) glide(ship, (before.ships[id] ?? ship).slice(1));
    for (const { at, ships } of scene.events.filter((event) => event.kind === "collision")) {
      const wrecks = ships.map((id) => before.ships[id]).filter(Boolean);
      if (progress < 0.7) wrecks.forEach(([seat, x, y, ...rest]) => glide([seat, ...at, ...rest], [x, y]));
      else this.#at(...at, () => this.#paintBurst());
    }
  }

  // A ring that fills with cargo; a diamond while the ship is inspired.
  #paintShip({ seat, load, inspired }) {
    const { context } = this.surface;
    const [color, hold] = [seatColor(seat), "var(--heat-0)"].map((each) => this.surface.color(each));
    for (const [size, fill] of [
      [0.5, HULL],
      [0.44, color],
      [0.27, hold],
      [0.28 * Math.sqrt(Math.min(1, load)), color],
    ]) {
      context.beginPath();
      if (inspired)
        [
          [0, -1],
          [1, 0],
          [0, 1],
          [-1, 0],
        ].forEach(([x, y]) => context.lineTo(x * size * 1.3, y * size * 1.3));
      else context.arc(0, 0, size, 0, 2 * Math.PI);
      context.fillStyle = fill;
      context.fill();
    }
  }

  #paintBurst() {
    const { context } = this.surface;
    const size = Math.max(0.7, 13 / this.camera.cell);
    context.beginPath();
    for (let corner = 0; corner < 16; corner++) {
      const reach = corner % 2 ? size * 0.45 : size;
      context.lineTo(reach * Math.cos((corner * Math.PI) / 8), reach * Math.sin((corner * Math.PI) / 8));
    }
    context.closePath();
    Object.assign(context, { fillStyle: "#fff3c4", strokeStyle: "#e5391b", lineWidth: size / 6 });
    context.fill();
    context.stroke();
  }
}
