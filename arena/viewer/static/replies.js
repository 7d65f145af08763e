// What each seat said in a step: its reply, stderr, annotations and metrics.

import { badge, figure, h, safeColor, show } from "arena/dom.js";
import { faultText } from "arena/events.js";

const MOST_NOTES = 200;
const LAST_WORDS = 4000;

function noteRow({ at = [], text = "", color }) {
  const swatch = h("i.swatch", { style: { background: safeColor(color, "var(--muted)") } });
  return h(
    ".note",
    swatch,
    at.length > 0 && h("code.muted", at.map(figure).join(", ")),
    h("span.grow", text),
  );
}

export function noteRows(notes) {
  const rest = h("button", `Show ${figure(notes.length - MOST_NOTES)} more`);
  rest.addEventListener("click", () => rest.replaceWith(...noteRows(notes.slice(MOST_NOTES))));
  return [...notes.slice(0, MOST_NOTES).map(noteRow), ...(notes.length > MOST_NOTES ? [rest] : [])];
}

/** Why a reply lacks some of the annotations that its bot wrote, if it does. */
export const notesLeftOut = ({ notes_left_out: count }) =>
  count > 0 &&
  `${figure(count)} ${count === 1 ? "annotation is" : "annotations are"} left out: a record keeps 64 KiB a turn and 2 MiB a match.`;

/** What a bot wrote last before its fault. Its reply may lack the end, which the whole log always has. */
function lastWords(stderr, wholeLog = "") {
  if (!wholeLog || (stderr && wholeLog.endsWith(stderr.slice(-200)))) return stderr;
  return wholeLog.length > LAST_WORDS ? `…${wholeLog.slice(-LAST_WORDS)}` : wholeLog;
}

function replyBlock(name, reply, wholeLog) {
  const { seat, text, ms, fault, notes = [], metrics = {} } = reply;
  const stderr = fault ? lastWords(reply.stderr, wholeLog) : reply.stderr;
  // A time of 0 is one that was not measured, or that may not be shown.
  const time = ms > 0 && h("span.muted", `${ms < 0.01 ? "under 0.01" : figure(ms)} ms`);
  return h(
    fault ? ".reply.faulty" : ".reply",
    { "data-seat": seat },
    h(".row", badge(seat), h("b.grow.cut", name), time),
    text != null && h("pre", text.trim() || h("span.muted", "(an empty line)")),
    stderr && h("pre.stderr", { title: "stderr" }, stderr.trimEnd()),
    fault && h(".bad.cause", faultText(fault)),
    h(
      ".row",
      Object.entries(metrics).map(([metric, value]) => h("span.pill", `${metric} ${figure(value)}`)),
    ),
    notesLeftOut(reply) && h(".bad", notesLeftOut(reply)),
    noteRows(notes),
  );
}

const scrollToEnd = (box) => (box.scrollTop = box.scrollHeight);

export function createReplies(names, flogs, wholeLogs) {
  const [blocks, overlay, logs] = [h("div"), h("div"), h("div")];
  const element = h(".replies", blocks, overlay, logs, flogs.element);
  const shown = new Map();
  let wanted = null;

  // A part is made again only when it has changed, so that its reader keeps their place in it.
  function redo(part, key, content) {
    if (shown.get(part) === key) return;
    shown.set(part, key);
    show(part, content());
    part.querySelectorAll(".stderr").forEach(scrollToEnd);
  }

  function folded(text, seat) {
    const box = h("pre", text);
    const summary = h("summary", `All stderr of ${names[seat]} (seat ${seat})`);
    return h("details", { ontoggle: () => scrollToEnd(box) }, summary, box);
  }

  function update(view) {
    const logged = wholeLogs().map((text) => text.length);
    const groups = view.spoken.filter(({ replies }) => replies.length > 0);
    const block = (reply) => replyBlock(names[reply.seat], reply, wholeLogs()[reply.seat]);
    const group = ({ title, replies }) => [h("h3", title), replies.map(block)];
    const nothing = h("h3", view.over ? "The match is over" : "No replies here");
    redo(blocks, `${view.position} ${view.eye} ${groups.length} ${view.over} ${logged}`, () =>
      groups.length ? groups.map(group) : nothing,
    );
    const { flogNotes } = view;
    redo(
      overlay,
      `${view.position} ${flogs.edition()}`,
      () => flogNotes.length > 0 && h(".reply", h("b", "f-log"), noteRows(flogNotes)),
    );
    redo(logs, String(logged), () => wholeLogs().map((text, seat) => text && folded(text, seat)));
    if (wanted === null) return;
    const own = [...blocks.querySelectorAll(`[data-seat="${wanted}"]`)];
    const chosen = own.find((each) => each.matches(".faulty")) ?? own.at(-1);
    wanted = null;
    chosen?.classList.add("chosen");
    // Of a traceback that does not fit, the end says the most.
    for (const part of [chosen, chosen?.querySelector(".cause")]) part?.scrollIntoView({ block: "nearest" });
  }

  return { element, update, reveal: (seat) => (wanted = seat) };
}
