// The two kinds of arithmetic that all checksums are made of. Parameters are as in the CRC RevEng catalogue.

/** @param {bigint} value @param {number} width */
function reflected(value, width) {
  return BigInt(`0b${[...value.toString(2).padStart(width, "0")].reverse().join("")}`);
}

// For each byte, what it does to a register of `size` bits. The register is reflected if the input is.
/** @param {number} size @param {number} width @param {bigint} poly @param {boolean} refin */
function crcTable(size, width, poly, refin) {
  const divisor = refin ? reflected(poly, width) : poly << BigInt(size - width);
  return Array.from({ length: 256 }, (_, byte) => {
    let rest = BigInt(byte) << BigInt(refin ? 0 : size - 8);
    for (let turn = 0; turn < 8; turn++) {
      const carry = refin ? rest & 1n : rest >> BigInt(size - 1);
      rest = BigInt.asUintN(size, refin ? rest >> 1n : rest << 1n) ^ (carry * divisor);
    }
    return rest;
  });
}

// Of up to 32 bits.
/** @param {number} width @param {bigint} poly @param {bigint} init @param {boolean} refin @param {boolean} refout @param {bigint} xorout */
export function crc(width, poly, init, refin, refout, xorout) {
  const table = Int32Array.from(crcTable(32, width, poly, refin), Number);
  const first = Number(refin ? reflected(init, width) : init << BigInt(32 - width)) | 0;
  const last = Number(xorout);
  return (/** @type {Uint8Array} */ data, /** @type {number} */ start, /** @type {number} */ stop) => {
    let rest = first;
    if (refin) for (let at = start; at < stop; at++) rest = table[(rest ^ data[at]) & 0xff] ^ (rest >>> 8);
    else for (let at = start; at < stop; at++) rest = table[(rest >>> 24) ^ data[at]] ^ (rest << 8);
    rest >>>= refin ? 0 : 32 - width;
    return ((refin === refout ? rest : Number(reflected(BigInt(rest), width))) ^ last) >>> 0;
  };
}

/** @param {number} width @param {bigint} poly @param {bigint} init @param {boolean} refin @param {boolean} refout @param {bigint} xorout */
export function wideCrc(width, poly, init, refin, refout, xorout) {
  const table = crcTable(width, width, poly, refin);
  return (/** @type {Uint8Array} */ data, /** @type {number} */ start, /** @type {number} */ stop) => {
    let rest = refin ? reflected(init, width) : init;
    for (let at = start; at < stop; at++) {
      const byte = Number(refin ? rest & 0xffn : rest >> BigInt(width - 8));
      rest = table[byte ^ data[at]] ^ (refin ? rest >> 8n : BigInt.asUintN(width, rest << 8n));
    }
    return (refin === refout ? rest : reflected(rest, width)) ^ xorout;
  };
}

// Of big-endian words, the last filled with zeros. If `isRunning`, it is the sum of the sums after each word.
/** @param {Uint8Array} data @param {number} start @param {number} stop @param {number} modulus @param {number} word @param {boolean} isRunning */
export function wordSum(data, start, stop, modulus, word, isRunning) {
  let [sum, sums] = [0, 0];
  for (let at = start; at < stop; at += word) {
    let value = data[at];
    for (let next = at + 1; next < at + word; next++) value = value * 256 + (next < stop ? data[next] : 0);
    sum += value;
    if (isRunning) sums += sum;
    if (sum + sums > 2 ** 50) [sum, sums] = [sum % modulus, sums % modulus]; // while they are still exact
  }
  return (isRunning ? sums : sum) % modulus;
}
