// The wire and stderr. All I/O blocks, so that a bot is a plain loop that needs no event loop.

import { createRequire } from "node:module";

// Importing one of Node's modules as an ES module loads all its lazy parts, which slows every start.
export const builtin = createRequire(import.meta.url);
const { readSync, writeSync } = builtin("node:fs");
const { Writable } = builtin("node:stream");

/** Thrown by a read once the arena has hung up; the game catches it. */
export class HungUp extends Error {}

const NEWLINE = 10;
const pause = new Int32Array(new SharedArrayBuffer(4));
let buffer = Buffer.allocUnsafe(1 << 16);
let lines = [];
let next = 0;
let unfinished = 0;

/** Node makes a pipe non-blocking once anything touches its stream. */
function blocking(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code === "EPIPE") process.exit(0);
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, 0.2);
    }
  }
}

export function write(descriptor, data) {
  const bytes = Buffer.from(data);
  for (let sent = 0; sent < bytes.length; ) sent += blocking(() => writeSync(descriptor, bytes, sent));
}

export function send(line) {
  write(1, `${line}\n`);
}

/** Waits for another whole line, or for the arena to hang up. */
export function atEnd() {
  while (next === lines.length) {
    if (unfinished === buffer.length) buffer = Buffer.concat([buffer], 2 * buffer.length);
    const size = blocking(() => readSync(0, buffer, unfinished, buffer.length - unfinished, null));
    if (size === 0) return true;
    const filled = unfinished + size;
    const end = buffer.lastIndexOf(NEWLINE, filled - 1);
    lines = end < 0 ? [] : buffer.toString("utf8", 0, end).split("\n");
    next = 0;
    unfinished = buffer.copy(buffer, 0, end + 1, filled);
  }
  return false;
}

export function readLine() {
  if (atEnd()) throw new HungUp();
  return lines[next++];
}

export function words(line) {
  return line.match(/\S+/g) ?? [];
}

export function numbers(line) {
  return words(line).map(Number);
}

// Nothing else may write to the wire, and text must not wait for an event loop that never turns.
const stderr = new Writable({
  write(chunk, _encoding, done) {
    write(2, chunk);
    done();
  },
});
Object.defineProperties(process, { stdout: { value: stderr }, stderr: { value: stderr } });
globalThis.console = new console.Console(stderr);
