// The board seen from above and a little in front, so that height shows as a shift up the screen.

const FLATTEN = 0.88;
const RISE = 0.32;
const TALLEST = 8;
const PADDING = { left: 26, right: 12, top: 4, bottom: 20 };

/** From board coordinates to the canvas. `facing` is -1 where the picture is mirrored. */
export function project(board, { width, height }, facing, heightBelow) {
  const tall = board.height * FLATTEN + TALLEST * RISE;
  const room = { width: width - PADDING.left - PADDING.right, height: height - PADDING.top - PADDING.bottom };
  const unit = Math.max(0.5, Math.min(room.width / board.width, room.height / (tall + heightBelow)));
  const middleX = PADDING.left + room.width / 2;
  const middleY = PADDING.top + (room.height + unit * (TALLEST * RISE - heightBelow)) / 2;
  return {
    unit,
    key: [width, height, facing, devicePixelRatio].join(),
    point: (x, y, z = 0) => [middleX + facing * x * unit, middleY - (y * FLATTEN + z * RISE) * unit],
    ground: (left, top) => [(facing * (left - middleX)) / unit, (middleY - top) / unit / FLATTEN],
    frame: [
      middleX - (unit * board.width) / 2,
      middleY - (unit * FLATTEN * board.height) / 2,
      unit * board.width,
      unit * FLATTEN * board.height,
    ],
  };
}

export function disc(context, projection, x, y, z, radius) {
  context.beginPath();
  context.ellipse(
    ...projection.point(x, y, z),
    radius * projection.unit,
    radius * projection.unit * FLATTEN,
    0,
    0,
    2 * Math.PI,
  );
}

/** How high the picture's ground stands at a point. */
export function heightAt({ obstacles, craters }, x, y) {
  const covers = ([centreX, centreY, radius]) => (x - centreX) ** 2 + (y - centreY) ** 2 < radius ** 2;
  const height = obstacles.reduce(
    (most, obstacle) => (covers(obstacle) ? Math.max(most, obstacle[3]) : most),
    0,
  );
  return height && craters.some(covers) ? 0 : height;
}

/** Whether an obstacle stands between a point and the eye. */
export function isHidden(scene, [x, y, z]) {
  for (let height = z + 0.5; height <= TALLEST; height += 0.5) {
    if (heightAt(scene, x, y - ((height - z) * RISE) / FLATTEN) >= height) return true;
  }
  return false;
}

function sheet(left, top, width, height) {
  const canvas = new OffscreenCanvas(
    ...[width, height].map((size) => Math.max(1, Math.ceil(size * devicePixelRatio))),
  );
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(-left, -top);
  const stamp = (target, lift = 0) =>
    target.drawImage(
      canvas,
      left,
      top - lift,
      canvas.width / devicePixelRatio,
      canvas.height / devicePixelRatio,
    );
  return { context, stamp };
}

// An obstacle's footprint, less the craters and whatever overhangs the board.
function slice(projection, [x, y, radius], craters, fill) {
  const [left, top] = projection.point(x, y).map((middle) => Math.floor(middle - radius * projection.unit));
  const side = 2 * radius * projection.unit + 2;
  const { context, stamp } = sheet(left, top, side, side);
  context.rect(...projection.frame);
  context.clip();
  context.fillStyle = fill(context, left, side);
  disc(context, projection, x, y, 0, radius);
  context.fill();
  context.globalCompositeOperation = "destination-out";
  for (const [craterX, craterY, craterRadius] of craters) {
    disc(context, projection, craterX, craterY, 0, craterRadius);
    context.fill();
  }
  return stamp;
}

/** The obstacles, stacked from slices a pixel thick. The result stamps them on a context. */
export function buildTerrain(surface, projection, { obstacles, craters }) {
  const wall = (context, left, side) => {
    const shading = context.createLinearGradient(left, 0, left + side, 0);
    ["var(--wall-lit)", "var(--wall)"].forEach((color, stop) =>
      shading.addColorStop(stop, surface.color(color)),
    );
    return shading;
  };
  // Low ones first, so that a wall covers the roof that it passes through.
  const columns = obstacles
    .toSorted((a, b) => a[3] - b[3])
    .map((obstacle) => {
      const share = Math.round((100 * Math.min(obstacle[3], TALLEST)) / TALLEST);
      const roof = surface.color(`color-mix(in srgb, var(--roof-high) ${share}%, var(--roof-low))`);
      return {
        pixels: Math.round(Math.min(obstacle[3], TALLEST) * RISE * projection.unit),
        wall: slice(projection, obstacle, craters, wall),
        roof: slice(projection, obstacle, craters, () => roof),
      };
    });
  const { context, stamp } = sheet(0, 0, surface.width, surface.height);
  for (let lift = 0; columns.some((column) => column.pixels >= lift); lift++) {
    for (const column of columns.filter((each) => each.pixels >= lift))
      column[column.pixels > lift ? "wall" : "roof"](context, lift);
  }
  return stamp;
}
