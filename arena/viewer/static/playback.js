// Which position is shown, and how far the step that leads to it has been played.

import { clamp } from "arena/dom.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Playback {
  position = 0;
  playing = false;
  speed = 1;
  #progress = 1;
  #time = null;
  #frame = null;

  /** `changed` is called at most once a frame. `isLive` says whether more steps may come. */
  constructor(timeline, stepsPerSecond, { changed, isLive }) {
    Object.assign(this, { timeline, stepsPerSecond, changed, isLive });
  }

  /** From 0 to 1, through the step before `position`. */
  get progress() {
    return calm.matches ? 1 : this.#progress;
  }

  get atEnd() {
    return this.position === this.timeline.last && this.#progress === 1;
  }

  seek(position) {
    this.position = clamp(Math.round(position), 0, this.timeline.last);
    this.#progress = 1;
    this.wake();
  }

  /** Pause on a position. The step to the next one is animated. */
  jump(position) {
    const from = this.position;
    this.playing = false;
    this.seek(position);
    if (this.position === from + 1) this.#progress = 0;
  }

  play() {
    if (this.atEnd && !this.isLive()) this.position = 0;
    this.playing = true;
    this.wake();
  }

  toggle() {
    if (this.playing) this.jump(this.position);
    else this.play();
  }

  setSpeed(speed) {
    this.speed = speed;
    this.wake();
  }

  wake = () => {
    this.#frame ??= requestAnimationFrame((time) => this.#tick(time));
  };

  #tick(time) {
    this.#frame = null;
    const seconds = Math.min(0.25, (time - (this.#time ?? time)) / 1000);
    this.#progress += seconds * this.stepsPerSecond * this.speed;
    while (this.#progress >= 1 && this.playing && this.position < this.timeline.last) {
      this.position += 1;
      this.#progress -= 1;
    }
    this.#progress = Math.min(1, this.#progress);
    if (this.atEnd && !this.isLive()) this.playing = false;
    this.#time = this.#progress < 1 ? time : null;
    if (this.#progress < 1) this.wake();
    this.changed();
  }
}
