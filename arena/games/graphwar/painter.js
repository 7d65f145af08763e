// Draws the board, the soldiers and the shot, with a view from the side underneath where shots can jump.

import { inkOnSeat, safeColor, seatColor } from "arena/dom.js";
import { buildTerrain, disc, heightAt, isHidden, project } from "game/terrain.js";

/** The share of a step for which the shot is in the air. */
export const FLIGHT = 0.7;
const SIDE_VIEW_HEIGHT = 4.2;
const SPACING = 0.12;

// The path at an even pace, each point with what lies under it and whether it can be seen.
function survey(scene, path) {
  const points = path.slice(0, 1);
  path.slice(1).forEach((to, index) => {
    const from = path[index];
    const parts = Math.min(500, Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / SPACING) || 1);
    for (let part = 1; part <= parts; part++)
      points.push(from.map((start, axis) => start + ((to[axis] - start) * part) / parts));
  });
  return points.map((at) => ({ at, below: heightAt(scene, at[0], at[1]), hidden: isHidden(scene, at) }));
}

// The outline of the ground under a path and straight on from its end, which shows what stopped it.
function profile(world, flown) {
  const [[fromX], [endX, endY]] = [flown[0].at, flown.at(-1).at];
  const onward = Array.from(
    { length: 16 },
    (_, step) => endX + Math.sign(endX - fromX) * (step + 1) * SPACING,
  )
    .filter((x) => Math.abs(x) < world.board.width / 2)
    .map((x) => [x, heightAt(world, x, endY)]);
  const outline = [...flown.map(({ at, below }) => [at[0], below]), ...onward];
  return [[fromX, 0], ...outline, [outline.at(-1)[0], 0]];
}

export class Painter {
  #terrains = new Map();
  #surveyed = {};

  constructor(surface, facing) {
    Object.assign(this, { surface, facing, context: surface.context });
  }

  paint({ scene, before, notes }, progress) {
    const { surface, context } = this;
    const { board, shot } = scene;
    surface.begin();
    this.projection = project(board, surface, this.facing, board.max_jump ? SIDE_VIEW_HEIGHT : 0);
    Object.assign(context, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
      lineCap: "round",
    });
    const landed = !shot || progress >= FLIGHT;
    const world = landed ? scene : before;
    if (shot && this.#surveyed.shot !== shot) this.#surveyed = { shot, points: survey(before, shot.path) };
    const points = shot ? this.#surveyed.points : [];
    const flown = points.slice(0, Math.ceil(points.length * Math.min(1, progress / FLIGHT)));
    this.#paintGround(board, world.craters);
    this.#terrain(world)(context);
    if (board.max_jump) this.#paintSideView(flown, shot, before);
    if (flown.length) this.#paintShot(flown, shot, landed ? (progress - FLIGHT) / (1 - FLIGHT) : null);
    const active = landed ? scene.next : shot;
    for (const soldier of world.soldiers)
      this.#paintSoldier(soldier, board, active?.seat === soldier.seat && active.id === soldier.id);
    notes.filter((note) => note.at?.length === 2).forEach((note) => this.#paintNote(note));
  }

  #terrain(world) {
    const key = [this.projection.key, world.craters.length, this.surface.color("var(--wall)")].join();
    if (!this.#terrains.has(key)) {
      if (this.#terrains.size > 3) this.#terrains.clear();
      this.#terrains.set(key, buildTerrain(this.surface, this.projection, world));
    }
    return this.#terrains.get(key);
  }

  #stroke(lines, color, lineWidth, globalAlpha = 1) {
    const { context } = this;
    context.beginPath();
    for (const line of lines) line.forEach((point, index) => context[index ? "lineTo" : "moveTo"](...point));
    Object.assign(context, { strokeStyle: this.surface.color(color), lineWidth, globalAlpha });
    context.stroke();
    context.globalAlpha = 1;
  }

  #fill(color) {
    this.context.fillStyle = this.surface.color(color);
    this.context.fill();
  }

  #label(text, left, top, color = "var(--muted)", font = "10px") {
    Object.assign(this.context, {
      font: `${font} system-ui, sans-serif`,
      fillStyle: this.surface.color(color),
    });
    this.context.fillText(text, left, top);
  }

  #paintGround(board, craters) {
    const { context, projection } = this;
    const [left, top, width, height] = projection.frame;
    context.beginPath();
    context.rect(left, top, width, height);
    this.#fill("var(--ground)");
    for (let x = -board.width / 2; x <= board.width / 2; x += 5) {
      const [across] = projection.point(x, 0);
      this.#stroke(
        [
          [
            [across, top],
            [across, top + height],
          ],
        ],
        "var(--grid)",
        x ? 0.6 : 1.5,
      );
      this.#label(x * this.facing || 0, across, top + height + 9);
    }
    for (let y = -board.height / 2; y <= board.height / 2; y += 5) {
      const [, down] = projection.point(0, y);
      this.#stroke(
        [
          [
            [left, down],
            [left + width, down],
          ],
        ],
        "var(--grid)",
        y ? 0.6 : 1.5,
      );
      this.#label(y, left - 12, down);
    }
    for (const [x, y, radius] of craters) {
      disc(context, projection, x, y, 0, radius);
      this.#fill("var(--scorch)");
    }
  }

  #paintShot(flown, { seat, end }, afterwards) {
    const { context, projection } = this;
    const inAir = ({ at }) => projection.point(...at);
    const shadow = ({ at: [x, y, z], below }) => projection.point(x, y, Math.min(z, below));
    const runs = (wanted) =>
      flown.slice(1).flatMap((point, index) => (wanted(point) ? [[flown[index], point]] : []));
    const aloft = runs(({ at }) => at[2] > 0);
    // A jump is tied to its shadow by plumb lines.
    this.#stroke(
      aloft.filter(([a, b]) => a.below === b.below).map((run) => run.map(shadow)),
      "var(--shadow)",
      2.5,
      0.3,
    );
    this.#stroke(
      aloft.filter((_, index) => index % 5 === 0).map(([point]) => [inAir(point), shadow(point)]),
      seatColor(seat),
      1,
      0.6,
    );
    const [seen, unseen] = [false, true].map((hidden) =>
      runs((point) => point.hidden === hidden).map((run) => run.map(inAir)),
    );
    this.#stroke(
      unseen.filter((_, index) => index % 4 === 0),
      seatColor(seat),
      2,
      0.7,
    );
    this.#stroke(seen, "var(--card)", 5, 0.6);
    this.#stroke(seen, seatColor(seat), 2.6);
    context.beginPath();
    context.arc(...inAir(flown.at(-1)), 4, 0, 2 * Math.PI);
    this.#fill(seatColor(seat));
    if (afterwards === null || end === "edge") return;
    context.beginPath();
    context.arc(
      ...inAir(flown.at(-1)),
      projection.unit * (0.5 + 0.8 * Math.sqrt(afterwards)),
      0,
      2 * Math.PI,
    );
    context.globalAlpha = 0.75 - 0.5 * afterwards;
    this.#fill("#ff6a3d");
    context.globalAlpha = 1;
  }

  #paintSideView(flown, shot, world) {
    const { context, projection } = this;
    const [left, top, width, height] = projection.frame;
    const tall = projection.unit * SIDE_VIEW_HEIGHT - 2;
    const floor = top + height + 20 + tall;
    const place = (x, z) => [projection.point(x, 0)[0], floor - (tall * z) / 8.5];
    context.beginPath();
    context.rect(left, floor - tall, width, tall);
    this.#fill("var(--ground)");
    [0, 5].forEach((z) => this.#label(z, left - 12, place(0, z)[1] - (z ? 0 : 4)));
    if (flown.length) {
      context.beginPath();
      profile(world, flown).forEach(([x, z]) => context.lineTo(...place(x, z)));
      this.#fill("var(--wall-lit)");
      this.#stroke([flown.map(({ at }) => place(at[0], at[2]))], seatColor(shot.seat), 2.2);
    }
    this.#label("from the side", left + 36, floor - tall + 9);
  }

  #paintSoldier({ seat, id, x, y, alive }, board, active) {
    const { context, projection } = this;
    const [left, top] = projection.point(x, y);
    const radius = Math.max(board.soldier_radius, 4.5 / projection.unit);
    const reach = radius * projection.unit;
    if (!alive) {
      const cross = [1, -1].map((slant) => [
        [left - reach * 0.7, top - reach * 0.7 * slant],
        [left + reach * 0.7, top + reach * 0.7 * slant],
      ]);
      return this.#stroke(cross, seatColor(seat), 2.5, 0.8);
    }
    Object.assign(context, { strokeStyle: this.surface.color(seatColor(seat)), lineWidth: 2 });
    disc(context, projection, x, y, 0, radius * 2.1);
    if (active) context.stroke();
    Object.assign(context, { strokeStyle: "#10141a", lineWidth: 1 });
    for (const z of [0, board.soldier_height / 2, board.soldier_height]) {
      disc(context, projection, x, y, z, radius);
      this.#fill(seatColor(seat));
      if (z !== board.soldier_height / 2) context.stroke();
    }
    if (reach >= 6)
      this.#label(id, ...projection.point(x, y, board.soldier_height * 0.85), inkOnSeat(seat), "bold 10px");
  }

  // A bot writes its notes as it sees the board, and seat 1 sees it mirrored.
  #paintNote({ at: [x, y], text, color, seat }) {
    const { context } = this;
    const [left, top] = this.projection.point(seat === 1 ? -x : x, y);
    context.beginPath();
    context.arc(left, top, 4, 0, 2 * Math.PI);
    Object.assign(context, {
      strokeStyle: this.surface.color(safeColor(color, "var(--text)")),
      lineWidth: 2,
    });
    context.stroke();
    if (text) this.#label(text.slice(0, 40), left, top - 25, "var(--text)", "11px");
  }
}
