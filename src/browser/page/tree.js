// The document as it is drawn: through open shadow roots and their slots.
// On a long page `instanceof`, node lists and reading styles take the time, so each is done sparingly.
/* exported isText, isElement, childrenOf, parentOf, isWithin, attribute, singleSpaced, tidy, isShown,
   elementAt, textOf */

const { ELEMENT_NODE, TEXT_NODE } = Node
const ODD_SPACE = /[^\S ]| {2}/

/** @param {Node} node @returns {node is Text} */
function isText(node) {
  return node.nodeType === TEXT_NODE
}

/** @param {Node} node @returns {node is Element} */
function isElement(node) {
  return node.nodeType === ELEMENT_NODE
}

/** @param {Element} element @returns {Node[]} */
function childrenOf(element) {
  const isSlot = element.localName === 'slot' && element instanceof HTMLSlotElement
  const children = isSlot ? element.assignedNodes() : []
  if (children.length) return children
  for (let node = (element.shadowRoot ?? element).firstChild; node; node = node.nextSibling)
    children.push(node)
  return children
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

/** @param {string} text */
function singleSpaced(text) {
  return ODD_SPACE.test(text) ? text.replace(/\s+/g, ' ') : text
}

/** @param {string} text @param {number} most */
function tidy(text, most = 200) {
  return singleSpaced(text.slice(0, most * 20)).trim().slice(0, most)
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
  /** @param {Element} element @param {boolean} isHidden */
  const add = (element, isHidden) => {
    for (const node of childrenOf(element)) {
      if (text.length > ENOUGH) return
      if (isText(node) && !isHidden) text += singleSpaced(node.data)
      if (!isElement(node) || node.matches('select, textarea, style, desc, [aria-hidden=true]')) continue
      const { display, visibility } = getComputedStyle(node)
      if (display === 'none' && node.localName !== 'title') continue
      const hides = visibility !== 'visible' && isShown(root)
      const label = hides ? '' : attribute(node, 'aria-label') || attribute(node, 'alt')
      const gap = label || display !== 'inline' || node.localName === 'br' ? ' ' : ''
      text += gap + label
      if (!label) add(node, hides)
      text += gap
    }
  }
  add(root, false)
  return tidy(text)
}
