// What selected bytes would be as the usual types.

const MOST_LETTERS = 200;
const YEAR_2000 = 946684800;
const YEAR_2050 = 2524608000;

/**
 * One byte is read with those after it, as every width. A longer selection is read as its own width.
 * @param {number[]} values The frame's bytes; NaN where they are hidden.
 * @param {number} start @param {number} end
 * @returns {string[][]} For each type its name, and its value as big-endian and, if that may differ, as little-endian.
 */
export function guesses(values, start, end) {
  const size = end - start;
  const widths = size === 1 ? [1, 2, 4, 8] : size <= 8 ? [size] : [];
  const rows = widths.flatMap((width) => {
    const bytes = values.slice(start, start + width);
    if (bytes.length < width || bytes.some(isNaN)) return [];
    const [big, little] = [numbers(bytes), numbers(bytes.toReversed())];
    const names = Object.keys({ ...big, ...little });
    return names.map((name) =>
      width === 1 ? [name, big[name]] : [name, big[name] ?? "", little[name] ?? ""],
    );
  });
  const bytes = values.slice(start, Math.min(end, start + MOST_LETTERS));
  if (bytes.some(isNaN)) return rows;
  const number = varint(size === 1 ? values.slice(start, start + 10) : bytes);
  if (number && number.size > 1 && (size === 1 || number.size === size))
    rows.push(["varint", `${number.value}`]);
  if (size === 4) rows.push(["ipv4", bytes.join(".")]);
  for (const encoding of size % 2 || !bytes.includes(0) ? ["utf-8"] : ["utf-8", "utf-16le", "utf-16be"]) {
    const text = new TextDecoder(encoding).decode(Uint8Array.from(bytes)).replace(/\0+$/, "");
    if (/^[^\p{C}\p{Zl}\p{Zp}\ufffd]+$/u.test(text.replace(/[\t\r\n]/g, " ")))
      rows.push([encoding, JSON.stringify(text)]);
  }
  return rows;
}

/** @param {number[]} bytes The most significant first. */
function numbers(bytes) {
  const [bits, view] = [8 * bytes.length, new DataView(Uint8Array.from(bytes).buffer)];
  const unsigned = bytes.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  /** @type {Record<string, string>} */
  const found = { [`u${bits}`]: `${unsigned}`, [`i${bits}`]: `${BigInt.asIntN(bits, unsigned)}` };
  if (bits === 16) found.f16 = rounded(half(Number(unsigned)), 4);
  if (bits === 32) found.f32 = rounded(view.getFloat32(0), 7);
  if (bits === 64) found.f64 = rounded(view.getFloat64(0), 15);
  const seconds = Number(unsigned) / (bits === 64 && unsigned > YEAR_2050 ? 1000 : 1);
  if (YEAR_2000 <= seconds && seconds < YEAR_2050)
    found[`time${bits}`] = new Date(seconds * 1000).toISOString().replace(".000", "");
  return found;
}

/** @param {number} number @param {number} digits */
function rounded(number, digits) {
  const short = Number(number.toPrecision(digits));
  return Math.abs(short) >= 1e10 ? short.toExponential() : `${short}`;
}

/** An IEEE 754 half: a sign, five bits of exponent and ten of fraction. @param {number} bits */
function half(bits) {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

/** Seven bits a byte, the lowest first, until a byte below 128. @param {number[]} bytes */
function varint(bytes) {
  const size = bytes.findIndex((byte) => !(byte >= 128)) + 1;
  if (!size || isNaN(bytes[size - 1])) return null;
  return {
    size,
    value: bytes.slice(0, size).reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 127), 0n),
  };
}
