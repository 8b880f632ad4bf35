// A message's values as a form. It changes their JSON form in place, and leaves all judging to the codec.

const MOST_INPUTS = 400;

// What a value starts as. `room` bounds the items, which multiply in lists of lists.
function blank(wire, type, depth = 0, room = 65536) {
  if (type instanceof wire.MaybeType || depth > 20) return null;
  if (type instanceof wire.RecordType) {
    const given = [...type.slots.values()].filter((slot) => !slot.guarded);
    const first = (slot) =>
      slot.orElse ? slot.type.toJson(slot.orElse(), { depth }) : blank(wire, slot.type, depth + 1, room);
    return Object.fromEntries(given.map((slot) => [slot.name, first(slot)]));
  }
  if (type instanceof wire.UnionType) {
    const [[name, record]] = type.cases;
    return { case: name, fields: blank(wire, record, depth + 1, room) };
  }
  if (type instanceof wire.SetType) return [];
  if (type instanceof wire.ListType) {
    const length = type.least > room ? 0 : type.least;
    return Array.from({ length }, () => blank(wire, type.item, depth + 1, room / length));
  }
  if (type instanceof wire.BytesType) return type.least > room ? "" : "00".repeat(type.least);
  if (type instanceof wire.EnumType) return [...type.byName.keys()][0] ?? 0;
  if (type instanceof wire.ScaledType) return type.fromRaw(blank(wire, type.numbers) * 1);
  if (type instanceof wire.IntegerType)
    return `${type.least > 0 ? type.least : type.most < 0 ? type.most : 0}`;
  return type instanceof wire.BooleanType ? false : type instanceof wire.FloatType ? 0 : "";
}

class Form {
  #room = MOST_INPUTS;
  #rows = new Map(); // by the path that an error gives

  constructor(wire, showsSecrets, onchange) {
    Object.assign(this, { wire, showsSecrets, onchange });
  }

  blame(path) {
    for (const [own, row] of this.#rows) row.classList.toggle("blamed", own === path);
  }

  record(type, fields, path = "") {
    const rows = [...type.slots.values()].map((slot) => {
      const value = Object.hasOwn(fields, slot.name) ? fields[slot.name] : null;
      // Not by assignment, which a member named `__proto__` would turn against us.
      const set = (value) =>
        Object.defineProperty(fields, slot.name, { value, writable: true, enumerable: true });
      const own = path ? `${path}.${slot.name}` : slot.name;
      const isHidden = slot.secret && !this.showsSecrets;
      return this.#row(slot.name, own, this.#editor(slot.type, value, set, own, isHidden), slot.unit);
    });
    return element("div", { className: "record" }, rows);
  }

  #row(name, path, editor, unit, ...more) {
    const row = element(
      "div",
      { className: "field" },
      element("span", {}, name, unit && element("small", {}, ` ${unit}`), ...more),
      editor,
    );
    this.#rows.set(path, row);
    return row;
  }

  // A part of the form that is drawn anew when its shape changes. The focus stays on the control at `keep`.
  #redrawn(className, draw) {
    const box = element("div", { className });
    const again = (keep) => {
      this.#room = MOST_INPUTS;
      box.replaceChildren(...draw(again).filter(Boolean));
      box.children[keep < 0 ? box.children.length + keep : keep].focus();
      this.onchange();
    };
    box.append(...draw(again).filter(Boolean));
    return box;
  }

  #editor(type, value, set, path, isHidden = false) {
    const wire = this.wire;
    const change = (value) => (set(value), this.onchange());
    const named = (control, more = "") => Object.assign(control, { ariaLabel: path + more });
    if (--this.#room < 0) return element("em", {}, "kept as it is: the form is full");
    if (type instanceof wire.MaybeType) {
      return this.#redrawn("maybe", (again) => [
        named(
          checkBox(
            value !== null,
            (isOn) => (set((value = isOn ? blank(wire, type.inner) : null)), again(0)),
          ),
          " is present",
        ),
        value === null ? element("em", {}, "absent") : this.#editor(type.inner, value, set, path, isHidden),
      ]);
    }
    if (isHidden) return element("em", {}, "hidden");
    if (type instanceof wire.RecordType)
      return value ? this.record(type, value, path) : element("em", {}, "nests too deeply");
    if (type instanceof wire.UnionType) {
      const names = [...type.cases.keys()];
      const pick = (at) => set((value = { case: names[at], fields: blank(wire, type.cases.get(names[at])) }));
      return this.#redrawn("union", (again) => [
        named(dropDown(names, names.indexOf(value?.case), (at) => (pick(at), again(0)))),
        value?.fields && this.record(type.cases.get(value.case), value.fields, path),
      ]);
    }
    if (type instanceof wire.ListType && isNumber(wire, type.item) && value.length <= 10 * MOST_INPUTS) {
      const items = (text) =>
        text
          .split(/[\s,]+/)
          .filter(Boolean)
          .map((each) => this.#parsed(type.item, each));
      return named(
        textBox(
          "input",
          value.map((each) => (typeof each === "boolean" ? +each : numberText(each))).join(", "),
          (text) => change(items(text)),
        ),
      );
    }
    if (type instanceof wire.ListType) return this.#list(type, value, path);
    if (type instanceof wire.SetType) {
      const boxes = type.names.map((name) => {
        const toggle = (isOn) =>
          change((value = isOn ? [...value, name] : value.filter((each) => each !== name)));
        return element("label", {}, checkBox(value.includes(name), toggle), name);
      });
      return element("div", { className: "set" }, boxes);
    }
    if (type instanceof wire.EnumType) {
      const names = [...new Set([...type.byName.keys(), value])];
      return named(dropDown(names.map(String), names.indexOf(value), (at) => change(names[at])));
    }
    if (type instanceof wire.BooleanType) return named(checkBox(value, change));
    const text = type instanceof wire.TextType ? escapedText(type.fromJson(value)) : numberText(value);
    return named(textBox("input", text, (text) => change(this.#parsed(type, text))));
  }

  // What is no number stays text, so that the codec says what is wrong with it.
  #parsed(type, text) {
    if (type instanceof this.wire.TextType) return unescapedText(text);
    const isText = type instanceof this.wire.IntegerType || type instanceof this.wire.BytesType;
    return isText || !text.trim() || !Number.isFinite(+text) ? text : +text;
  }

  #list(type, items, path) {
    return this.#redrawn("list", (again) => {
      const rows = [];
      for (let at = 0; at < items.length && this.#room > 0; at++) {
        const own = `${path}[${at}]`;
        const remove = button("×", () => (items.splice(at, 1), again(-1)), {
          ariaLabel: `Remove ${own}`,
          title: "Remove",
        });
        rows.push(
          this.#row(
            `[${at}]`,
            own,
            this.#editor(type.item, items[at], (item) => (items[at] = item), own),
            "",
            remove,
          ),
        );
      }
      const rest =
        rows.length < items.length &&
        element("em", {}, `and ${items.length - rows.length} more, kept as they are`);
      const add = () => (items.push(blank(this.wire, type.item)), again(-1));
      return [...rows, rest, button("+ Add", add, { ariaLabel: `Add to ${path}` })];
    });
  }
}
