// As bot.c, on Node's event loop.
import { createInterface } from "node:readline";

function cpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

let lines = 0;
createInterface({ input: process.stdin }).on("line", () => {
  lines += 1;
  if (lines === 13) console.log("soak");
  if (lines <= 13 || (lines - 13) % 4) return;
  const until = cpuMilliseconds() + Number(process.argv[2]);
  while (cpuMilliseconds() < until);
  console.log();
});
