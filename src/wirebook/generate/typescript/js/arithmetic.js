// Python's meaning of `%` and `//`, where JavaScript's differs: -7 % 4 is 1, and -7 // 4 is -2.

/** @param {any} left @param {any} right */
export function modulo(left, right) {
  const rest = left % right;
  return rest && rest < 0 !== right < 0 ? rest + right : rest;
}

/** @param {bigint} left @param {bigint} right */
export const bigQuotient = (left, right) => (left - modulo(left, right)) / right;

// To the nearest integer, and from halfway to the even one.
/** @param {number} value */
export function rounded(value) {
  const nearest = Math.round(value);
  return (nearest - value === 0.5 && nearest % 2 ? nearest - 1 : nearest) + 0;
}

// The float nearest to the exact quotient. Number(left) / Number(right) would round twice.
/** @param {bigint} left @param {bigint} right */
export function nearestFloat(left, right) {
  const [sign, size] = left < 0n ? [-1, -left] : [1, left];
  const shift = 64 + right.toString(2).length - size.toString(2).length; // so that the quotient has 64 bits
  const [above, below] = shift > 0 ? [size << BigInt(shift), right] : [size, right << BigInt(-shift)];
  const isInexact = above % below ? 1n : 0n; // so that just over halfway does not look like halfway
  return (sign * Number((above / below) | isInexact)) / 2 ** (shift >> 1) / 2 ** (shift - (shift >> 1));
}
