// A canvas that fills its parent at the screen's own resolution, in the colours of the theme.

import { h } from "arena/dom.js";
import { themeChanges } from "arena/theme.js";

export class Surface {
  #colors = new Map();

  /** `shell.redraw` is called whenever the size or the theme changes. */
  constructor(parent, shell, label) {
    this.canvas = h("canvas.surface", { role: "img", "aria-label": label });
    this.context = this.canvas.getContext("2d");
    parent.append(this.canvas);
    const sizes = new ResizeObserver(shell.redraw);
    sizes.observe(this.canvas);
    shell.signal.addEventListener("abort", () => sizes.disconnect());
    const retint = () => {
      this.#colors.clear();
      shell.redraw();
    };
    themeChanges.addEventListener("change", retint, { signal: shell.signal });
  }

  /** Clear the canvas, and return its context, which counts in CSS pixels. */
  begin() {
    const { canvas, context } = this;
    this.width = Math.max(1, canvas.clientWidth);
    this.height = Math.max(1, canvas.clientHeight);
    const [width, height] = [this.width, this.height].map((size) => Math.ceil(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    return context;
  }

  /** What a CSS colour such as `var(--text)` comes to, as `rgb(...)`. */
  color(value) {
    if (!this.#colors.has(value)) {
      this.canvas.style.color = value;
      this.#colors.set(value, getComputedStyle(this.canvas).color);
    }
    return this.#colors.get(value);
  }
}
