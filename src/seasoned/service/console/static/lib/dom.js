// Builds elements. A string child always becomes a text node, so no text is ever read as markup.

const SVG = "http://www.w3.org/2000/svg";

const present = (value) => value !== null && value !== undefined && value !== false;

/** Replace an element's children. Lists are flattened; null, undefined and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(present));
  return element;
}

function build(create, selector, [first, ...rest]) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  if (first?.constructor !== Object) return fill(element, first, rest);
  for (const [name, value] of Object.entries(first)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (present(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

/** `h("p.quiet", {title: "optional attributes"}, "children")` */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);

export const svg = (selector, ...rest) =>
  build((tag) => document.createElementNS(SVG, tag), selector, rest);
