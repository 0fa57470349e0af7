// One pass over a frame, for its text and its controls.
/* exported survey, surveyed */

const Region = { MAIN: 0, NAVIGATION: 1, FOOTER: 2, DIALOG: 3 }
const [MOST_CONTROLS, MOST_OPTIONS, MOST_TEXT, MOST_DEPTH, MOST_HIT_TESTS] = [30000, 1000, 1000000, 600, 60]
const LONGEST_WARNING = 400
const GAPS = ['', ' ', '\t', '\n']
const UNREAD = new Set(['script', 'style', 'noscript', 'template', 'head', 'datalist'])
const CHILDLESS = new Set(['select', 'textarea', 'iframe', 'video', 'audio', 'canvas'])
const ITEMS = new Set(['li', 'tr', 'article', 'fieldset', 'row', 'listitem', 'group', 'radiogroup'])

/** The elements of the last survey's widgets. @type {Element[]} */
let surveyed = []

/**
 * @typedef {{ start: number, end: number }} Span of the text
 * @typedef {Span & { element: Element, outer?: Item, isListed: boolean, controls: number, plain: number }}
 *   Item a row, a card or the like; `plain` counts its characters outside controls
 * @typedef {{ region: number, depth: number, item?: Item, inControl?: boolean, inContent?: boolean,
 *   isPointer?: boolean, isInert?: boolean, isFixed?: boolean, isFaded?: boolean }} Place
 * @typedef {{ element: Element, kind: number, place: Place, heading?: Span, isGuess: boolean }} Found
 */

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isBackdrop(element, style) {
  const { width, height } = element.getBoundingClientRect()
  const isSeenThrough = /^rgba.*\.\d+\)$/.test(style.backgroundColor) || Number(style.opacity) < 1
  return isSeenThrough && style.pointerEvents !== 'none' && width * height > 0.9 * innerWidth * innerHeight
}

/** @param {Element} element @param {string} role @param {Place} outer @param {boolean} isFixed */
function regionOf(element, role, outer, isFixed) {
  if (outer.region === Region.DIALOG || role === 'dialog' || role === 'alertdialog') return Region.DIALOG
  const names = `${attribute(element, 'id')} ${attribute(element, 'class')}`
  if (isFixed && /modal|dialog|popup|overlay|cookie|consent/i.test(names)) return Region.DIALOG
  if (role === 'main') return Region.MAIN
  if (role === 'contentinfo' || (!outer.inContent && (role === 'footer' || /(^| )footer( |$)/.test(names))))
    return Region.FOOTER
  const isAround = role === 'banner' || (!outer.inContent && (role === 'header' || role === 'aside'))
  const navigates = role === 'nav' || role === 'navigation' || isAround
  return navigates && outer.region === Region.MAIN ? Region.NAVIGATION : outer.region
}

/** @param {Element} element */
function hasLikeSibling(element) {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && other.classList[0] === element.classList[0],
  )
}

/** What is drawn nowhere that a reader could see, such as a trap for robots. @param {Element} element */
function isOutOfSight(element) {
  const box = element.getBoundingClientRect()
  return box.right + scrollX < -500 || box.bottom + scrollY < -2000
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function looksLikeWarning(element, style) {
  const [red = 0, green = 0, blue = 0] = (style.color.match(/\d+/g) ?? []).map(Number)
  const isRed = red > 130 && Math.max(green, blue) < red * 0.4
  const classes = attribute(element, 'class')
  return isRed || /(\b|_)(err(or)?|danger|invalid|warn(ing)?|fail(ed|ure)?)(\b|_)/i.test(classes)
}

class Walk {
  /** @type {string[]} */ pieces = []
  length = 0
  gap = ''
  /** @type {Found[]} */ found = []
  /** @type {Span[]} */ headings = []
  /** @type {Span[]} */ notices = []
  /** @type {Span[]} */ warnings = []
  /** @type {Span[]} */ dialogs = []
  /** @type {Element | undefined} */ modal
  hasBackdrop = false

  /** @param {string} gap a line's end outranks a cell's, and that a space */
  separate(gap) {
    if (GAPS.indexOf(gap) > GAPS.indexOf(this.gap)) this.gap = gap
  }

  /** @param {string} data @param {Place} place @param {boolean} keepsLines */
  addText(data, place, keepsLines) {
    const spaced = keepsLines ? data : data.replace(/\s+/g, ' ')
    const words = spaced.trim()
    /** @param {string} space */
    const gapIn = (space) => (space.includes('\n') ? '\n' : space && ' ')
    this.separate(gapIn(spaced.slice(0, spaced.length - spaced.trimStart().length)))
    if (!words || this.length > MOST_TEXT) return
    const piece = (this.length ? this.gap : '') + words.slice(0, MOST_TEXT)
    this.pieces.push(piece)
    this.length += piece.length
    this.gap = gapIn(spaced.slice(spaced.trimEnd().length))
    if (place.item && !place.inControl) place.item.plain += words.length
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Place} outer @param {Place} place */
  addControl(element, style, outer, place) {
    const known = kindOf(element)
    const looksClickable = (place.isPointer && !outer.isPointer) || element.hasAttribute('onclick')
    const isLabel = element instanceof HTMLLabelElement && element.control
    if (known === undefined && (!looksClickable || outer.inControl || isLabel)) return
    const kind = known ?? Kind.BUTTON
    // A styled checkbox is often hidden behind its label.
    const isToggle = kind === Kind.CHECKBOX || kind === Kind.RADIO
    const isSeen = style.visibility === 'visible' && style.display !== 'none' && !place.isFaded
    const hasStandIn = isToggle && !outer.isFaded && [element, ...labelsOf(element)].some(isShown)
    if (!isSeen && !hasStandIn) return
    if (this.found.length === MOST_CONTROLS) return
    place.inControl = kind !== Kind.FRAME
    this.found.push({ element, kind, place: { ...place, item: place.item ?? outer.item },
      heading: this.headings.at(-1), isGuess: known === undefined })
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {string} role @param {Place} outer */
  placeOf(element, style, role, outer) {
    const isFixed = style.position === 'fixed'
    /** @type {Place} */
    const place = {
      ...outer,
      depth: outer.depth + 1,
      region: regionOf(element, role, outer, isFixed),
      inContent: outer.inContent || role === 'main' || role === 'article' || role === 'section',
      isPointer: style.cursor === 'pointer',
      isInert: outer.isInert || element.hasAttribute('inert'),
      isFixed: outer.isFixed || isFixed,
    }
    // What fades in as it is scrolled to is in the flow; a closed menu or dialog is not.
    if (isFixed || style.position === 'absolute')
      place.isFaded ||= style.opacity === '0' || isOutOfSight(element)
    if (isFixed && !place.isFaded && style.visibility === 'visible' && isBackdrop(element, style)) {
      this.hasBackdrop = true
      place.region = Region.DIALOG
    }
    if (place.region === Region.DIALOG && !place.isFaded && element.matches(':modal, [aria-modal=true]'))
      this.modal = isShown(element) ? element : this.modal
    return place
  }

  /** @param {Element} element @param {Place} outer */
  visit(element, outer) {
    const tag = element.localName
    if (UNREAD.has(tag) || outer.depth > MOST_DEPTH) return
    const style = getComputedStyle(element)
    const { display } = style
    if (display === 'none' && tag !== 'input') return
    const role = attribute(element, 'role') || tag
    const place = this.placeOf(element, style, role, outer)
    const isBlock = !/^(inline|contents|table-cell|ruby)/.test(display)
    const boxGap = display === 'table-cell' ? '\t' : ' '
    const inlineGap = display === 'inline' || display === 'contents' ? '' : boxGap
    const gap = isBlock || tag === 'br' ? '\n' : inlineGap
    this.separate(gap)
    const span = { start: this.length, end: this.length }
    const isListed = ITEMS.has(role) || ITEMS.has(tag)
    const item = isListed || (isBlock && hasLikeSibling(element))
      ? { ...span, element, outer: outer.item, isListed, controls: 0, plain: 0 }
      : undefined
    place.item = item ?? outer.item
    this.addControl(element, style, outer, place)
    if (element.shadowRoot) watchRoot(element.shadowRoot)
    if (!CHILDLESS.has(tag) && style.contentVisibility !== 'hidden') this.visitChildren(element, style, place)
    this.separate(gap)
    span.end = this.length
    if (item) item.end = span.end
    if (item?.outer) item.outer.plain += item.plain
    if (span.end === span.start) return
    if (/^(h[1-6]|heading)$/.test(role)) this.headings.push(span)
    if (/^(alert|status|output)$/.test(role) || /^[pa]/.test(attribute(element, 'aria-live')))
      this.notices.push(span)
    if (!place.inControl && span.end - span.start < LONGEST_WARNING && looksLikeWarning(element, style))
      this.warnings.push(span)
    if (place.region === Region.DIALOG && outer.region !== Region.DIALOG) this.dialogs.push(span)
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Place} place */
  visitChildren(element, style, place) {
    const isFolded = element instanceof HTMLDetailsElement && !element.open
    const showsText = !isFolded && !place.isFaded && style.visibility === 'visible'
    const keepsLines = style.whiteSpace.startsWith('pre')
    for (const node of childrenOf(element)) {
      if (node instanceof Text && showsText) this.addText(node.data, place, keepsLines)
      else if (node instanceof Element && (!isFolded || node.localName === 'summary')) this.visit(node, place)
    }
  }
}

/** Gives equal things the same number, from 1. */
class Numbering {
  /** @type {Map<unknown, number>} */ numbers = new Map()

  /** @param {unknown} thing */
  of(thing) {
    if (thing && !this.numbers.has(thing)) this.numbers.set(thing, this.numbers.size + 1)
    return this.numbers.get(thing) ?? 0
  }
}

/**
 * The nearest item that says more than its controls do.
 * @param {Item | undefined} item @param {number} said @param {number} labelled how much of that is a label's
 */
function tellingItem(item, said, labelled) {
  const MOST_LAYOUT = 600
  while (item && item.plain <= labelled && (item.end - item.start <= said + 1 || (!item.isListed && item.outer)))
    item = item.outer
  return item && (item.isListed || item.end - item.start < MOST_LAYOUT) ? item : undefined
}

/** The question in "Was this helpful? [Yes] [No]". @param {Element} element */
function wordsBeside(element) {
  const MOST_NODES = 12
  const nodes = element.parentNode?.childNodes
  if (!nodes || nodes.length > MOST_NODES) return ''
  return [...nodes].map((node) => (node instanceof Text ? node.data : '')).join(' ')
}

class Description {
  forms = new Numbering()
  lists = new Numbering()
  groups = new Numbering()
  hitTests = 0

  /** @param {Walk} walk */
  constructor(walk) {
    this.walk = walk
    this.text = walk.pieces.join('')
  }

  /** @param {Span} span @param {number} most */
  quote({ start, end }, most = 200) {
    return tidy(this.text.slice(start, Math.min(end, start + most + 1)), most)
  }

  /** @param {Found} found */
  isCovered({ element, place }) {
    const { modal, hasBackdrop, dialogs } = this.walk
    if (place.isInert || (modal && !isWithin(element, modal))) return true
    if (place.region === Region.DIALOG || !(hasBackdrop || dialogs.length)) return false
    if (hasBackdrop && !place.isFixed) return true
    // A banner that can be scrolled out from under does not cover.
    const { left, top, width, height } = element.getBoundingClientRect()
    if (top < 0 || top > innerHeight || this.hitTests++ > MOST_HIT_TESTS) return false
    const hit = elementAt(left + width / 2, top + height / 2)
    const canMove = !place.isFixed && top > innerHeight / 2 && scroller() !== undefined
    return hit !== null && !canMove && !isWithin(hit, element) && !isWithin(element, hit)
  }

  /** @param {Found} found */
  groupOf({ element, place }) {
    let { item } = place
    while (item?.outer && !item.isListed && !item.element.classList.length) item = item.outer
    if (!item || item.element.localName === 'fieldset') return 0
    const list = this.lists.of(item.element.parentNode)
    return this.groups.of(`${list} ${item.element.localName} ${item.controls++} ${element.localName}`)
  }

  /** The members are in the order that ../survey.c reads. @param {Found} found */
  widget(found) {
    const { element, kind, place, heading } = found
    const name = nameOf(element, kind)
    const isToggle = kind === Kind.CHECKBOX || kind === Kind.RADIO
    const item = tellingItem(place.item, name.length, isToggle ? name.length : 0)
    const around = item ?? heading
    const options = element instanceof HTMLSelectElement ? [...element.options] : []
    return [
      kind,
      place.region,
      flagsOf(element, kind) | (this.isCovered(found) ? COVERED : 0),
      this.forms.of(formOf(element)),
      this.groupOf(found),
      name,
      hintsOf(element),
      tidy(`${around ? this.quote(around) : ''} ${item || kind !== Kind.BUTTON ? '' : wordsBeside(element)}`),
      valueIn(element, kind),
      addressOf(element).slice(0, 2000),
      options.filter((option) => !option.disabled).slice(0, MOST_OPTIONS).map(optionLabel),
    ]
  }
}

/** @param {Found} found */
function complaintOf({ element, kind }) {
  if (!('validationMessage' in element) || !element.matches(':user-invalid')) return []
  return [`${nameOf(element, kind)}: ${kind === Kind.PASSWORD ? 'not accepted' : element.validationMessage}`]
}

function survey() {
  const walk = new Walk()
  const isRefusedFrame = location.protocol === 'chrome-error:' && window !== top
  if (document.documentElement && !isRefusedFrame)
    walk.visit(document.documentElement, { region: Region.MAIN, depth: 0 })
  // What only looks clickable gives way to a real control inside it.
  const found = walk.found.filter(({ element, isGuess }, i) => {
    const next = walk.found[i + 1]
    return !(isGuess && next && isWithin(next.element, element))
  })
  surveyed = found.map(({ element }) => element)
  const description = new Description(walk)
  /** @param {Span[]} spans @param {number} most */
  const quotes = (spans, most) => spans.map((span) => description.quote(span, most))
  return {
    title: tidy(document.title, 500),
    scrolls: scroller() !== undefined,
    headings: quotes(walk.headings, 200).join('\n'),
    notices: [...new Set(quotes(walk.notices, 500)), ...found.flatMap(complaintOf)].join('\n'),
    warnings: [...new Set(quotes(walk.warnings, LONGEST_WARNING))].join('\n'),
    dialog: quotes(walk.dialogs, 2000).join('\n'),
    text: description.text,
    widgets: found.map((one) => description.widget(one)),
  }
}
