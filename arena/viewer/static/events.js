// What happened, as lists to click on.

import { badge, h, show } from "arena/dom.js";

// A long match has thousands of entries, so a list holds only those near the position.
const REACH = 60;

export const faultText = (fault) => `Ejected (${fault.kind})${fault.detail ? `: ${fault.detail}` : ""}`;

// An event that two seats saw, such as a theft, is listed once.
function secretEvents(secrets) {
  const seen = Object.entries(secrets).flatMap(([seat, events]) =>
    events.map((event) => [Number(seat), event]),
  );
  const groups = Map.groupBy(seen, ([, event]) => `${event.seat} ${event.text}`);
  return [...groups.values()].map((group) => ({ ...group[0][1], witnesses: group.map(([seat]) => seat) }));
}

/** The events and faults of one position. */
export function entriesAt(timeline, position) {
  const { turn, events, secrets } = timeline.outline[position];
  const faults = timeline.replies(position).filter((reply) => reply.fault);
  return [
    ...[...events, ...secretEvents(secrets)].map((event) => ({ ...event, position, turn })),
    ...faults.map(({ seat, fault }) => ({
      text: faultText(fault),
      seat,
      notable: true,
      fault,
      position,
      turn,
    })),
  ];
}

/** `everything` is a list that grows. */
export function createEventList(everything, playback, selector) {
  const element = h(selector);
  const rows = new Map();
  let shown = "";

  function row(entry) {
    const parts = [
      h("span.when", entry.turn),
      entry.seat != null && badge(entry.seat),
      h("span.grow", entry.text),
    ];
    const secret = entry.witnesses && h("span.pill", "secret");
    return h(
      entry.fault ? "button.event.bad" : "button.event",
      { onclick: () => playback.jump(entry.position) },
      parts,
      secret,
    );
  }

  function update(view) {
    const entries = everything.filter(
      ({ witnesses }) => !witnesses || view.eye === "all" || witnesses.includes(view.eye),
    );
    const current = entries.findLastIndex((entry) => entry.position <= view.position);
    const middle = Math.round(current / 20) * 20;
    const near = entries.slice(Math.max(0, middle - REACH), middle + REACH);
    const wanted = `${middle} ${near.length} ${view.eye}`;
    if (shown !== wanted) {
      rows.clear();
      near.forEach((entry) => rows.set(entry, row(entry)));
      show(element, near.length ? [...rows.values()] : h("p.muted", "Nothing so far."));
    }
    shown = wanted;
    for (const [entry, each] of rows) {
      each.classList.toggle("now", entry.position === view.position);
      each.classList.toggle("later", entry.position > view.position);
    }
    element.scrollTop = (rows.get(entries[current])?.offsetTop ?? 0) - element.clientHeight * 0.65;
  }

  return { element, update };
}
