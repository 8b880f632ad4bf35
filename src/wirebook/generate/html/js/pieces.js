// A frame's bytes, cut up by the members that hold them. It draws what examples.py and parts.html do.

const MOST_PIECES = 300;
const LONGEST_VALUE = 120;

function shownInteger(wire, number, { display, width, epoch }) {
  const hex = number.toString(16).padStart(Math.ceil(width / 4), "0");
  if (number < 0 && display !== "time") return `${number}`;
  if (display === "hex") return `0x${hex}`;
  if (display === "ipv4" || display === "mac") return shownBytes(wire, wire.fromHex(hex), display);
  if (display === "char") {
    const points =
      number > 0x10ffff ? wire.fromHex(hex.length % 2 ? `0${hex}` : hex).filter(Boolean) : [Number(number)];
    return `'${escapedText(String.fromCodePoint(...points))}'`;
  }
  const time = display === "time" && new Date(1000 * (Number(number) + epoch)).toJSON();
  return time ? time.replace(".000", "") : `${number}`;
}

function shownBytes(wire, data, display) {
  const hex = wire.toHex(data.subarray(0, LONGEST_VALUE));
  if (display === "mac") return wire.toHex(data.subarray(0, LONGEST_VALUE), ":");
  if (display?.startsWith("ipv") && data.length === 4) return data.join(".");
  if (display?.startsWith("ipv") && data.length === 16)
    return new URL(`x://[${hex.match(/.{4}/g).join(":")}]`).host.slice(1, -1);
  if (display === "uuid" && data.length === 16)
    return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const text = new TextDecoder().decode(data.subarray(0, 4 * LONGEST_VALUE), { stream: true });
  const isText = display !== "hex" && !/[\ufffd\p{C}]/u.test(text) && (text || !data.length);
  return isText ? `b"${escapedText(text)}"` : `<${wire.toHex(data.subarray(0, LONGEST_VALUE), " ")}>`;
}

// `member` has the hints. Of a struct, or a list of any but numbers, the parts say it all.
function shownValue(wire, value, type, member) {
  if (value === null || value === undefined) return type ? "null" : "";
  if (type instanceof wire.MaybeType) return shownValue(wire, value, type.inner, member);
  if (type instanceof wire.UnionType) return value.case;
  if (type instanceof wire.RecordType) return "";
  if (type instanceof wire.SetType)
    return (
      value.map((each) => (typeof each === "string" ? each : `0x${each.toString(16)}`)).join(" | ") || "0"
    );
  if (type instanceof wire.ListType) {
    if (!isNumber(wire, type.item)) return value.length ? `${value.length} items` : "[]";
    const item = (each) =>
      typeof each === "boolean" ? +each : shownValue(wire, each, type.item, { ...member, unit: "" }).trim();
    return `[${value.slice(0, LONGEST_VALUE).map(item).join(", ")}] ${member.unit ?? ""}`;
  }
  if (type instanceof wire.TextType) return `"${escapedText(value.slice(0, LONGEST_VALUE))}"`;
  if (value instanceof Uint8Array) return shownBytes(wire, value, member.display);
  if (typeof value === "string") return value; // A name has no unit.
  const isInteger = type instanceof wire.IntegerType || type instanceof wire.EnumType;
  return `${isInteger ? shownInteger(wire, value, member) : numberText(value)} ${member.unit ?? ""}`;
}

function isNumber(wire, type) {
  return [wire.IntegerType, wire.ScaledType, wire.FloatType, wire.BooleanType].some(
    (each) => type instanceof each,
  );
}

// Where the last of them ends that was read whole.
function endOf(spans, start) {
  const end = ({ subject: { bits }, start, end, children }) => {
    if (end === undefined) return endOf(children, start);
    return bits?.byte === undefined ? end : start - bits.byte + bits.size;
  };
  return spans.reduce((most, span) => Math.max(most, end(span)), start);
}

class Dissection {
  #room = MOST_PIECES;
  #isElsewhere = false; // after a pointer, whose items' bytes are shown where they stand

  constructor(wire, frame, mask, showsSecrets) {
    Object.assign(this, { wire, frame, mask, showsSecrets });
  }

  // With the bytes that no member has read.
  whole(spans, rest) {
    const [pieces, stop] = [this.#pieces(spans, {}, true), endOf(spans, 0)];
    const left = stop < this.frame.length && this.#leaf("piece unread", [this.#hex(stop)], rest);
    return element("div", { className: "pieces" }, pieces, left);
  }

  #hex(start, stop) {
    return this.#isElsewhere ? "" : `${maskedHex(this.frame, this.mask, start, stop)} `;
  }

  #leaf(className, code, name, value = "") {
    const text = value.trim().length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE - 1)}…` : value.trim();
    return element(
      "span",
      { className },
      element("code", {}, code),
      element("small", {}, name),
      element("b", {}, text),
    );
  }

  // Bit fields that share bytes stand together under them.
  #pieces(spans, holder, isColoured = false) {
    const groups = [];
    const isShown = ({ subject, start, end }) => !subject.isLabel && !(subject.isPadding && start === end);
    for (const span of spans.filter(isShown)) {
      const bits = !span.isCoded && span.end !== undefined && span.subject.bits;
      // Where members state their place, the run's first member may be absent, and its first bytes unused.
      const run = bits?.byte === undefined ? undefined : span.start - bits.byte;
      const follows = run === undefined ? bits && !bits.isFirst : run === groups.at(-1)?.run;
      if (follows && groups.at(-1)?.isRun) groups.at(-1).spans.push(span);
      else groups.push({ isRun: !!bits, run, spans: [span] });
    }
    const wasElsewhere = this.#isElsewhere;
    const drawn = groups.map(({ isRun, run, spans }) => {
      const start = run ?? Math.min(...spans.map((span) => span.start));
      const pieces = spans.map((span) =>
        this.#piece(span, holder, isRun ? this.#bits(span, start) : undefined),
      );
      spans.forEach(({ subject }, at) => {
        if (!isColoured || !subject.anchor) return;
        pieces[at].classList.add(subject.hue === undefined ? "grey" : `hue${subject.hue}`);
        pieces[at].dataset.member = subject.anchor;
      });
      this.#isElsewhere ||= spans[0].subject === "(pointer)";
      if (!isRun) return pieces[0];
      const hex = element("code", {}, this.#hex(start, endOf(spans, start)));
      return element(
        "span",
        { className: "piece compound run" },
        hex,
        element("span", { className: "pieces" }, pieces),
      );
    });
    this.#isElsewhere = wasElsewhere;
    return drawn;
  }

  #bits({ subject: { bits }, isSecret }, start) {
    if (isSecret && !this.showsSecrets) return "*".repeat(bits.width);
    const run = this.frame.slice(start, start + bits.size);
    const number = BigInt(`0x0${this.wire.toHex(bits.isLittle ? run.reverse() : run)}`) >> BigInt(bits.shift);
    return BigInt.asUintN(bits.width, number).toString(2).padStart(bits.width, "0");
  }

  #piece(span, holder, bits) {
    const { subject, children, end } = span;
    const member = subject.name === undefined ? (typeof subject === "number" ? holder : {}) : subject;
    const name = subject.name ?? (typeof subject === "number" ? `[${subject}]` : subject);
    const [className, stop] = [
      end === undefined ? "piece failed" : "piece",
      end ?? endOf(children, span.start),
    ];
    const isHidden = span.isSecret && !this.showsSecrets;
    const value = isHidden ? "hidden" : shownValue(this.wire, span.value, span.type, member);
    const count = children.findIndex((each) => !["(size)", "(count)", "(tag)"].includes(each.subject));
    const inner = count < 0 ? [] : children.slice(count);
    const start = Math.min(stop, endOf(count < 0 ? children : children.slice(0, count), span.start));
    const prefix = start > span.start && element("i", {}, this.#hex(span.start, start).trim());
    const list = span.type?.inner ?? span.type;
    if (
      bits ||
      isHidden ||
      !inner.length ||
      inner.length > this.#room ||
      span.isPartial ||
      isNumber(this.wire, list?.item)
    ) {
      const leaf = this.#leaf(
        className,
        bits ? [bits] : [prefix, prefix && " ", this.#hex(start, stop)],
        name,
        value,
      );
      leaf.firstChild.classList.toggle("bits", !!bits);
      return leaf;
    }
    this.#room -= inner.length;
    const after = endOf(inner, start);
    const own = (hex) => hex && element("span", { className: "piece" }, element("code", {}, hex, " "));
    const parts = [
      own(prefix),
      ...this.#pieces(inner, member),
      own(after < stop && element("i", {}, this.#hex(after, stop).trim())),
    ];
    const caption = element("small", {}, `${name} `, span.value?.case === value && element("b", {}, value));
    return element(
      "span",
      { className: `${className} compound` },
      element("span", { className: "pieces" }, parts),
      caption,
    );
  }
}
