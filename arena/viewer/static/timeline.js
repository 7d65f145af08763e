// A match as a row of positions. Position 0 is the first scene, and position N is the scene after N steps.

const KEYFRAME_STEPS = 16;

const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

// A JSON merge patch that copies each object it touches once, and shares the rest with `target`.
function merged(target, patch, copies) {
  const result = copies.has(target) ? target : { ...target };
  copies.add(result);
  for (const key in patch) {
    const value = patch[key];
    if (value === null) delete result[key];
    else if (isObject(value)) result[key] = merged(isObject(result[key]) ? result[key] : {}, value, copies);
    else result[key] = value;
  }
  return result;
}

function patched(scene, patches) {
  const copies = new Set();
  return patches.reduce((result, patch) => merged(result, patch, copies), scene);
}

// `secrets` has, by seat, the events that only that seat saw.
function outlined(before, patch) {
  const { turn = before.turn, scores = before.scores, events = before.events } = patch;
  const secrets = { ...before.secrets };
  for (const [seat, own] of Object.entries(patch.private ?? {})) {
    if (own?.events !== undefined) secrets[seat] = own.events ?? [];
  }
  return { turn, scores, events: events ?? [], secrets };
}

/** A scene as one seat saw it. `eye` is a seat, "public" or "all". */
export function seenBy(eye, scene) {
  if (eye === "all" || !scene.private) return scene;
  return { ...scene, private: eye in scene.private ? { [eye]: scene.private[eye] } : {} };
}

export class Timeline {
  steps = [];
  #keyframes;

  constructor(record) {
    this.#keyframes = [record.scene];
    this.greetings = record.greetings;
    /** By position: the common keys of its scene, which charts and lists need all at once. */
    this.outline = [outlined({ turn: 0, scores: [], events: [], secrets: {} }, record.scene)];
  }

  get last() {
    return this.steps.length;
  }

  extend(steps) {
    for (const step of steps) {
      this.steps.push(step);
      this.outline.push(outlined(this.outline.at(-1), step.changes));
      // At once rather than when idle: a person's first jump may be to the end.
      if (this.last % KEYFRAME_STEPS === 0) this.#keyframes.push(this.scene(this.last));
    }
  }

  scene(position) {
    const keyframe = Math.min(Math.floor(position / KEYFRAME_STEPS), this.#keyframes.length - 1);
    return patched(this.#keyframes[keyframe], this.#patches(keyframe * KEYFRAME_STEPS, position));
  }

  /** The replies that led to a position. */
  replies(position) {
    return position === 0 ? this.greetings : (this.steps[position - 1]?.replies ?? []);
  }

  /** The last position of a turn. */
  endOf(turn) {
    return Math.max(
      0,
      this.outline.findLastIndex((each) => each.turn <= turn),
    );
  }

  /** The step of a seat's reply in a turn, or null. Of several, that of its fault, or else its slowest. */
  stepOf(seat, turn) {
    if (turn === 0) return 0;
    let [best, weight] = [null, -1];
    this.steps.forEach((step, index) => {
      const reply = step.turn === turn && step.replies.find((each) => each.seat === seat);
      if (reply && (reply.fault || reply.ms > weight))
        [best, weight] = [index + 1, reply.fault ? Infinity : reply.ms];
    });
    return best;
  }

  #patches(from, to) {
    return this.steps.slice(from, to).map((step) => step.changes);
  }
}
