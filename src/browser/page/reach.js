// Gets a control ready for real input events. Each function returns null if it cannot.
/* exported aim, aimedAt, choose, giveFocus, prepareToType, scrollOn */

const STAYS_IN_BROWSER = /^(https?|javascript):/
const PICKED_TYPES = new Set(['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range'])

/** @type {Element | undefined} */
let aimedAt

/** A point at which a click lands on `target`. @param {Element} target @param {Element} control */
function spotOn(target, control) {
  const boxes = [...target.getClientRects()]
  for (const box of [...boxes, ...[...target.children].map((child) => child.getBoundingClientRect())]) {
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)]
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)]
    for (const share of [0.5, 0.1, 0.9]) {
      const [x, y] = [left + (right - left) * share, top + (bottom - top) * share]
      const hit = elementAt(x, y)
      // Text in a slot is hit as its host.
      const isSlotted = hit?.shadowRoot && target.querySelector('slot') && isWithin(target, hit)
      const isOtherLink = target !== control && hit?.closest('a[href]')
      if ((isSlotted || isWithin(hit, target)) && !isOtherLink)
        return { x, y, left: boxes[0]?.left, top: boxes[0]?.top }
    }
  }
  return null
}

/** @param {Element} element */
function aim(element) {
  if (!element.isConnected) return null
  const address = element.localName === 'a' ? addressOf(element) : ''
  if (address && !STAYS_IN_BROWSER.test(address)) return { refused: address }
  for (aimedAt of [element, ...labelsOf(element)]) {
    for (const block of /** @type {const} */ (['nearest', 'center', 'start', 'end'])) {
      // A frame cannot see what the page has fixed at the window's edges.
      if (block === 'nearest' && window !== top) continue
      aimedAt.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' })
      const spot = spotOn(aimedAt, element)
      if (spot) return spot
    }
  }
  return null
}

/** @param {Element} element */
function giveFocus(element) {
  if (!(element instanceof HTMLElement)) return null
  element.focus()
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode())
  return root.activeElement === element ? 'focused' : null
}

/** @param {Element} element */
function announceChange(element) {
  for (const type of ['input', 'change'])
    element.dispatchEvent(new Event(type, { bubbles: true, composed: true }))
  return 'set'
}

/**
 * Selects what typing will replace. A date or the like takes no text, and is set.
 * @param {Element} element @param {string} text
 */
function prepareToType(element, text) {
  if (!giveFocus(element) || element.hasAttribute('readonly')) return null
  if (element instanceof HTMLInputElement && PICKED_TYPES.has(element.type)) {
    const before = element.value
    element.value = text
    if (element.value || !text) return announceChange(element)
    element.value = before
    return null
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select()
  else getSelection()?.selectAllChildren(element)
  return 'selected'
}

/**
 * A select's list is drawn outside the page, where no event reaches.
 * @param {Element} element @param {string} label
 */
function choose(element, label) {
  if (!(element instanceof HTMLSelectElement) || !giveFocus(element)) return null
  const option = optionsOf(element).find((one) => optionLabel(one) === label)
  if (!option) return null
  option.selected = true
  return announceChange(element)
}

/** What has more to show: the page, or else a pane in it. @param {boolean} upward */
function scroller(upward = false) {
  /** @param {Element} box */
  const hasMore = (box) => (upward ? box.scrollTop : box.scrollHeight - box.clientHeight - box.scrollTop) > 2
  const page = document.scrollingElement
  if (page && hasMore(page)) return page
  for (const share of [0.5, 0.25, 0.1]) {
    for (let box = elementAt(innerWidth * share, innerHeight * share); box; box = parentOf(box))
      if (hasMore(box) && /auto|scroll/.test(getComputedStyle(box).overflowY)) return box
  }
  return undefined
}

/**
 * The whole page has been read, so scrolling is for what loads at its end.
 * @param {unknown} _ @param {string} direction
 */
function scrollOn(_, direction) {
  const box = scroller(direction === 'up')
  box?.scrollTo({ top: direction === 'up' ? 0 : box.scrollHeight, behavior: 'instant' })
  return box ? 'scrolled' : null
}

/** @param {Window} holder @param {string} name @returns {boolean} */
function holdsFrame(holder, name) {
  const inner = Array.from({ length: holder.length }, (_, i) => holder[i])
  return holder.name === name || inner.some((frame) => frame && holdsFrame(frame, name))
}

/** @param {string} target */
function opensWindow(target) {
  if (/^(_self|_parent|_top|)$/i.test(target)) return false
  try {
    return target.toLowerCase() === '_blank' || !holdsFrame(top ?? window, target)
  } catch {
    return false // A frame from another origin keeps its name to itself.
  }
}

// Links and forms for a new window stay in this one.
for (const type of ['click', 'submit']) {
  addEventListener(type, (event) => {
    const usual = document.querySelector('base[target]')?.getAttribute('target') ?? ''
    for (const node of event.composedPath()) {
      const opens = node instanceof HTMLAnchorElement || node instanceof HTMLFormElement
      if (opens && opensWindow(attribute(node, 'target') || usual)) node.setAttribute('target', '_top')
    }
    const submitter = event instanceof SubmitEvent && event.submitter
    if (submitter && opensWindow(attribute(submitter, 'formtarget')))
      submitter.setAttribute('formtarget', '_top')
  }, true)
}

// Other schemes make no request that could be refused, and some start other programs.
Reflect.get(window, 'navigation')?.addEventListener('navigate', (/** @type {Event} */ event) => {
  const { url } = Reflect.get(event, 'destination')
  const isInnerContent = window !== top && /^(about|blob|data):/.test(url)
  if (!STAYS_IN_BROWSER.test(url) && !isInnerContent) event.preventDefault()
})
