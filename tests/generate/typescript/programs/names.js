import assert from "node:assert/strict";
import * as codec from "./codec.mjs";

const names = JSON.parse(process.argv[2]);
names.forEach((name, id) => {
  const frame = Uint8Array.of(id, ...names.keys());
  const message = codec.server.decode(frame);
  assert.equal(message.message, name);
  assert.deepEqual(message.fields, Object.fromEntries(names.map((each, at) => [each, at])));
  assert.deepEqual(codec.encode(codec.fromJson(JSON.parse(JSON.stringify(codec.toJson(message))))), frame);
  assert.deepEqual(
    codec.encode({ origin: "client", message: name }),
    Uint8Array.of(id, ...names.map(() => 9)),
  );
  const other = codec.client.decode(Uint8Array.of(99, id, id, 1));
  assert.deepEqual(other.fields, { a: name, b: { case: name, fields: {} }, c: { x: 1 } });
  assert.deepEqual(codec.encode(other), Uint8Array.of(99, id, id, 1));
});
