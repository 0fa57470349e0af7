import { colour, dollars, legend, slotChart, swatch, tipRow, valueAxis } from './chart.js'
import { h, svg } from './dom.js'
import { clock, compact, day, moment, number, usd } from './format.js'
import { t, term } from './language.js'
import { disclosure, table } from './widgets.js'

/** @typedef {import('./types.js').Mark} Mark */
/** @typedef {import('./types.js').Point} Point */

/** Each kind has a shape as well as a colour. @type {Record<string, string>} */
const SHAPES = {
  switch: 'm0 -6l6 6l-6 6l-6 -6z',
  compaction: 'm-6 -5h12l-6 11z',
  cold: 'm-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0',
  prompt: 'm-1 -4h2v8h-2z',
}

/** @param {string} kind @param {number} x @param {number} y */
const symbol = (kind, x, y) => svg('path', { class: `mark ${kind}`, d: `M${x} ${y}${SHAPES[kind] ?? ''}` })

/** @param {string} kind */
export function markLabel(kind) {
  return [svg('svg', { class: 'symbol', 'aria-hidden': 'true' }, symbol(kind, 7, 7)), term('mark', kind)]
}

/** @param {Mark} mark */
export function markDetail({ kind, from, to, tokens_before: before, tokens_after: after, cause }) {
  const sizes = (kind === 'compaction' ? [before, after] : [after])
    .flatMap((tokens) => (tokens ? [compact(tokens)] : []))
    .join(' → ')
  const parts = [
    from && to && `${from} → ${to}`,
    sizes && t('tokens', { count: sizes }),
    term('cause', cause),
  ]
  return parts.filter(Boolean).join(' · ')
}

/** Each mark goes with the first request that is not before it.
 * @param {Point[]} points @param {Mark[]} marks */
function marksBySlot(points, marks) {
  const slots = points.map(() => /** @type {Mark[]} */ ([]))
  let slot = 0
  for (const mark of marks.toSorted((a, b) => a.at - b.at)) {
    while (slot < points.length - 1 && (points[slot]?.at ?? 0) < mark.at) slot++
    slots[slot]?.push(mark)
  }
  return slots
}

/** The stretches of requests on one model. @param {Point[]} points */
function runsOf(points) {
  /** @type {{model: string, start: number, sizes: number[]}[]} */
  const runs = []
  points.forEach(({ model, context_tokens }, start) => {
    if (runs.at(-1)?.model !== model) runs.push({ model, start, sizes: [] })
    runs.at(-1)?.sizes.push(context_tokens)
  })
  return runs
}

/** Context size above, and the running cost below. @param {import('./types.js').Timeline} timeline */
export function timelineChart({ points, marks }) {
  const models = [...new Set(points.map((point) => point.model))]
  const colourOf = (/** @type {string} */ model) => colour(models.indexOf(model))
  const slots = marksBySlot(points, marks)
  const isOneDay = day(points[0]?.at ?? 0) === day(points.at(-1)?.at ?? 0)
  const isPriced = points.some((point) => point.usd !== null)

  /** @param {import('./chart.js').Box} box @param {(slot: number) => number} x */
  function draw(box, x) {
    const upper = { ...box, top: box.top + 46, bottom: box.bottom - 150 }
    const lower = { ...box, top: box.bottom - 96 }
    const size = valueAxis(upper, Math.max(...points.map((point) => point.context_tokens)), compact)
    const cost = valueAxis(lower, Math.max(...points.map((point) => point.total_usd ?? 0)), dollars, 2)
    const steps = (/** @type {number[]} */ heights, start = 0) =>
      `M${x(start - 0.5)} ${heights[0]}` +
      heights.map((y, i) => `V${y.toFixed(1)}H${x(start + i + 0.5).toFixed(1)}`).join('')
    const areas = runsOf(points).map(({ model, start, sizes }) => {
      const d = steps(sizes.map(size.y), start)
      return [
        svg('path', { class: `area ${colourOf(model)}`, d: `${d}V${upper.bottom}H${x(start - 0.5)}z` }),
        svg('path', { class: `line ${colourOf(model)}`, d }),
      ]
    })
    const flags = slots.map((here, slot) => {
      const kinds = [...new Set(here.map((mark) => mark.kind))]
      const events = kinds.filter((kind) => kind !== 'prompt')
      const at = x(slot - 0.5)
      return [
        kinds.includes('prompt') && symbol('prompt', at, upper.bottom + 8),
        events.length > 0 && svg('path', { class: 'guide', d: `M${at} ${upper.top - 10}V${box.bottom}` }),
        events.map((kind, i) => symbol(kind, at, upper.top - 14 - i * 13)),
      ]
    })
    const total = steps(points.map((point) => cost.y(point.total_usd ?? 0)))
    return [
      svg('text', { class: 'caption', x: 0, y: box.top + 2 }, t('column.context')),
      svg('text', { class: 'caption', x: 0, y: lower.top - 14 }, t('column.total')),
      size.shapes,
      areas,
      flags,
      isPriced
        ? [cost.shapes, svg('path', { class: 'line ink', d: total })]
        : svg('text', { x: box.left, y: lower.top + 40 }, t('unpriced')),
    ]
  }

  /** @param {number} slot */
  function describe(slot) {
    const point = points[slot]
    return (
      point && [
        tipRow(h('b', {}, moment(point.at)), ''),
        tipRow([swatch(colourOf(point.model)), point.model], usd(point.usd)),
        tipRow(t('column.context'), number(point.context_tokens)),
        tipRow(t('column.total'), usd(point.total_usd)),
        slots[slot]?.slice(0, 4).map((mark) => tipRow([markLabel(mark.kind), ' ', markDetail(mark)], '')),
      ]
    )
  }

  const label = (/** @type {number} */ slot) => (isOneDay ? clock : moment)(points[slot]?.at ?? 0)
  const kinds = Object.keys(SHAPES).filter((kind) => marks.some((mark) => mark.kind === kind))
  return [
    slotChart({ title: t('conversation.chart'), height: 400, count: points.length, label, draw, describe }),
    legend(
      models.map((model) => [colourOf(model), model]),
      kinds.map((kind) => h('li', {}, markLabel(kind))),
    ),
    disclosure(t('chart.table'), () =>
      table(
        [
          [t('column.time'), (point) => moment(point.at), 'tight'],
          [t('column.model'), (point) => point.model, 'wide spare'],
          [t('column.context'), (point) => number(point.context_tokens), 'number'],
          [t('column.cost'), (point) => usd(point.usd), 'number'],
          [t('column.total'), (point) => usd(point.total_usd), 'number'],
        ],
        points,
      ),
    ),
  ]
}
