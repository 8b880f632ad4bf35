import assert from "node:assert/strict";
import * as postgresql from "./postgresql.mjs";
import * as rover from "./rover.mjs";
import * as ubx from "./ubx.mjs";

const ack = ubx.fromHex("b562 0501 0200 0608 163f");

{
  // A false start holds up the frames behind it for half a second.
  const reports = [];
  const connection = ubx.Connection.client({ onNoise: (noise) => reports.push(noise) });
  assert.deepEqual([connection.receive(), connection.tick(1000)], [undefined, Infinity]);
  connection.feed(Uint8Array.of(0xb5, 0x62, 1, 7, 0, 1, ...ack));
  assert.deepEqual([connection.receive(), connection.tick(2000)], [undefined, 2500]);
  assert.deepEqual([connection.receive(), connection.tick(2400)], [undefined, 2500]);
  assert.equal(connection.tick(2500), 2500);
  assert.deepEqual([...connection], [ubx.server.decode(ack)]);
  assert.deepEqual(
    reports.map(({ offset, bytes, cause }) => [offset, bytes.length, cause.code]),
    [[0, 6, "cut_short"]],
  );
}

{
  // Noise is not kept, and false starts that each claim 60 KB do not cost that each.
  const connection = ubx.Connection.client();
  connection.feed(new Uint8Array(1_000_000));
  assert.deepEqual(
    [connection.receive(), connection.buffered, connection.skipped],
    [undefined, 0, 1_000_000],
  );
  connection.feed(ubx.fromHex("b562 7777 00f0".repeat(20_000) + ubx.toHex(ack)));
  connection.feedEof();
  assert.deepEqual([...connection], [ubx.server.decode(ack)]);
}

for (const answer of ["S", "SR"]) {
  const connection = postgresql.Connection.client();
  assert.throws(() => connection.startTls(), /TLS starts in phase tls, not in startup/);
  connection.send({ message: "ssl_request" });
  connection.feed(Buffer.from(answer));
  assert.equal(connection.receive().message, "ssl_accepted");
  if (answer === "S") assert.equal((connection.startTls(), connection.phase), "startup");
  else assert.throws(() => connection.startTls(), { name: "StreamError" });
}

// A message that the sides share needs no origin.
const heartbeat = rover.fromHex("fd0900c801335400000056000000d4642076f10a88");
assert.deepEqual(
  rover.encode({ message: "HEARTBEAT", fields: rover.server.decode(heartbeat).fields }),
  heartbeat,
);
assert.throws(() => postgresql.encode({ message: "copy_done" }), /both sides send copy_done/);
