// What the charts share: scales, axes, a legend, and a cursor that follows the pointer or the arrow keys.
import { fill, h, svg } from './dom.js'
import { compact } from './format.js'
import { t } from './language.js'

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

export const COLOURS = 6
const MARGIN = { left: 46, right: 8, top: 10, bottom: 26 }

/** The last colour is grey, for all the rest. @param {number} rank */
export const colour = (rank) => `c${Math.min(rank, COLOURS)}`

/** @param {number} value */
export const dollars = (value) => `$${compact(value)}`

/** About `lines` round steps that reach `most`. @param {number} most @param {number} lines */
export function roundScale(most, lines) {
  const rough = (most || 1) / lines
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= rough) ?? 10)
  return { step, count: Math.ceil((most || 1) / step) }
}

/** Grid lines at round values from zero, and the height of any value.
 * @param {Box} box @param {number} most @param {(value: number) => string} label @param {number} [lines] */
export function valueAxis(box, most, label, lines = 4) {
  const { step, count } = roundScale(most, lines)
  const y = (/** @type {number} */ value) => box.bottom - (value / (count * step)) * (box.bottom - box.top)
  const shapes = Array.from({ length: count + 1 }, (_, i) => [
    svg('path', {
      class: i ? 'grid' : 'axis',
      d: `M${box.left} ${Math.round(y(i * step)) + 0.5}H${box.right}`,
    }),
    svg('text', { x: box.left - 8, y: y(i * step) + 4, 'text-anchor': 'end' }, label(i * step)),
  ])
  return { y, shapes }
}

/** @param {[colour: string, label: string][]} entries @param {Child} [more] */
export function legend(entries, more) {
  return h(
    'ul',
    { class: 'legend' },
    entries.map(([style, label]) => h('li', {}, swatch(style), label)),
    more,
  )
}

/** @param {string} style */
export const swatch = (style) => h('i', { class: `swatch ${style}` })

/** @param {Child} label @param {Child} value */
export const tipRow = (label, value) => h('div', {}, h('span', {}, label), h('b', {}, value))

/**
 * A chart of `count` evenly spaced slots. It is drawn at its real width, so that text keeps its size.
 * @param {object} chart
 * @param {string} chart.title
 * @param {number} chart.height
 * @param {number} chart.count
 * @param {(slot: number) => string} chart.label
 * @param {(box: Box, x: (slot: number) => number) => Child} chart.draw `x` gives a slot's middle.
 * @param {(slot: number) => Child} chart.describe
 */
export function slotChart({ title, height, count, label, draw, describe }) {
  const picture = svg('svg', { height, 'aria-hidden': 'true' })
  const cursor = svg('rect', { class: 'cursor' })
  const tip = h('div', { class: 'tip', 'aria-live': 'polite' })
  const name = `${title}. ${t('chart.keys')}`
  const frame = h(
    'div',
    { class: 'chart', tabindex: 0, role: 'application', 'aria-label': name },
    picture,
    tip,
  )
  const box = { left: MARGIN.left, right: 0, top: MARGIN.top, bottom: height - MARGIN.bottom }
  const slotWidth = () => (box.right - box.left) / count
  const x = (/** @type {number} */ slot) => box.left + (slot + 0.5) * slotWidth()
  let current = count - 1

  function labels() {
    const room = label(0).length * 7 + 36
    const every = Math.ceil(room / slotWidth())
    const slots = Array.from({ length: Math.ceil(count / every) }, (_, i) => i * every)
    return slots
      .filter((slot) => !slot || x(slot) + room / 2 - 24 < box.right)
      .map((slot) => svg('text', { x: x(slot), y: height - 7, 'text-anchor': 'middle' }, label(slot)))
  }

  /** @param {number} slot */
  function point(slot) {
    current = Math.max(0, Math.min(count - 1, slot))
    const width = Math.max(slotWidth(), 2)
    const place = { x: x(current) - width / 2, y: box.top, width, height: box.bottom - box.top }
    for (const [attribute, value] of Object.entries(place)) cursor.setAttribute(attribute, `${value}`)
    fill(tip, describe(current))
    const beside = x(current) > box.right / 2 ? place.x - tip.offsetWidth - 8 : place.x + width + 8
    tip.style.left = `${Math.max(0, Math.min(beside, box.right - tip.offsetWidth))}px`
  }

  function leave() {
    cursor.removeAttribute('width')
    fill(tip)
  }

  new ResizeObserver(() => {
    box.right = frame.clientWidth - MARGIN.right
    if (box.right <= box.left) return
    fill(picture, cursor, draw(box, x), labels())
    if (tip.hasChildNodes()) point(current)
  }).observe(frame)
  frame.addEventListener('pointermove', (event) =>
    point(Math.floor((event.clientX - frame.getBoundingClientRect().left - box.left) / slotWidth())),
  )
  frame.addEventListener('pointerleave', leave)
  frame.addEventListener('focus', () => point(current))
  frame.addEventListener('blur', leave)
  frame.addEventListener('keydown', (event) => {
    const page = Math.ceil(count / 10)
    /** @type {Record<string, number>} */
    const moves = { ArrowLeft: -1, ArrowRight: 1, PageUp: -page, PageDown: page, Home: -count, End: count }
    const move = moves[event.key]
    if (event.key === 'Escape') leave()
    if (!move || event.altKey || event.metaKey) return
    event.preventDefault()
    point(current + move)
  })
  return frame
}
