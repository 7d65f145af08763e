// Halite in the viewer. scene.py describes the scene.

import { Surface } from "arena/canvas.js";
import { badge, figure, h, iconButton, show, stat } from "arena/dom.js";
import { noteRows } from "arena/replies.js";
import { Camera, bindGestures } from "game/camera.js";
import { Painter } from "game/painter.js";

// A bot's notes are about the position that it was sent, which is the one before its moves.
export const traits = { stepsPerSecond: 10, notesLookAhead: true };

const shipOn = (scene, [x, y]) =>
  Object.entries(scene.ships).find(([, ship]) => ship[1] === x && ship[2] === y);

function detail(seat, { scene }) {
  const ships = Object.values(scene.ships).filter((ship) => ship[0] === seat);
  const dropoffs = Object.values(scene.structures).filter(
    (each) => each.seat === seat && each.kind === "dropoff",
  );
  const cargo = ships.reduce((sum, ship) => sum + ship[3], 0);
  return h(
    ".detail",
    stat(ships.length, "ship"),
    stat(dropoffs.length, "dropoff"),
    stat(cargo, "aboard", ""),
  );
}

function shipRow([id, [seat, , , cargo, inspired]], replies) {
  const reply = replies.find((each) => each.seat === seat)?.text ?? "";
  const [order] = new RegExp(`m\\s*${Number(id)}\\s*[nsewo]|c\\s*${Number(id)}(?!\\d)`).exec(reply) ?? [];
  const marks = [
    inspired === 1 && h("span.pill", "inspired"),
    order && h("code.pill", { title: "Its next order" }, order),
  ];
  return h(".row", badge(seat), `Ship ${id} carries ${figure(cargo)}`, marks);
}

function inspection({ scene, notes, replies }, cell) {
  const index = cell[1] * scene.width + cell[0];
  const [ship, structure] = [shipOn(scene, cell), scene.structures[index]];
  // The map wraps, and so does a place that lies off it.
  const wrapped = (value, size) => ((Math.round(value) % size) + size) % size;
  const here = ({ at }) =>
    at?.length === 2 && wrapped(at[0], scene.width) === cell[0] && wrapped(at[1], scene.height) === cell[1];
  return [
    h(".row", h("b.grow", `Cell ${cell.join(", ")}`), `${figure(scene.cells[index])} halite`),
    structure && h(".row", badge(structure.seat), structure.kind === "shipyard" ? "Shipyard" : "Dropoff"),
    ship && shipRow(ship, replies),
    scene.events.filter(here).map((event) => h(".muted", event.text)),
    noteRows(notes.filter(here).map((note) => ({ ...note, at: [] }))),
  ];
}

function overview(scene, first) {
  const left = `${figure(scene.halite)} halite left, ${Math.round((100 * scene.halite) / (first.halite || 1))}%`;
  return [
    h(".row", h("b.grow", `${scene.width} × ${scene.height}`), left),
    h(".row.muted.key", "0", h("i.ramp.grow"), "1,000"),
    h(".muted.key", "○ empty   ● full   ◇ inspired   Click to inspect"),
  ];
}

function cameraControls(camera, redraw) {
  const act = (action) => () => {
    action();
    redraw();
  };
  const pan = (across, down) => act(() => camera.pan(across, down));
  const [closer, further, reset] = [
    () => camera.scale(1.5),
    () => camera.scale(1 / 1.5),
    () => camera.reset(),
  ].map(act);
  const tools = h(
    ".card.stage-tools",
    iconButton("Zoom in", "M12 6v12M6 12h12", closer),
    iconButton("Zoom out", "M6 12h12", further),
    iconButton("Whole map", "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4", reset),
  );
  const keys = [
    { keys: "w a s d", does: "Pan", on: { w: pan(0, -2), a: pan(-2, 0), s: pan(0, 2), d: pan(2, 0) } },
    {
      keys: "+ - 0",
      does: "Zoom in, out, or to the whole map",
      on: { "+": closer, "=": closer, "-": further, 0: reset },
    },
  ];
  return { tools, keys };
}

export function create(stage, shell, first) {
  const surface = new Surface(stage, shell, "The map");
  const camera = (shell.kept.camera ??= new Camera(first));
  const painter = new Painter(surface, camera);
  const { tools, keys } = cameraControls(camera, shell.redraw);
  let [view, hovered, picked] = [null, null, null];

  // A picked ship is followed as it moves.
  const marked = () => view.scene.ships[picked?.ship]?.slice(1, 3) ?? picked?.cell ?? hovered;

  function update(latest) {
    view = latest;
    show(shell.panel, marked() ? inspection(view, marked()) : overview(view.scene, first));
  }

  function hover(cell) {
    if (String(cell) === String(hovered)) return;
    hovered = cell;
    shell.refresh();
  }

  function pick(cell) {
    const again = picked && String(cell) === String(marked());
    picked = cell && !again ? { cell, ship: shipOn(view.scene, cell)?.[0] } : null;
    shell.refresh();
  }

  stage.append(tools);
  bindGestures(surface.canvas, camera, { moved: shell.redraw, hover, pick });
  return { keys, detail, update, paint: (_, progress) => painter.paint(view, progress, marked()) };
}
