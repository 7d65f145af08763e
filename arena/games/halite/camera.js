// Which part of the wrapping map is in sight, and the gestures that move it.

import { clamp } from "arena/dom.js";

const MARGIN = 8;
const FEWEST_CELLS = 6;

const wrap = (value, size) => ((value % size) + size) % size;

/** The shortest way from 0 to `offset` on a ring. */
export const nearest = (offset, size) => wrap(offset + size / 2, size) - size / 2;

export class Camera {
  constructor({ width, height }) {
    Object.assign(this, { width, height });
    this.reset();
  }

  /** The side of a cell, in pixels. */
  get cell() {
    return this.zoom * this.unzoomed;
  }

  reset() {
    Object.assign(this, { x: this.width / 2, y: this.height / 2, zoom: 1 });
  }

  /** Lay the map out on a canvas. No cell is in sight twice. */
  fit({ width, height }) {
    const room = { width: Math.max(1, width - 2 * MARGIN), height: Math.max(1, height - 2 * MARGIN) };
    this.unzoomed = Math.min(room.width / this.width, room.height / this.height);
    const [across, down] = [
      Math.min(room.width, this.cell * this.width),
      Math.min(room.height, this.cell * this.height),
    ];
    this.middle = { x: width / 2, y: height / 2 };
    this.window = [(width - across) / 2, (height - down) / 2, across, down];
  }

  /** Where the centre of a cell is on the canvas: twice or four times if it lies on the seam. */
  places(x, y) {
    const along = (offset, size, middle, length) =>
      [-size, 0, size]
        .map((turn) => (nearest(offset, size) + turn) * this.cell)
        .filter((pixels) => Math.abs(pixels) < length / 2 + this.cell / 2 - 0.01)
        .map((pixels) => middle + pixels);
    const ys = along(y + 0.5 - this.y, this.height, this.middle.y, this.window[3]);
    return along(x + 0.5 - this.x, this.width, this.middle.x, this.window[2]).flatMap((left) =>
      ys.map((top) => [left, top]),
    );
  }

  /** The cell under a point of the canvas, or null. */
  cellAt(left, top) {
    const [across, down] = [left - this.middle.x, top - this.middle.y];
    if (Math.abs(across) > this.window[2] / 2 || Math.abs(down) > this.window[3] / 2) return null;
    return [
      wrap(Math.floor(this.x + across / this.cell), this.width),
      wrap(Math.floor(this.y + down / this.cell), this.height),
    ];
  }

  pan(cellsAcross, cellsDown) {
    this.x = wrap(this.x + cellsAcross, this.width);
    this.y = wrap(this.y + cellsDown, this.height);
  }

  /** Zoom while the map under a point of the canvas stays there. */
  scale(factor, left = this.middle.x, top = this.middle.y) {
    const zoom = clamp(this.zoom * factor, 1, Math.max(1, Math.max(this.width, this.height) / FEWEST_CELLS));
    const shift = (1 - this.zoom / zoom) / this.cell;
    this.pan((left - this.middle.x) * shift, (top - this.middle.y) * shift);
    this.zoom = zoom;
  }
}

/** Drag to pan; wheel or pinch to zoom. `hover` and `pick` are given a cell or null. */
export function bindGestures(canvas, camera, { moved, hover, pick }) {
  const pointers = new Map();
  let travelled = 0;
  const point = (event) => [event.offsetX, event.offsetY];
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (pointers.size === 0) travelled = 0;
    pointers.set(event.pointerId, point(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const [was, now] = [pointers.get(event.pointerId), point(event)];
    if (!was) return camera.cell && hover(camera.cellAt(...now));
    const other = [...pointers.values()].find((each) => each !== was);
    if (other) camera.scale(distance(now, other) / (distance(was, other) || 1), ...other);
    else camera.pan((was[0] - now[0]) / camera.cell, (was[1] - now[1]) / camera.cell);
    travelled += distance(was, now);
    pointers.set(event.pointerId, now);
    moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    pointers.delete(event.pointerId);
    if (travelled < 5) pick(camera.cellAt(...point(event)));
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.scale(Math.exp(-clamp(event.deltaY, -200, 200) / 400), ...point(event));
    moved();
  });
}
