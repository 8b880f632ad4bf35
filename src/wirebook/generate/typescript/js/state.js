// What a connection knows beside its bytes: each side's phase, and the values that it remembers.

import { brief, didYouMean } from "./words.js";

/** @typedef {{name: string, least: any, most: any, initial: any, names: Map<string, bigint>}} Variable */

// The numbers of the state that generated functions see. `Codec.enter` sets them before each use.
export const current = { numbers: /** @type {any[]} */ ([]) };

// A row of integers that never changes: the index of the client's phase, that of the server's, and the variables.
export class State {
  /** @param {string[]} phases @param {Variable[]} variables @param {any[]} numbers */
  constructor(phases, variables, numbers = [0, 0, ...variables.map((each) => each.initial)]) {
    this.phases = phases;
    this.variables = variables;
    this.numbers = numbers;
  }

  /** @param {string} origin @returns {string | undefined} */
  phase(origin) {
    return this.phases[this.numbers[origin === "client" ? 0 : 1]];
  }

  get remembered() {
    return Object.fromEntries(this.variables.map(({ name }, at) => [name, this.numbers[2 + at]]));
  }

  /** @param {string | undefined} phase @param {string} [origin] */
  inPhase(phase, origin) {
    if (phase === undefined) return this;
    const [index, numbers] = [this.phases.indexOf(phase), [...this.numbers]];
    if (index < 0)
      throw new RangeError(
        `there is no phase ${brief(phase)}; the phases are: ${this.phases.join(", ") || "none"}`,
      );
    if (origin !== "server") numbers[0] = index;
    if (origin !== "client") numbers[1] = index;
    return this.changedTo(numbers);
  }

  /** @param {Record<string, any>} values */
  remembering(values) {
    const [known, numbers] = [this.variables.map((each) => each.name), [...this.numbers]];
    for (const [name, value] of Object.entries(values)) {
      if (!known.includes(name))
        throw new RangeError(`there is no variable ${brief(name)}; ${didYouMean(name, known)}`);
      const { least, most, names } = this.variables[known.indexOf(name)];
      const number = typeof value === "string" || typeof value === "boolean" ? names.get(`${value}`) : value;
      if (!((typeof number === "bigint" || Number.isInteger(number)) && number >= least && number <= most)) {
        const named = names.size ? `, or one of ${[...names.keys()].join(", ")}` : "";
        throw new RangeError(`${name} cannot be ${brief(value)}; it is ${least} to ${most}${named}`);
      }
      numbers[2 + known.indexOf(name)] = typeof most === "bigint" ? BigInt(number) : Number(number);
    }
    return this.changedTo(numbers);
  }

  // The same object, if nothing changes.
  /** @param {any[]} numbers @returns {State} */
  changedTo(numbers) {
    const isSame = numbers.every((number, slot) => number === this.numbers[slot]);
    return isSame ? this : new State(this.phases, this.variables, numbers);
  }
}
