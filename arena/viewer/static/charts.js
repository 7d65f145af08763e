// Each seat's score and thinking time over the match. A click goes to that position.

import { badge, figure, h, seatColor, show, svg } from "arena/dom.js";

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value || 1));
  return [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].find((step) => step * power >= value) * power;
}

function createChart(title, seats, playback, valueAt, onlyIfMeasured = false) {
  const plot = svg("svg", {
    viewBox: "0 0 1000 100",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": title,
  });
  const [legend, axis, cursor] = [h(".legend"), h(".axis"), h(".cursor")];
  const area = h(".plot", plot, cursor);
  const element = h(".chart", h("h3", title), h(".chart-body", axis, area), legend);
  const visit = (event) => {
    const { left, width } = area.getBoundingClientRect();
    if (event.buttons) playback.seek(((event.clientX - left) / width) * playback.timeline.last);
  };
  area.addEventListener("pointerdown", visit);
  area.addEventListener("pointermove", visit);

  function redraw() {
    const { outline, last } = playback.timeline;
    const lines = seats.map((seat) =>
      outline
        .map((_, position) => [position, valueAt(seat, position)])
        .filter(([, value]) => Number.isFinite(value)),
    );
    const values = lines.flat().map(([, value]) => value);
    element.hidden = onlyIfMeasured && !values.some(Boolean);
    const high = roundUp(values.reduce((a, b) => Math.max(a, b), 0));
    const low = values.reduce((a, b) => Math.min(a, b), 0);
    const point = ([x, y]) =>
      `${((1000 * x) / (last || 1)).toFixed(1)},${((100 * (high - y)) / (high - low)).toFixed(1)}`;
    show(
      plot,
      lines.map((line, seat) =>
        svg("polyline", { points: line.map(point).join(" "), style: { stroke: seatColor(seat) } }),
      ),
    );
    show(
      axis,
      [high, (high + low) / 2, low].map((value) =>
        h("span", value >= 1e4 ? `${figure(value / 1000)}k` : figure(value)),
      ),
    );
  }

  function update() {
    cursor.style.left = `${(100 * playback.position) / (playback.timeline.last || 1)}%`;
    const values = seats.map((seat) => [seat, valueAt(seat, playback.position)]);
    show(
      legend,
      values.map(([seat, value]) => Number.isFinite(value) && h("span", badge(seat), figure(value))),
    );
  }

  return { element, redraw, update };
}

/** A person's own time is left out: it would flatten the bots'. */
export function createCharts(seats, playback, ownSeat) {
  const { timeline } = playback;
  const score = (seat, position) => timeline.outline[position].scores[seat];
  const time = (seat, position) =>
    timeline.steps[position - 1]?.replies.find((reply) => reply.seat === seat && seat !== ownSeat)?.ms;
  const charts = [
    createChart("Score", seats, playback, score),
    createChart("Time per turn, ms", seats, playback, time, true),
  ];
  let drawn = -1;

  function update() {
    if (drawn !== timeline.last) charts.forEach((chart) => chart.redraw());
    drawn = timeline.last;
    charts.forEach((chart) => chart.update());
  }

  return {
    element: h(
      ".charts",
      charts.map((chart) => chart.element),
    ),
    update,
  };
}
