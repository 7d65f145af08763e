// Which position is shown, and how far the step that leads to it has been played.

import { clamp } from "arena/dom.js";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];

// How far behind a live match a page may be, in seconds of playing, and still count as keeping up.
const LIVE_SECONDS = 3;

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Playback {
  position = 0;
  playing = false;
  speed = 1;
  /** Whether it plays faster where that is needed to keep up with a live match. */
  isFollowing = false;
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

  get keepsUp() {
    return this.isFollowing || (this.playing && this.#stepsLeft <= LIVE_SECONDS * this.#rate);
  }

  get #rate() {
    return this.stepsPerSecond * this.speed;
  }

  get #stepsLeft() {
    return this.timeline.last - this.position;
  }

  seek(position) {
    this.position = clamp(Math.round(position), 0, this.timeline.last);
    this.isFollowing = false;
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

  /** Play on from here, and keep up. */
  follow() {
    this.playing = this.isFollowing = true;
    this.wake();
  }

  /** Go to the last position and, in a live match, stay with it. */
  toEnd() {
    this.seek(this.timeline.last);
    if (this.isLive()) this.follow();
  }

  /** Carry on from the playback of another copy of this match, whose steps may be divided differently. */
  resume({ timeline, position, playing, isFollowing }) {
    const { turn } = timeline.outline[position];
    this.seek(this.timeline.outline[position]?.turn === turn ? position : this.timeline.endOf(turn));
    Object.assign(this, { playing, isFollowing });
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
    if (document.hidden) this.#time ??= performance.now();
    this.#frame ??= requestAnimationFrame((time) => this.#tick(time));
  };

  #tick(time) {
    this.#frame = null;
    const seconds = Math.min(0.25, (time - (this.#time ?? time)) / 1000);
    // A hidden tab gets no frames, and comes back far behind.
    if (this.isFollowing && time - (this.#time ?? time) > LIVE_SECONDS * 1000)
      this.position = this.timeline.last;
    this.#progress += seconds * Math.max(this.#rate, this.isFollowing ? this.#stepsLeft / LIVE_SECONDS : 0);
    while (this.#progress >= 1 && this.playing && this.position < this.timeline.last) {
      this.position += 1;
      this.#progress -= 1;
    }
    this.#progress = Math.min(1, this.#progress);
    if (this.atEnd && !this.isLive()) this.playing = this.isFollowing = false;
    this.#time = this.#progress < 1 ? time : null;
    if (this.#progress < 1) this.wake();
    this.changed();
  }
}
