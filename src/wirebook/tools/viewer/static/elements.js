// Builds elements, and changes only what differs. Strings become text nodes, so a peer's bytes stay text.
// No element has a listener of its own: see `on`.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {{ [index: number]: Child, length: number }} Children An array, which may be nested. */

const SVG_TAGS = new Set(["svg", "path", "circle", "line", "rect", "text"]);

/**
 * @param {string} name A tag and its classes, such as "span.name.faint".
 * @param {Record<string, string | number | boolean | null | undefined>} [attributes]
 * @param {Child[]} children
 */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined) element.setAttribute(key, `${value}`);
  }
  element.classList.add(...classes.filter(Boolean));
  element.append(...nodes(children));
  return element;
}

/** @param {Child} child @returns {Node[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [new Text(`${child}`)] : [];
}

/** An element that stays keeps its focus and its scroll position. @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const wanted = nodes(children);
  const present = [...parent.childNodes];
  for (const extra of present.slice(wanted.length)) extra.remove();
  wanted.forEach((node, index) => {
    const old = present[index];
    if (!old) parent.append(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof Element && node instanceof Element && old.tagName === node.tagName) {
      for (const { name } of [...old.attributes])
        if (!node.hasAttribute(name) && name !== "open") old.removeAttribute(name);
      for (const { name, value } of node.attributes)
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      fill(old, ...node.childNodes);
    } else old.replaceWith(node);
  });
}

/** An element of index.html. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Handles an event on all elements in `root` that have this data attribute, present and future.
 * @template {keyof HTMLElementEventMap} Type
 * @param {HTMLElement} root @param {Type} type @param {string} key
 * @param {(value: string, event: HTMLElementEventMap[Type]) => void} handler
 */
export function on(root, type, key, handler) {
  root.addEventListener(type, (event) => {
    const holder = event.target instanceof Element && event.target.closest(`[data-${key}]`);
    if (holder) handler(holder.getAttribute(`data-${key}`) ?? "", event);
  });
}
