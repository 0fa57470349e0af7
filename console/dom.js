// The only way that anything enters the document: text as text nodes, and attributes one by one.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | (() => unknown)>} Attributes */

/** @param {Child} child @returns {(Node | string)[]} */
function flat(child) {
  if (Array.isArray(child)) return child.flatMap(flat)
  if (child === false || child === null || child === undefined) return []
  return [child instanceof Node ? child : String(child)]
}

/** @param {Element} element @param {Children} children */
export function fill(element, ...children) {
  element.replaceChildren(...flat(children))
}

/**
 * A function is a listener for the event of that name.
 * @template {Element} E @param {E} element @param {Attributes} attributes @param {Children} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value)
    else if (value === true) element.setAttribute(name, '')
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, `${value}`)
  }
  fill(element, children)
  return element
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Attributes} attributes @param {Children} children
 */
export function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children)
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {Children} children */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children)
}

/** Redraws, and gives the focus back to the control with the same id. @param {() => void} draw */
export function keepingFocus(draw) {
  const id = document.activeElement?.id
  draw()
  if (id) document.getElementById(id)?.focus({ preventScroll: true })
}
