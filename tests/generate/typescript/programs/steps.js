// Runs many generated modules in one process. Reads [[file, [[step, ...arguments], ...]], ...] as JSON.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

function attempt(codec, step) {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof codec.CodecError)) throw error;
    const { code, path, offset, message } = error;
    return { error: { code, path, offset, text: message } };
  }
}

const stateOf = (codec, [phase, remembered] = []) => codec.state(phase ?? undefined, remembered);

const STEPS = {
  decode(codec, origin, hex, when) {
    const message = codec[origin].decode(Buffer.from(hex, "hex"), stateOf(codec, when));
    const again = attempt(codec, () => codec.toHex(codec.encode(message, stateOf(codec, when))));
    return { line: codec.toJson(message), again };
  },

  encode: (codec, line, when) => codec.toHex(codec.encode(codec.fromJson(line), stateOf(codec, when))),

  roundTrip: (codec, line, when) => STEPS.decode(codec, line.origin, STEPS.encode(codec, line, when), when),

  send: (codec, line, transport) =>
    codec.toHex(codec.Connection[line.origin]({ plain: true, transport }).send(codec.fromJson(line))),

  split(codec, origin, hex) {
    const connection = codec.Connection[origin === "client" ? "server" : "client"]({ plain: true });
    return connection.split(codec.fromHex(hex)).map((part) => codec.toHex(part));
  },

  stream(codec, origin, hex, step, transport, closes) {
    const [data, seen] = [codec.fromHex(hex), []];
    const onNoise = ({ offset, size }) =>
      seen.push({ noise: codec.toHex(data.subarray(offset, offset + size)) });
    const connection = codec.Connection[origin === "client" ? "server" : "client"]({
      plain: true,
      transport,
      onNoise,
    });
    const drain = () => {
      for (let found; (found = attempt(codec, () => connection.receive()));) {
        seen.push(found.error ? found : { line: codec.toJson(found) });
      }
    };
    try {
      for (let at = 0; at < data.length; at += step) {
        connection.feed(data.subarray(at, at + step));
        drain();
      }
      if (closes) {
        connection.feedEof();
        drain();
      }
    } catch (error) {
      if (!(error instanceof codec.StreamError)) throw error;
      return { seen, end: "broken" };
    }
    return { seen, end: connection.buffered ? "cut" : closes ? "closed" : null };
  },
};

const results = [];
for (const [file, steps] of JSON.parse(readFileSync(0, "utf8"))) {
  const codec = await import(pathToFileURL(file));
  results.push(
    steps.map(([step, ...given]) => {
      try {
        return attempt(codec, () => STEPS[step](codec, ...given));
      } catch (error) {
        return { crash: error.stack };
      }
    }),
  );
}
// JSON.stringify would write -0 as 0.
const text = JSON.stringify(results, (_, value) => (Object.is(value, -0) ? "\0minus zero" : value));
process.stdout.write(text.replaceAll('"\\u0000minus zero"', "-0.0"));
