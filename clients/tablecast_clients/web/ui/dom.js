// Describes elements with `h`, and brings the document in line with the description. An element that
// stays is never rebuilt, so focus, scrolling and half-typed text survive. A string is always text.

/**
 * `key` names an element among its siblings, `vars` sets CSS variables, `mounted` and `patched` are called
 * with the element, `on…` are listeners, and the rest are attributes.
 * @typedef {Record<string, any>} Props
 */
/** @typedef {{tag: string, props: Props, children: Description[], text?: string, node?: any}} Description */
/** @typedef {Description | string | number | boolean | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

const SVG = "http://www.w3.org/2000/svg";
const NOT_ATTRIBUTES = ["key", "vars", "mounted", "patched"];

/**
 * @param {string} selector A tag and its classes: `p.note.quiet`.
 * @param {Props | null} [props] `class` may be an object whose true keys are added.
 * @param {...Child} children
 * @returns {Description}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const more = props?.class ?? {};
  classes.push(...Object.keys(more).filter((name) => more[name]));
  return { tag, props: { ...props, class: classes.join(" ") || null }, children: describe(children) };
}

/** A child that is left out keeps its place, so that its siblings stay matched. @param {Children} children */
function describe(children) {
  return children.flatMap(
    /** @returns {Description | Description[]} */
    (child) => {
      if (Array.isArray(child)) return describe(child);
      if (child && typeof child === "object") return child;
      const text = child == null || typeof child === "boolean" ? "" : String(child);
      return { tag: "", props: {}, children: [], text };
    },
  );
}

/** Returns the function that draws into `root`. @param {Element} root */
export function renderer(root) {
  /** @type {Description[]} */
  let shown = [];
  return (/** @type {Child} */ content) => {
    const wanted = describe([content]);
    /** @type {(() => void)[]} */
    const hooks = [];
    patchChildren(root, shown, wanted, hooks);
    shown = wanted;
    for (const hook of hooks) hook();
  };
}

/** @param {Description} child @param {number} place */
const identity = ({ tag, props }, place) => (props.key == null ? `${tag}@${place}` : `${tag}#${props.key}`);

/** @param {Element} parent @param {Description[]} before @param {Description[]} after @param {(() => void)[]} hooks */
function patchChildren(parent, before, after, hooks) {
  const unused = new Map(before.map((child, place) => [identity(child, place), child]));
  const pairs = after.map((child, place) => {
    const old = unused.get(identity(child, place));
    unused.delete(identity(child, place));
    return { old, child };
  });
  const kept = new Set(pairs.map(({ old }) => old));
  for (const old of before) if (!kept.has(old)) old.node.remove();

  let next = parent.firstChild;
  for (const { old, child } of pairs) {
    child.node = old?.node ?? create(child, parent);
    patch(old, child, hooks);
    if (child.node === next) next = child.node.nextSibling;
    else parent.insertBefore(child.node, next);
  }
}

/** @param {Description} child @param {Element} parent */
function create({ tag }, parent) {
  if (!tag) return document.createTextNode("");
  const drawn = tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/** @param {Description | undefined} old @param {Description} child @param {(() => void)[]} hooks */
function patch(old, { node, tag, text, props, children }, hooks) {
  if (!tag) {
    if (old?.text !== text) node.data = text;
    return;
  }
  const before = old?.props ?? {};
  for (const name of Object.keys({ ...before, ...props })) {
    if (before[name] !== props[name] && !NOT_ATTRIBUTES.includes(name)) setProp(node, name, props[name]);
  }
  for (const name of Object.keys({ ...before.vars, ...props.vars })) {
    if (before.vars?.[name] !== props.vars?.[name]) node.style.setProperty(`--${name}`, props.vars?.[name] ?? "");
  }
  patchChildren(node, old?.children ?? [], children, hooks);
  if (!old && props.mounted) hooks.push(() => props.mounted(node));
  if (props.patched) hooks.push(() => props.patched(node));
}

/** @param {any} node @param {string} name @param {any} value */
function setProp(node, name, value) {
  // A listener's result is dropped: `false` would cancel the event.
  if (name.startsWith("on")) node[name] = value ? (/** @type {Event} */ event) => void value(event) : null;
  else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}
