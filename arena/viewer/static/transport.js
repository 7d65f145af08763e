// The bar under the picture: play, step, scrub and speed.

import { h, iconButton, show } from "arena/dom.js";
import { SPEEDS } from "arena/playback.js";

const PLAY = "M8 5v14l11-7z";
const PAUSE = "M9 5v14M15 5v14";

export function createTransport(playback) {
  const { timeline } = playback;
  const play = iconButton("Play", PLAY, () => playback.toggle());
  play.classList.add("primary");
  const slider = h("input", { type: "range", min: 0, "aria-label": "Position" });
  slider.addEventListener("input", () =>
    slider.valueAsNumber === timeline.last ? playback.toEnd() : playback.seek(slider.valueAsNumber),
  );
  const speed = h(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((value) => h("option", { value }, `${value}×`)),
  );
  speed.addEventListener("change", () => playback.setSpeed(Number(speed.value)));
  const marks = h(".marks");
  const turn = h("span.turn");
  const element = h(
    ".transport.card",
    iconButton("First position", "M6 5v14M18 6l-7 6 7 6", () => playback.jump(0)),
    iconButton("Step back", "M15 6l-7 6 7 6", () => playback.jump(playback.position - 1)),
    play,
    iconButton("Step forward", "M9 6l7 6-7 6", () => playback.jump(playback.position + 1)),
    iconButton("Last position", "M18 5v14M6 6l7 6-7 6", () => playback.toEnd()),
    h(".scrubber", marks, slider),
    turn,
    speed,
  );

  function update() {
    const label = playback.playing ? "Pause" : "Play";
    Object.assign(play, { title: label, ariaLabel: label });
    play.querySelector("path").setAttribute("d", playback.playing ? PAUSE : PLAY);
    Object.assign(slider, { max: timeline.last, value: playback.position });
    if (speed.value !== String(playback.speed)) speed.value = playback.speed;
    turn.textContent = `Turn ${timeline.outline[playback.position].turn} / ${timeline.outline.at(-1).turn}`;
  }

  function mark(entries) {
    const place = (entry) => Math.round((200 * entry.position) / Math.max(1, timeline.last)) / 2;
    const ticks = (selector, some) =>
      [...new Set(some.map(place))].map((at) => h(selector, { style: { left: `${at}%` } }));
    show(
      marks,
      ticks(".mark", entries),
      ticks(
        ".mark.fault",
        entries.filter((entry) => entry.fault),
      ),
    );
  }

  return { element, update, mark };
}
