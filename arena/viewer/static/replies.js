// What each seat said in a step: its reply, stderr, annotations and metrics.

import { badge, figure, h, safeColor, show } from "arena/dom.js";
import { faultText } from "arena/events.js";

const MOST_NOTES = 200;

export function noteRow({ at = [], text = "", color }) {
  const swatch = h("i.swatch", { style: { background: safeColor(color, "var(--muted)") } });
  return h(
    ".note",
    swatch,
    at.length > 0 && h("code.muted", at.map(figure).join(", ")),
    h("span.grow", text),
  );
}

const noteRows = (notes) => [
  notes.slice(0, MOST_NOTES).map(noteRow),
  notes.length > MOST_NOTES && h(".muted", `and ${figure(notes.length - MOST_NOTES)} more`),
];

function replyBlock(name, { seat, text, ms, fault, stderr, notes = [], metrics = {} }) {
  return h(
    ".reply",
    h(".row", badge(seat), h("b.grow.cut", name), h("span.muted", `${figure(ms)} ms`)),
    text != null && h("pre", text.trim() || h("span.muted", "(an empty line)")),
    fault && h(".bad", faultText(fault)),
    stderr && h("pre.stderr", { title: "stderr" }, stderr.trimEnd()),
    h(
      ".row",
      Object.entries(metrics).map(([metric, value]) => h("span.pill", `${metric} ${figure(value)}`)),
    ),
    noteRows(notes),
  );
}

export function createReplies(names, flogs, wholeLogs) {
  const [blocks, logs] = [h("div"), h("div")];
  let shownLogs;

  function update(view) {
    const overlay = flogs.notes(view.replyTurn);
    show(
      blocks,
      h("h3", view.replies.length ? view.replyTitle : "No replies here"),
      view.replies.map((reply) => replyBlock(names[reply.seat], reply)),
      overlay.length > 0 && h(".reply", h("b", "f-log"), noteRows(overlay)),
    );
    if (shownLogs === wholeLogs()) return;
    shownLogs = wholeLogs();
    const folded = (text, seat) =>
      h("details", h("summary", `All stderr of ${names[seat]} (seat ${seat})`), h("pre", text));
    show(
      logs,
      shownLogs.map((text, seat) => text && folded(text, seat)),
    );
  }

  return { element: h(".replies", blocks, logs, flogs.element), update };
}
