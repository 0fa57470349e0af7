// The document as it is drawn: through open shadow roots and their slots.
/* exported childrenOf, parentOf, isWithin, attribute, tidy, isShown, elementAt, textOf */

/** @param {Element} element @returns {Iterable<Node>} */
function childrenOf(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : []
  return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes
}

/** @param {Element} element @returns {Element | null} */
function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null
}

/** @param {Element | null} element @param {Element} ancestor */
function isWithin(element, ancestor) {
  while (element && element !== ancestor) element = parentOf(element)
  return element !== null
}

/** Properties will not do: a form's fields hide them. @param {Element} element @param {string} name */
function attribute(element, name) {
  return element.getAttribute(name) ?? ''
}

/** @param {string} text @param {number} most */
function tidy(text, most = 200) {
  return text.slice(0, most * 20).replace(/\s+/g, ' ').trim().slice(0, most)
}

/** @param {Element} element */
function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true })
}

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  let found = document.elementFromPoint(x, y)
  for (let inner; (inner = found?.shadowRoot?.elementFromPoint(x, y)) && inner !== found; ) found = inner
  return found
}

/** What a screen reader would say of its content. @param {Element} root */
function textOf(root) {
  const ENOUGH = 1000
  let text = ''
  /** @param {Element} element */
  const add = (element) => {
    for (const node of childrenOf(element)) {
      if (text.length > ENOUGH) return
      if (node instanceof Text) text += node.data.replace(/\s+/g, ' ')
      if (!(node instanceof Element) || node.matches('select, textarea, style, [aria-hidden=true]')) continue
      const { display } = getComputedStyle(node)
      if (display === 'none' && node.localName !== 'title') continue
      const label = attribute(node, 'aria-label') || attribute(node, 'alt')
      const gap = label || display !== 'inline' || node.localName === 'br' ? ' ' : ''
      text += gap + label
      if (!label) add(node)
      text += gap
    }
  }
  add(root)
  return tidy(text)
}
