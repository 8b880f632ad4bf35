// The panel in which a frame is tried. There is one, and it moves to where it is asked for.

const SIDES = ["client", "server"];

class Panel {
  #origin; // undefined for either, as is
  #phase; // for any
  #remembered = new Map(); // as typed
  #showsSecrets = false;
  #hidden = new Uint8Array(0); // the bytes that the box shows as **
  #frame;
  #reading;
  #fields; // in the JSON form; they and the frame follow whichever was changed last
  #form;
  #followsValues = false;

  constructor(wire) {
    this.wire = wire;
    this.hex = textBox("textarea", "", (_, event) => this.#decode(event.inputType === "insertFromPaste"));
    Object.assign(this.hex, {
      ariaLabel: "Bytes",
      rows: 2,
      placeholder: wire.isCan
        ? "Paste one frame as candump writes it: 123#aabb"
        : "Paste one frame as hex, or as a dump",
    });
    this.hex.onblur = () => this.#maskHex();
    this.settings = element("div", { className: "settings" });
    this.verdict = element("div", { className: "verdict", role: "status" });
    this.pieces = element("div", {});
    this.values = element("div", { className: "values", role: "group", ariaLabel: "Values" });
    const close = button("×", () => this.#close(), {
      className: "close",
      ariaLabel: "Close",
      title: "Close",
    });
    const bytes = element(
      "div",
      { className: "bytes" },
      element("div", { className: "answer" }, this.hex, this.verdict),
      this.pieces,
    );
    const head = element("header", {}, element("b", {}, "Try a frame"), this.settings, close);
    this.section = element("section", { id: "trial", ariaLabel: "Try a frame" }, head, bytes, this.values);
    // Not `onkeydown`, where a result of false would swallow the key.
    this.section.addEventListener("keydown", (event) => event.key === "Escape" && this.#close());
  }

  // With an example's bytes, or with a kind of message to fill in, or else empty.
  open(opener, place, { origin, phase, remembered = {}, hex = "", kind }) {
    [this.opener, this.#origin, this.#phase] = [opener, origin, phase ?? undefined];
    [this.#remembered, this.#showsSecrets] = [new Map(Object.entries(remembered)), false];
    place.after(this.section);
    this.#drawSettings();
    this.hex.value = hex;
    this.#decode(true);
    if (kind) this.#startBlank(kind, origin);
    this.section.scrollIntoView({ block: "nearest" });
    (this.values.querySelector("input, select") ?? this.hex).focus({ preventScroll: true });
  }

  // Only the encoder knows which guards hold for the blank values, so it is asked until it misses no member.
  #startBlank(kind, origin) {
    [this.#reading, this.#fields] = [{ kind, origin, state: this.#states()[0] }, blank(this.wire, kind.type)];
    let missed;
    while ((missed = kind.type.slots.get(this.#encode()?.path)) && !Object.hasOwn(this.#fields, missed.name))
      this.#fields = { ...this.#fields, [missed.name]: blank(this.wire, missed.type.inner) };
    this.#drawForm();
    this.#encode();
  }

  #close() {
    this.section.remove();
    this.opener.focus();
  }

  #drawSettings() {
    const { phases, variables, remembered } = this.wire.codec.start;
    const labelled = (text, control) => element("label", {}, text, control);
    const choice = (any, names, chosen, set) =>
      dropDown([any, ...names], names.indexOf(chosen) + 1, (at) => (set(names[at - 1]), this.#decode()));
    const refresh = () => (this.#followsValues ? this.#encode() : this.#decode());
    const reveal = (isOn) => {
      this.#showsSecrets = isOn;
      if (!this.#followsValues) return this.#decode(true);
      this.#drawForm();
      this.#encode();
    };
    const parts = [
      labelled(
        "Sent by",
        choice("either side", SIDES, this.#origin, (side) => (this.#origin = side)),
      ),
      phases.length > 0 &&
        labelled(
          "Phase",
          choice("any", phases, this.#phase, (name) => (this.#phase = name)),
        ),
      ...variables.map(({ name }) => {
        const value = this.#remembered.get(name) ?? `${remembered[name]}`;
        return labelled(
          name,
          textBox("input", value, (text) => (this.#remembered.set(name, text), refresh())),
        );
      }),
      this.wire.hasSecrets && element("label", {}, checkBox(this.#showsSecrets, reveal), "Show secrets"),
    ];
    this.settings.replaceChildren(...parts.filter(Boolean));
  }

  // Throws RangeError.
  #states(phase = this.#phase) {
    const start = this.wire.codec.start;
    const number = (text) => (/^(-?\d+|0x[\da-f]+)$/i.test(text) ? BigInt(text) : text);
    const state = start.remembering(
      Object.fromEntries([...this.#remembered].map(([name, text]) => [name, number(text.trim())])),
    );
    return phase || !start.phases.length
      ? [state.inPhase(phase)]
      : start.phases.map((each) => state.inPhase(each));
  }

  // Runs a step that may refuse what was typed.
  #attempt(step) {
    try {
      step();
      this.section.classList.remove("stale");
    } catch (thrown) {
      const isWorded = [SyntaxError, RangeError, this.wire.EncodeError].some(
        (kind) => thrown instanceof kind,
      );
      const error = isWorded
        ? thrown
        : new this.wire.EncodeError(this.wire.faultOf(thrown, this.#reading?.kind?.name));
      this.verdict.replaceChildren(element("p", { className: "problem" }, escapedText(error.message)));
      this.section.classList.add("stale");
      return error;
    }
  }

  #decode(rewritesHex = false) {
    [this.#followsValues, this.#frame, this.#reading, this.#fields] = [false];
    this.verdict.replaceChildren();
    this.pieces.replaceChildren();
    this.#attempt(() => {
      if (!this.hex.value.trim()) return;
      this.#frame = pastedBytes(this.wire, this.hex.value, this.#hidden);
      this.#show(readingsOf(this.wire, this.#frame, this.#origin ? [this.#origin] : SIDES, this.#states()));
      const { kind, fault, hidesBody, value } = this.#reading;
      if (kind && !fault && !hidesBody) this.#fields = kind.type.toJson(value, { depth: 0 });
      if (rewritesHex) this.#writeHex();
    });
    this.#drawForm();
  }

  #encode() {
    const { kind, origin, state: before } = this.#reading;
    this.#followsValues = true;
    const error = this.#attempt(() => {
      const [state] = this.#states(before.phase(origin));
      const fields = kind.type.fromJson(this.#fields, { depth: 0 });
      this.#frame = this.wire.codec.encode({ origin, message: kind.name, fields }, state);
      this.#show(readingsOf(this.wire, this.#frame, [origin], [state]));
      this.#writeHex();
    });
    this.#form?.blame(error?.path);
    return error;
  }

  #writeHex() {
    const { mask } = this.#reading;
    this.hex.value = maskedHex(this.#frame, mask);
    this.#hidden = this.#frame.filter((_, at) => mask[at]);
  }

  // What was typed by hand is hidden only once the typing is over.
  #maskHex() {
    if (this.#reading?.mask?.includes(1) && !this.#followsValues) this.#writeHex();
  }

  #show([best, ...others]) {
    const frame = this.#frame;
    this.#reading = this.#showsSecrets ? { ...best, mask: [] } : withoutSecrets(this.wire, frame, best);
    const { spans, mask, attempts, fault, hidesBody } = this.#reading;
    const rest = mask.at(-1) ? "may hold a secret" : fault ? "not read" : "";
    this.pieces.replaceChildren(
      new Dissection(this.wire, frame, mask, this.#showsSecrets).whole(spans, rest),
    );
    const problems = fault ? attempts.map((each) => new this.wire.DecodeError(each.fault).message) : [];
    const rivals = others.filter(
      (each, at) =>
        merit(each) === 3 &&
        ![best, ...others.slice(0, at)].some(({ kind }) => kind?.anchor === each.kind.anchor),
    );
    const lines = [
      element(
        "p",
        {},
        this.#title(best),
        element("small", {}, `${frame.length} ${frame.length === 1 ? "byte" : "bytes"}`),
      ),
      ...problems.slice(0, 8).map((text) => element("p", { className: "problem" }, escapedText(text))),
      problems.length > 8 && element("p", {}, `and ${problems.length - 8} more messages that do not fit`),
      hidesBody &&
        element(
          "p",
          { className: "note" },
          "It may be a message that holds a secret, so only its header is shown.",
        ),
      rivals.length > 0 &&
        element(
          "p",
          { className: "note" },
          "It also reads as",
          rivals.slice(0, 4).map((each) => this.#rival(each)),
        ),
    ];
    this.verdict.replaceChildren(...lines.filter(Boolean));
  }

  #title({ kind, origin, state, fault, value }) {
    const side = element(
      "span",
      { className: `origin ${origin}` },
      origin === "client" ? "client → server" : "server → client",
    );
    const phase = state.phase(origin) && element("small", {}, `in phase ${state.phase(origin)}`);
    if (kind) return [fault && "Fails as", element("a", { href: `#${kind.anchor}` }, kind.name), side, phase];
    return [fault ? "Not a frame" : `No message has the id 0x${value.id.toString(16)}`, side, phase];
  }

  #rival({ kind, origin, state }) {
    const phase = state.phase(origin);
    return button(`the ${origin}’s ${kind.name}${phase ? ` in phase ${phase}` : ""}`, () => {
      [this.#origin, this.#phase] = [origin, phase];
      this.#drawSettings();
      this.#decode();
    });
  }

  #drawForm() {
    const type = this.#fields && this.#reading.kind.type;
    this.#form = type?.slots.size ? new Form(this.wire, this.#showsSecrets, () => this.#encode()) : undefined;
    this.values.replaceChildren(...(this.#form ? [this.#form.record(type, this.#fields)] : []));
  }
}

// The codec may be larger than all else on the page, so it stays packed until it is first needed.
async function unpackedCodec() {
  const packed = new Blob([Uint8Array.from(atob(PACKED_CODEC), (each) => each.charCodeAt(0))]);
  const text = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).text();
  document.body.append(element("script", { text }));
  return loadCodec();
}

let loading;

function opener(label, ariaLabel, place, start) {
  const made = button(
    label,
    async () => {
      const panel = await (loading ??= unpackedCodec().then((wire) => new Panel(wire)));
      panel.open(made, place, start(panel.wire));
    },
    { className: "try", ariaLabel },
  );
  return made;
}

document
  .querySelector(".facts")
  .append(opener("Try a frame", null, document.querySelector(".masthead"), () => ({})));
for (const article of document.querySelectorAll("article.message")) {
  const [name, figures] = [
    article.querySelector("h3").textContent,
    article.querySelectorAll("figure[data-frame]"),
  ];
  for (const figure of figures) {
    const start = () => JSON.parse(figure.dataset.frame);
    figure
      .querySelector("figcaption")
      .append(opener("Change it", `Change this example of ${name}`, figure, start));
  }
  if (figures.length) continue;
  const start = ({ codec }) => {
    const kind = codec.kinds.find((each) => each.anchor === article.id);
    return { kind, origin: kind.origin, phase: kind.phases?.[0] };
  };
  article.querySelector("header").append(opener("Try it", `Try ${name}`, article.lastElementChild, start));
}
