const MOST_BYTES = 256 * 1024;

// The hex columns of a dump of Wireshark, tcpdump -X, xxd or hexdump -C.
function withoutOffsets(text) {
  let size = 0;
  const rows = text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line, number) => {
      const [, offset, rest] = /^(?:0x)?([\da-f]{4,8})(?::\s+|\s+|$)(.*)/i.exec(line) ?? [];
      if (parseInt(offset, 16) !== size)
        throw new SyntaxError(`line ${number + 1} should start with the offset 0x${size.toString(16)}`);
      const [hex] = rest.replace(/^((?:[\da-f]{2} ){8}) (?=[\da-f]{2})/i, "$1").split(/ {2}|\t/); // Some have a gap after 8 bytes.
      size += hex.replaceAll(" ", "").length / 2;
      return hex;
    });
  return rows.join(" ");
}

// A line of candump, `123#aabb` or `can0  123  [2]  aa bb`, with SocketCAN's header. Other text stays as it is.
function withCanHeader(wire, text) {
  const [, id, data] =
    /(?:^|\s)([\da-f]{3}|[\da-f]{8})(?:##[\da-f]|#|\s+\[\d+\])(.*)/i.exec(text.trim()) ?? [];
  if (!id || text.trim().includes("\n")) return text;
  const bytes = wire.fromHex(data.replace(/ [RT]$|'.*/, "").replaceAll(".", ""));
  const header = new DataView(new ArrayBuffer(8));
  header.setUint32(0, parseInt(id, 16) | (id.length === 8 ? 1 << 31 : 0));
  header.setUint8(4, bytes.length);
  return wire.toHex(new Uint8Array([...new Uint8Array(header.buffer), ...bytes]), " ");
}

// Each `**` stands for the next of the bytes that are hidden. Throws SyntaxError.
function pastedBytes(wire, text, hidden) {
  if (text.length > 8 * MOST_BYTES) throw new SyntaxError(`this page reads up to ${MOST_BYTES} bytes`);
  if (wire.isCan) text = withCanHeader(wire, text);
  if (/^\s*0{4,8}( [\da-f]{2}){2,} *(\r|\n|$)/i.test(text)) {
    throw new SyntaxError(
      "the zeros at the start may be an offset or bytes: take them out, or the space after them",
    );
  }
  let next = 0;
  const hex = (/^\s*(0x)?0{4,8}(: | {2}|\t)/.test(text) ? withoutOffsets(text) : text)
    .replace(/^\s*[[{](\s*0x[^\]}]*)[\]}];?\s*$/i, " $1")
    .replaceAll("-", " ")
    .replace(/\*\*/g, (mark) => (next < hidden.length ? wire.toHex(hidden.subarray(next, ++next)) : mark));
  const frame = wire.fromHex(hex);
  if (frame.length > MOST_BYTES) throw new SyntaxError(`this page reads up to ${MOST_BYTES} bytes`);
  return frame;
}

// `mask` has a 1 for each byte of the frame that is hidden.
function maskedHex(frame, mask, start = 0, stop = frame.length) {
  const digits = (byte, at) => (mask[start + at] ? "**" : byte.toString(16).padStart(2, "0"));
  return Array.from(frame.subarray(start, stop), digits).join(" ");
}
