// Fluorine f-logs, `[{t, x, y, msg, color}, ...]`, as notes. `t` is the turn in which the bot wrote it.

import { figure, h, show } from "arena/dom.js";

const MOST_BYTES = 128 << 20;
// JSON.parse takes tens of bytes for each, and cannot be stopped halfway.
const [MOST_BRACKETS, MOST_COMMAS] = [3e6, 15e6];

// A bot that was killed leaves the list open, after a comma or in the middle of an entry.
function closed(text) {
  let [depth, end, quoted, brackets, commas] = [0, 1, false, 0, 0];
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (quoted && character === "\\") index++;
    else if (character === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (character === ",") commas++;
    else if (character === "}" && --depth === 0) end = index + 1;
    else if (character === "{" || character === "[") {
      brackets++;
      if (character === "{") depth++;
    }
  }
  if (brackets > MOST_BRACKETS || commas > MOST_COMMAS)
    throw new Error(
      `it is over the limit of ${figure(MOST_BRACKETS)} entries or ${figure(MOST_COMMAS)} values`,
    );
  return `${text.slice(0, end)}]`;
}

function parse(text) {
  if (!text.trim().startsWith("[")) throw new Error("it does not start with [");
  const entries = JSON.parse(closed(text.trim()));
  const placed = (entry) =>
    ["t", "x", "y"].every((key) => entry?.[key] != null && Number.isFinite(Number(entry[key])));
  const bad = entries.findIndex((entry) => !placed(entry));
  if (bad >= 0) throw new Error(`entry ${bad + 1} lacks a number for t, x or y`);
  if (entries.length === 0) throw new Error("it has no entries");
  return entries;
}

const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
const asNote = ({ x, y, msg, color }) => ({
  at: [Number(x), Number(y)],
  text: asText(msg),
  color: asText(color),
});

export function createFlogs({ changed, complain, signal }) {
  const logs = new Map();
  let edition = 0;
  const list = h("div");
  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => {
      addFiles(picker.files);
      picker.value = ""; // or choosing the same file again would be no change
    },
  });

  function change() {
    edition++;
    changed();
  }

  /** A log takes the place of an earlier one with its `key`. */
  function add({ name, text }, key = name) {
    try {
      const entries = parse(text);
      const box = h("input", { type: "checkbox", checked: true, onchange: change });
      const row = h(
        "label.row",
        box,
        h("span.grow.cut", name),
        h("span.muted", `${figure(entries.length)} entries`),
      );
      logs.set(key, { box, row, turns: Map.groupBy(entries, (entry) => Number(entry.t)) });
      show(
        list,
        [...logs.values()].map((log) => log.row),
      );
      change();
    } catch (error) {
      complain(`${name} is not an f-log: ${error.message}`);
    }
  }

  async function addFiles(files) {
    for (const file of [...files]) {
      if (file.size > MOST_BYTES) complain(`${file.name} is over ${MOST_BYTES >> 20} MiB`);
      else add({ name: file.name, text: await file.text() });
    }
  }

  function drop(event) {
    event.preventDefault();
    addFiles(event.dataTransfer.files);
  }

  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", drop, { signal });
  const notes = (turn) =>
    [...logs.values()].flatMap((log) => (log.box.checked && log.turns.get(turn)) || []).map(asNote);
  return {
    element: h(".flogs", list, h("button", { onclick: () => picker.click() }, "Add an f-log…"), picker),
    // Two bots' logs from two folders may have one name.
    add: (flog) => add(flog, logs.has(flog.name) ? flog : flog.name),
    notes,
    edition: () => edition,
  };
}
