// One pass over a frame, for its text and its controls.
/* exported survey, surveyed */

const Region = { MAIN: 0, NAVIGATION: 1, FOOTER: 2, DIALOG: 3 }
const [MOST_CONTROLS, MOST_OPTIONS, MOST_TEXT, MOST_DEPTH, MOST_HIT_TESTS] = [30000, 1000, 1000000, 600, 60]
const [LONGEST_WARNING, MOST_OPENER_TESTS] = [400, 200]
const [NO_GAP, SPACE, TAB, NEW_LINE] = [0, 1, 2, 3]
const GAPS = ['', ' ', '\t', '\n']
const UNREAD = new Set(['script', 'style', 'noscript', 'template', 'head', 'datalist'])
const CHILDLESS = new Set(['select', 'textarea', 'iframe', 'video', 'audio', 'canvas'])
const SEPARATOR = /^[|·•/,[\]() –—-]+$/
const VAGUE = /^((click )?here|(read |learn )?more( \w+)?|details|view( \w+)?)$/i
const ITEMS = new Set(['li', 'tr', 'article', 'fieldset', 'row', 'listitem', 'group', 'radiogroup'])

/** The elements of the last survey's widgets. @type {Element[]} */
let surveyed = []

/**
 * @typedef {{ start: number, end: number }} Span of the text
 * @typedef {Span & { element: Element, outer?: Item, isListed: boolean, controls: number, plain: number }}
 *   Item a row, a card or the like; `plain` counts its characters outside controls
 * @typedef {{ region: number, depth: number, item?: Item, block?: Span, inControl?: boolean,
 *   inContent?: boolean, isPointer?: boolean, isInert?: boolean, isFixed?: boolean, isFaded?: boolean,
 *   isVisible?: boolean }} Place
 * @typedef {{ element: Element, kind: number, place: Place, heading?: Span, isGuess: boolean, at: number }}
 *   Found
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
  const names = element.hasAttributes() ? `${attribute(element, 'id')} ${attribute(element, 'class')}` : ''
  if (isFixed && /modal|dialog|popup|overlay|cookie|consent/i.test(names)) return Region.DIALOG
  if (role === 'main') return Region.MAIN
  if (role === 'contentinfo' || (!outer.inContent && (role === 'footer' || /(^| )footer( |$)/.test(names))))
    return Region.FOOTER
  const isAround = role === 'banner' || (!outer.inContent && (role === 'header' || role === 'aside'))
  const navigates = role === 'nav' || role === 'navigation' || isAround
  return navigates && outer.region === Region.MAIN ? Region.NAVIGATION : outer.region
}

/** @param {Element} element */
function firstClass(element) {
  return /\S+/.exec(attribute(element, 'class'))?.[0]
}

/** @param {Element} element */
function hasLikeSibling(element) {
  return [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && firstClass(other) === firstClass(element),
  )
}

/** What is drawn nowhere that a reader could see, such as a trap for robots. @param {Element} element */
function isOutOfSight(element) {
  const box = element.getBoundingClientRect()
  return box.right + scrollX < -500 || box.bottom + scrollY < -2000
}

/** A page has few colours and displays, and many elements. @template T @param {(key: string) => T} work */
function remembering(work) {
  /** @type {Map<string, T>} */
  const known = new Map()
  return (/** @type {string} */ key) => {
    const value = known.get(key) ?? work(key)
    if (known.size < 1000) known.set(key, value)
    return value
  }
}

const isRed = remembering((colour) => {
  const [red = 0, green = 0, blue = 0] = (colour.match(/\d+/g) ?? []).map(Number)
  return red > 130 && Math.max(green, blue) < red * 0.4
})

const gapAround = remembering((display) => {
  if (!/^(inline|contents|table-cell|ruby)/.test(display)) return NEW_LINE
  return display === 'table-cell' ? TAB : display === 'inline' || display === 'contents' ? NO_GAP : SPACE
})

/** @param {string} space */
function gapIn(space) {
  return space.includes('\n') ? NEW_LINE : space ? SPACE : NO_GAP
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function looksLikeWarning(element, style) {
  const classes = attribute(element, 'class')
  return isRed(style.color) || /(\b|_)(err(or)?|danger|invalid|warn(ing)?|fail(ed|ure)?)(\b|_)/i.test(classes)
}

/** @param {Element} element @param {Place} outer @param {Place} place */
function looksClickable(element, outer, place) {
  if (outer.inControl || !((place.isPointer && !outer.isPointer) || element.hasAttribute('onclick')))
    return false
  return !(element instanceof HTMLLabelElement && element.control)
}

class Walk {
  /** @type {string[]} */ pieces = []
  length = 0
  gap = NO_GAP
  /** @type {Found[]} */ found = []
  /** @type {Span[]} */ headings = []
  /** @type {Span[]} */ notices = []
  /** @type {Span[]} */ warnings = []
  /** @type {Span[]} */ dialogs = []
  /** @type {Span[]} */ footers = []
  /** @type {Element | undefined} */ modal
  hasBackdrop = false

  /** @param {number} gap a line's end outranks a cell's, and that a space */
  separate(gap) {
    if (gap > this.gap) this.gap = gap
  }

  /** @param {string} data @param {Place} place @param {CSSStyleDeclaration} style */
  addText(data, place, style) {
    const isAsWritten = !ODD_SPACE.test(data) || style.whiteSpace.startsWith('pre')
    const spaced = isAsWritten ? data : singleSpaced(data)
    const words = spaced.trim()
    this.separate(gapIn(spaced.slice(0, spaced.length - spaced.trimStart().length)))
    if (!words || this.length > MOST_TEXT) return
    const piece = (this.length ? GAPS[this.gap] : '') + words.slice(0, MOST_TEXT)
    this.pieces.push(piece)
    this.length += piece.length
    this.gap = gapIn(spaced.slice(spaced.trimEnd().length))
    if (place.item && !place.inControl && !SEPARATOR.test(words)) place.item.plain += words.length
  }

  /** @param {Element} element @param {string} display @param {Place} outer @param {Place} place */
  addControl(element, display, outer, place) {
    const known = kindOf(element)
    if (known === undefined && !looksClickable(element, outer, place)) return
    const kind = known ?? Kind.BUTTON
    // A styled checkbox is often hidden behind its label.
    const isToggle = kind === Kind.CHECKBOX || kind === Kind.RADIO
    const isSeen = place.isVisible && display !== 'none' && !place.isFaded
    const hasStandIn = isToggle && !outer.isFaded && [element, ...labelsOf(element)].some(isShown)
    if (!isSeen && !hasStandIn) return
    if (this.found.length === MOST_CONTROLS) return
    place.inControl = kind !== Kind.FRAME
    const [heading, isGuess] = [this.headings.at(-1), known === undefined]
    this.found.push({ element, kind, place, heading, isGuess, at: this.length })
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {string} role @param {Place} outer */
  placeOf(element, style, role, outer) {
    const { position } = style
    const isFixed = position === 'fixed'
    /** @type {Place} */
    const place = {
      item: outer.item,
      block: outer.block,
      inControl: outer.inControl,
      isFaded: outer.isFaded,
      isVisible: style.visibility === 'visible',
      depth: outer.depth + 1,
      region: regionOf(element, role, outer, isFixed),
      inContent: outer.inContent || role === 'main' || role === 'article' || role === 'section',
      isPointer: style.cursor === 'pointer',
      isInert: outer.isInert || element.hasAttribute('inert'),
      isFixed: outer.isFixed || isFixed,
    }
    // What fades in as it is scrolled to is in the flow; a closed menu or dialog is not.
    if (isFixed || position === 'absolute')
      place.isFaded ||= style.opacity === '0' || isOutOfSight(element)
    if (isFixed && !place.isFaded && place.isVisible && isBackdrop(element, style)) {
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
    const boxGap = gapAround(display)
    const gap = tag === 'br' ? NEW_LINE : boxGap
    this.separate(gap)
    const span = { start: this.length, end: this.length }
    const isListed = ITEMS.has(role) || ITEMS.has(tag)
    const isBox = boxGap === NEW_LINE || (boxGap === SPACE && tag === 'div')
    const item = isListed || (isBox && hasLikeSibling(element))
      ? { start: span.start, end: span.end, element, outer: outer.item, isListed, controls: 0, plain: 0 }
      : undefined
    place.item = item ?? outer.item
    if (boxGap === NEW_LINE) place.block = span
    this.addControl(element, display, outer, place)
    if (element.shadowRoot) watchRoot(element.shadowRoot)
    const isSkipped = display !== 'inline' && style.contentVisibility === 'hidden'
    if (!CHILDLESS.has(tag) && !isSkipped) this.visitChildren(element, style, place)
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
    if (place.region === Region.FOOTER && outer.region !== Region.FOOTER) this.footers.push(span)
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Place} place */
  visitChildren(element, style, place) {
    const isFolded = element.localName === 'details' && !element.hasAttribute('open')
    const showsText = !isFolded && !place.isFaded && place.isVisible
    for (const node of childrenOf(element)) {
      if (showsText && isText(node)) this.addText(node.data, place, style)
      else if (isElement(node) && (!isFolded || node.localName === 'summary')) this.visit(node, place)
    }
  }
}

/** Gives equal things the same number, from 1. @template [T=unknown] */
class Numbering {
  /** @type {Map<T, number>} */ numbers = new Map()

  /** @param {T | null | undefined} thing */
  of(thing) {
    if (!thing) return 0
    if (!this.numbers.has(thing)) this.numbers.set(thing, this.numbers.size + 1)
    return this.numbers.get(thing) ?? 0
  }
}

/**
 * The nearest item that says more than its controls do.
 * @param {Item | undefined} item @param {number} said @param {number} labelled how much of that is a label's
 */
function tellingItem(item, said, labelled) {
  const MOST_LAYOUT = 600
  /** @param {Item} one */
  const addsNothing = (one) => one.end - one.start <= said + 1 || (!one.isListed && one.outer)
  while (item && item.plain <= labelled && addsNothing(item)) item = item.outer
  return item && (item.isListed || item.end - item.start < MOST_LAYOUT) ? item : undefined
}

class Description {
  forms = new Numbering()
  lists = new Numbering()
  groups = new Numbering()
  /** Many controls share each, so it is sent once. @type {Numbering<Span>} */
  contexts = new Numbering()
  hitTests = 0
  openerTests = 0

  /** @param {Walk} walk */
  constructor(walk) {
    this.walk = walk
    this.text = walk.pieces.join('')
  }

  /** @param {Span} span @param {number} most */
  quote({ start, end }, most = 200) {
    return tidy(this.text.slice(start, Math.min(end, start + most + 1)), most)
  }

  /** With a bar between its cells and lines, so that one's words do not run on. @param {Span} span */
  quoteCells({ start, end }) {
    const MOST = 240
    return tidy(this.text.slice(start, Math.min(end, start + MOST)).trim().replace(/[\t\n]+/g, ' | '), MOST)
  }

  /**
   * The line that a button stands in, if that says more: "Was this helpful? [Yes] [No]".
   * @param {Span | undefined} block @param {string} name
   */
  lineAround(block, name) {
    if (!block || block.end - block.start > 200) return undefined
    const line = this.text.slice(block.start, block.end).trim()
    return !line.includes('\n') && !line.startsWith(name) ? block : undefined
  }

  /**
   * Where like controls share one box, each is about the text between it and the one before.
   * @param {Span | undefined} box @param {number} at @param {string} name
   */
  shareOf(box, at, name) {
    const REACH = 200
    const from = Math.max(box?.start ?? 0, at - REACH)
    const before = this.text.slice(from, at)
    const after = this.text.slice(at + name.length, Math.min(box?.end ?? Infinity, at + REACH))
    const earlier = name ? before.lastIndexOf(name) : -1
    if (earlier < 0 && !(name && after.includes(name))) return undefined
    const line = before.lastIndexOf('\n') + 1
    const isInLine = /\w/.test(before.slice(line)) && this.text[at] !== '\n'
    const start = Math.max(earlier < 0 ? 0 : earlier + name.length, isInLine ? line : 0)
    return { start: from + start, end: at }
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
    while (item?.outer && !item.isListed && !firstClass(item.element)) item = item.outer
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
    const line = kind === Kind.BUTTON && !item ? this.lineAround(place.block, name) : undefined
    const isSimple = item?.isListed || !(kind === Kind.BUTTON || (kind === Kind.LINK && VAGUE.test(name)))
    const around = line ?? (isSimple ? undefined : this.shareOf(item, found.at, name)) ?? item ?? heading
    const options = kind === Kind.SELECT ? optionsOf(element) : []
    const mayOpen = kind === Kind.BUTTON && !formOf(element) && this.openerTests++ < MOST_OPENER_TESTS
    return [
      kind,
      place.region,
      flagsOf(element, kind) | (this.isCovered(found) ? COVERED : 0) |
        (mayOpen && opensForm(element, name) ? OPENS_FORM : 0),
      this.forms.of(formOf(element)),
      this.groupOf(found),
      name,
      hintsOf(element),
      this.contexts.of(around),
      valueIn(element, kind),
      addressOf(element).slice(0, 2000),
      options.slice(0, MOST_OPTIONS).map(optionLabel),
    ]
  }
}

/** @param {Found} found */
function complaintOf({ element, kind }) {
  if (kind === Kind.LINK || !('validationMessage' in element) || !element.matches(':user-invalid')) return []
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
  const widgets = found.map((one) => description.widget(one))
  /** @param {Span[]} spans @param {number} most */
  const quotes = (spans, most) => spans.map((span) => description.quote(span, most))
  return {
    title: tidy(document.title, 500),
    scrolls: scroller() !== undefined,
    headings: quotes(walk.headings, 200).join('\n'),
    notices: [...new Set(quotes(walk.notices, 500)), ...found.flatMap(complaintOf)].join('\n'),
    warnings: [...new Set(quotes(walk.warnings, LONGEST_WARNING))].join('\n'),
    dialog: quotes(walk.dialogs, 2000).join('\n'),
    footer: quotes(walk.footers, 2000).join('\n'),
    text: description.text,
    passwords: [...passwordNames],
    widgets,
    contexts: [...description.contexts.numbers.keys()].map((span) => description.quoteCells(span)),
  }
}
