// The address names the position: `#turn=120`, or `#step=371` in the middle of a turn.

/** The position that the address asks for, or null. */
export function linkedPosition(timeline) {
  const [, unit, number] = /^#(turn|step)=(\d+)$/.exec(location.hash) ?? [];
  if (!unit) return null;
  return unit === "turn" ? timeline.endOf(Number(number)) : Number(number);
}

export function linkTo(timeline, position) {
  const { turn } = timeline.outline[position];
  const url = new URL(location.href);
  url.hash = timeline.endOf(turn) === position ? `turn=${turn}` : `step=${position}`;
  return url.href;
}

/** A frame in a notebook has no address of its own. */
export const hasAddress = location.protocol !== "about:";
