// The timing half of javascript_bench.py.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [ours, theirs] = process.argv.slice(2);
const kgs = await import(ours);
const require = createRequire(theirs);
const [{ KgsFrame }, { KaitaiStream }] = [require(theirs), require("kaitai-struct")];
const kaitai = (frame) => new KgsFrame(new KaitaiStream(frame));

// Kaitai Struct keeps the integers of the wire, where we give names, sets, booleans and fractions.
function assertSame(our, their, name) {
  if (Array.isArray(our) && Array.isArray(their)) {
    assert.equal(our.length, their.length);
    our.forEach((item, at) => assertSame(item, their[at]));
  } else if (our?.fields) assertSame(our.fields, their.body);
  else if (their?.flagsAndRank)
    assert.deepEqual([our.name, our.rank], [their.name, their.flagsAndRank >>> 24]);
  else if (typeof their === "object") for (const key in our) assertSame(our[key], their[key], key);
  else if (typeof our === typeof their)
    assert.ok(our === their || our === their / { komi: 2, time: 1000 }[name], name);
  else assert.equal(typeof their, "number", name);
}

let kept; // so that no call is optimised away

function microseconds(call, argument, count) {
  const start = process.cpuUsage();
  for (let turn = 0; turn < count; turn++) kept = call(argument);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / count;
}

function bestTimes(...contenders) {
  const counts = contenders.map(([call, argument]) => {
    let count = 10;
    while (microseconds(call, argument, count) * count < 20_000) count *= 2;
    return count;
  });
  const rounds = Array.from({ length: 15 }, () =>
    contenders.map((each, at) => microseconds(...each, counts[at])),
  );
  return contenders.map((_, at) => Math.min(...rounds.map((times) => times[at])));
}

const row = (label, ...cells) =>
  console.log(label.padEnd(24) + cells.map((cell) => cell.padStart(12)).join(""));
row("", "decode µs", "Kaitai µs", "v. Kaitai", "encode µs");
for (const [label, origin, hex] of JSON.parse(readFileSync(0, "utf8"))) {
  const [frame, decode] = [kgs.fromHex(hex), kgs[origin].decode];
  const message = decode(frame);
  assertSame(message, kaitai(frame.buffer));
  assert.deepEqual(kgs.encode(message), frame);
  const [our, their, encoding] = bestTimes([decode, frame], [kaitai, frame.buffer], [kgs.encode, message]);
  row(label, our.toFixed(2), their.toFixed(2), `${(their / our).toFixed(1)}x`, encoding.toFixed(2));
}
assert.ok(kept);
