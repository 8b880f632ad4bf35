// Text from the description or from a frame only ever becomes a text node, or an element's property.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

function dropDown(names, chosen, onchange) {
  const made = element(
    "select",
    {},
    names.map((name) => element("option", {}, name)),
  );
  made.selectedIndex = chosen;
  made.onchange = () => onchange(made.selectedIndex);
  return made;
}

function textBox(tag, value, oninput) {
  const made = element(tag, { value, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  made.oninput = (event) => oninput(made.value, event);
  return made;
}

function checkBox(checked, onchange) {
  return element("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked) });
}

function numberText(value) {
  return Object.is(value, -0) ? "-0" : `${value}`;
}

// What cannot be seen or would turn the text around, such as U+202E, is written as an escape.
function escapedText(text) {
  const short = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
  return text.replace(
    /[\\\p{C}\p{Zl}\p{Zp}]/gu,
    (found) => short[found] ?? `\\u{${found.codePointAt(0).toString(16)}}`,
  );
}

function unescapedText(text) {
  const short = { "\\": "\\", n: "\n", r: "\r", t: "\t" };
  const escape = /\\(?:([\\nrt])|u\{(10[\da-f]{4}|[\da-f]{1,5})\})/g;
  return text.replace(escape, (_, letter, hex) => short[letter] ?? String.fromCodePoint(parseInt(hex, 16)));
}
