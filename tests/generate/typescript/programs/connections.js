import assert from "node:assert/strict";
import * as kgs from "./kgs.mjs";
import * as mqtt from "./mqtt.mjs";
import * as tree from "./tree.mjs";

const fields = {
  client_id: "c",
  has_user_name: true,
  has_password: true,
  user_name: "ann",
  password: Uint8Array.of(1),
};
const connect = { message: "connect", fields };
assert.deepEqual(mqtt.toJson(connect, { hideSecrets: true }).fields.password, { hidden: true });
assert.throws(
  () => mqtt.fromJson(mqtt.toJson(connect, { hideSecrets: true })),
  /password: the value was hidden/,
);
const line = mqtt.toJson(connect);
assert.throws(
  () => mqtt.fromJson({ ...line, fields: { ...line.fields, password: "hunter2" } }),
  /secret, so its value is not shown/,
);

const loop = { label: 0, children: [] };
loop.children.push(loop);
assert.throws(() => tree.encode({ message: "m", fields: { root: loop } }), { code: "too_deep" });

const [client, server] = [mqtt.Connection.client(), mqtt.Connection.server({ maxFrame: 100 })];
assert.throws(() => client.send({ message: "pingresp" }), /the client does not send pingresp/);
server.feed(
  Buffer.concat([client.send(connect), Uint8Array.of(0xc1, 0), client.send({ message: "pingreq" })]),
);
assert.equal(server.receive().fields.user_name, "ann");
assert.throws(() => server.receive(), { name: "DecodeError", path: "retain", frame: Uint8Array.of(0xc1, 0) });
assert.deepEqual(
  [...server].map((each) => each.message),
  ["pingreq"],
);
server.feed(Uint8Array.of(0x30, 0x7f));
assert.throws(() => server.receive(), {
  name: "StreamError",
  reason: "a frame is longer than maxFrame, 100 bytes",
});
client.feed(Uint8Array.of(0xd0));
assert.equal(client.receive(), undefined);
client.feedEof();
assert.throws(() => client.receive(), /the stream ends inside a frame/);

assert.throws(() => kgs.Connection.client(), /needs the transform/);
