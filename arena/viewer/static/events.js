// What happened, as lists to click on.

import { badge, h, show } from "arena/dom.js";

// A long match has thousands of entries. The browser lays out only the groups that are in sight.
const GROUP_ROWS = 100;

export const faultText = ({ kind, detail }) =>
  `Ejected${kind === "ejected" ? "" : ` (${kind})`}${detail ? `: ${detail}` : ""}`;

// An event that two seats saw, such as a theft, is listed once.
function secretEvents(secrets) {
  const seen = Object.entries(secrets).flatMap(([seat, events]) =>
    events.map((event) => [Number(seat), event]),
  );
  const groups = Map.groupBy(seen, ([, event]) => `${event.seat} ${event.text}`);
  return [...groups.values()].map((group) => ({ ...group[0][1], seenBy: group.map(([seat]) => seat) }));
}

/** The faults and events of one step. A fault's position is the one at which its reply is shown. */
export function entriesOf(timeline, step, { arrange, positionOf }) {
  const { events, secrets, turn: lastTurn } = timeline.outline[step];
  const turn = timeline.steps[step - 1]?.turn ?? 0;
  const faults = timeline.replies(step).filter((reply) => reply.fault);
  const seats = timeline.greetings.length;
  const told = arrange?.(events, secretEvents(secrets), { turn, lastTurn, seats }) ?? [
    ...events,
    ...secretEvents(secrets),
  ];
  return [
    ...faults.map(({ seat, fault }) => ({
      text: faultText(fault),
      seat,
      notable: true,
      fault,
      step,
      position: positionOf(step),
      turn,
    })),
    ...told.map((event) => ({ turn, ...event, position: step })),
  ];
}

/** `entries` is a list that grows, in order of position. With `soFar`, those to come are left out. */
export function createEventList(entries, visit, { soFar = false } = {}) {
  const element = h(soFar ? ".events.so-far" : ".events");
  const nothing = h("p.muted", "Nothing so far.");
  let [rows, read, eye, position] = [[], 0, null, null];

  function append(entry) {
    const button = h(
      entry.fault ? "button.event.later.bad" : "button.event.later",
      { onclick: () => visit(entry) },
      h("span.when", entry.turn),
      entry.seat != null && badge(entry.seat),
      h("span.grow", entry.text),
      entry.seenBy && h("span.pill", "secret"),
    );
    if (rows.length % GROUP_ROWS === 0) element.append(h(".group"));
    element.lastChild.append(button);
    rows.push({ entry, button, state: 1 });
  }

  function update(view) {
    if (eye !== view.eye) [rows, read, position] = [[], 0, null];
    if (eye !== view.eye) show(element, nothing);
    eye = view.eye;
    for (; read < entries.length && (!soFar || entries[read].position <= view.position); read++) {
      const { seenBy } = entries[read];
      if (!seenBy || eye === "all" || seenBy.includes(eye)) append(entries[read]);
    }
    for (const row of rows) {
      const state = Math.sign(row.entry.position - view.position);
      if (state === row.state) continue;
      row.state = state;
      row.button.classList.toggle("now", state === 0);
      row.button.classList.toggle("later", state > 0);
    }
    const current = rows.findLast((row) => row.state <= 0);
    nothing.hidden = Boolean(soFar ? current : rows.length);
    // Only a move scrolls the list, so that it stays where its reader has put it.
    if (position !== view.position) {
      const top = current?.button.getBoundingClientRect().top ?? -Infinity;
      element.scrollTop += Math.max(
        -element.scrollTop,
        top - element.getBoundingClientRect().top - element.clientHeight * 0.65,
      );
    }
    position = view.position;
  }

  return { element, update, open: () => (position = null) };
}
