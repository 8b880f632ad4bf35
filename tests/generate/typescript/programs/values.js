import assert from "node:assert/strict";
import * as codec from "./codec.mjs";

const hex = "ffffffffffff ffffffffffffffff 0000000000000000 8100000001 4c05 02aabb 07";
const frame = Buffer.from(hex.replaceAll(" ", ""), "hex");
const message = codec.client.decode(frame);
frame.fill(0); // The message keeps no part of it.
const shape = { case: "line", fields: { length: 5 } };
const fields = {
  small: -1,
  big: 2n ** 64n - 1n,
  few: 0,
  bits: ["low", "top", 2 ** 32],
  shape,
  data: Uint8Array.of(0xaa, 0xbb),
};
assert.deepEqual(message, {
  origin: "client",
  message: "m",
  fields: { ...fields, extra: undefined, mood: 7 },
});
assert.deepEqual(codec.encode({ message: "m", fields }), codec.fromHex(hex));
assert.deepEqual(codec.client.decode(codec.fromHex(hex).buffer), message);
assert.equal(
  codec.client.decode(codec.encode({ message: "m", fields: { ...fields, data: null } })).fields.data,
  null,
);
assert.throws(
  () => codec.client.decode(hex),
  /TypeError: expected a Uint8Array or an ArrayBuffer, not string/,
);

for (const [change, text] of [
  [{ small: 1.5 }, "m.small: expected an integer, not number"],
  [{ small: "1" }, "m.small: expected an integer, not string"],
  [{ big: 1 }, "m.big: expected a bigint, not number"],
  [{ big: -1n }, "m.big: -1 is outside 0 to 18446744073709551615"],
  [{ few: undefined }, "m.few: is missing"],
  [{ data: undefined }, "m.data: is missing"],
  [{ few: 1 }, "m.extra: is needed, because few"],
  [{ bits: ["lows"] }, "m.bits: no value is named 'lows'; did you mean 'low'?"],
  [{ bits: 1 }, "m.bits: expected a list, not number"],
  [{ shape: { case: "lime" } }, "m.shape: there is no case 'lime'; did you mean 'line'?"],
  [
    { shape: { case: "line", length: 5 } },
    `m.shape: members go inside "fields", and 'length' stands outside`,
  ],
  [{ data: [1] }, "m.data: expected a Uint8Array, not Array"],
  [{ moood: 1 }, "m: there is no member 'moood'; did you mean 'mood'?"],
]) {
  assert.throws(() => codec.encode({ message: "m", fields: { ...fields, ...change } }), {
    name: "EncodeError",
    message: text,
  });
}
