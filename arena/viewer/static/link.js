// The address names the position: `#turn=120`, or `#step=371` in the middle of a turn.
// `#turn=120&seat=1` names that seat's reply in the turn.

/** What the address asks for, or null: a `position`, or a `seat` and the `step` of its reply. */
export function linkedPlace(timeline) {
  const [, unit, digits, seat] = /^#(turn|step)=(\d+)(?:&seat=(\d+))?$/.exec(location.hash) ?? [];
  if (!unit) return null;
  const number = Number(digits);
  if (unit === "step") return { position: Math.min(number, timeline.last) };
  const step = seat === undefined ? null : timeline.stepOf(Number(seat), number);
  return step === null ? { position: timeline.endOf(number) } : { seat: Number(seat), step };
}

/** The address of a position, or with null that of the page alone. */
export function linkTo(timeline, position) {
  const url = new URL(location.href);
  const turn = timeline.outline[position]?.turn;
  if (position === null) url.hash = "";
  else url.hash = timeline.endOf(turn) === position ? `turn=${turn}` : `step=${position}`;
  return url.href;
}

/** A frame in a notebook has no address of its own. */
export const hasAddress = location.protocol !== "about:";
