import assert from "node:assert/strict";
import * as codec from "./codec.mjs";
import * as raw from "./raw.mjs";
import zlib from "node:zlib";
import { createHash } from "node:crypto";
const noise = (size, seed) => createHash("shake128", { outputLength: size }).update(`${seed}`).digest();
const words = Buffer.from(
  Array.from(noise(20_000, 0), (byte) => ["ko ", "hane ", "joseki ", byte][byte % 4]).join(""),
);
const inputs = [Buffer.alloc(0), Buffer.of(7), Buffer.alloc(100_000), noise(70_000, 1), words];
const read = (frame) => Buffer.from(codec.client.decode(frame).fields.data);
for (const data of inputs) {
  for (const level of [0, 1, 9]) assert.deepEqual(read(zlib.deflateSync(data, { level })), data);
  const frame = codec.encode({ message: "m", fields: { data } });
  assert.deepEqual(zlib.inflateSync(frame), data);
  assert.ok(frame.length <= (data === words ? data.length / 2 : data.length + 16));
}
assert.throws(() => read(zlib.deflateSync(Buffer.alloc(100_001))), { code: "inflates_too_far" });

// Damage is refused exactly where zlib refuses it. Raw deflate has no checksum that would hide a difference.
const good = zlib.deflateRawSync(words.subarray(0, 600));
const outcome = (step) => {
  try {
    return step();
  } catch (error) {
    if (error instanceof TypeError) throw error;
  }
};
for (let bit = 0; bit < 8 * good.length; bit++) {
  const frame = Buffer.from(good);
  frame[bit >> 3] ^= 1 << (bit & 7);
  const theirs = outcome(() => zlib.inflateRawSync(frame, { info: true }));
  const wanted = theirs?.engine.bytesWritten === frame.length ? theirs.buffer : undefined;
  assert.deepEqual(
    outcome(() => Buffer.from(raw.client.decode(frame).fields.data)),
    wanted,
    `bit ${bit}`,
  );
}
