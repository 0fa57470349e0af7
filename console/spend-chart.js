import { COLOURS, colour, dollars, legend, slotChart, swatch, tipRow, valueAxis } from './chart.js'
import { h, svg } from './dom.js'
import { day, isoDay, shortDay, usd } from './format.js'
import { t } from './language.js'
import { disclosure, table } from './widgets.js'

/** @typedef {import('./types.js').Overview} Overview */

const WIDEST_BAR = 44

/** @param {string} date */
const noonOf = (date) => new Date(`${date}T12:00`)

/** With the idle days put back, so that the axis is even. @param {Overview['days']} days */
function everyDay(days) {
  const known = new Map(days.map((each) => [each.date, each]))
  const dates = [...known.keys()].sort()
  const last = noonOf(dates.at(-1) ?? '')
  const all = []
  for (const at = noonOf(dates[0] ?? ''); at <= last; at.setDate(at.getDate() + 1))
    all.push({ at: +at, usd: 0, models: [], ...known.get(isoDay(at)) })
  return all
}

/** Spend by day, stacked by model. @param {Overview} overview */
export function spendChart(overview) {
  const days = everyDay(overview.days)
  const ranks = new Map(overview.models.map(({ model }, rank) => [model, rank]))
  const rank = (/** @type {string} */ model) => ranks.get(model) ?? COLOURS
  const stack = (/** @type {number} */ slot) =>
    (days[slot]?.models ?? []).toSorted((a, b) => rank(a.model) - rank(b.model))
  const named = overview.models.slice(0, COLOURS + 1)
  const nameAt = (/** @type {number} */ i) =>
    i === COLOURS && overview.models.length > named.length ? t('others') : (named[i]?.model ?? '')

  const chart = slotChart({
    title: t('overview.days'),
    height: 240,
    count: days.length,
    label: (slot) => shortDay(days[slot]?.at ?? 0),
    draw(box, x) {
      const { y, shapes } = valueAxis(box, Math.max(...days.map((each) => each.usd ?? 0)), dollars)
      const width = Math.max(1, Math.min(WIDEST_BAR, (x(1) - x(0)) * 0.72))
      return [
        shapes,
        days.map((_, slot) => {
          let sum = 0
          return stack(slot).map(({ model, usd }) => {
            const bottom = y(sum)
            sum += usd ?? 0
            const place = { x: x(slot) - width / 2, y: y(sum), width, height: bottom - y(sum) }
            return svg('rect', { class: colour(rank(model)), ...place })
          })
        }),
      ]
    },
    describe: (slot) => [
      tipRow(h('b', {}, day(days[slot]?.at ?? 0)), usd(days[slot]?.usd)),
      stack(slot).map((part) => tipRow([swatch(colour(rank(part.model))), part.model], usd(part.usd))),
    ],
  })
  const asTable = () =>
    table(
      [
        [t('column.day'), (row) => day(+noonOf(row.date)), 'tight'],
        [t('column.models'), (row) => row.models.map((m) => `${m.model} ${usd(m.usd)}`).join(' · '), 'wide'],
        [t('column.cost'), (row) => usd(row.usd), 'number'],
      ],
      overview.days,
    )
  return [chart, legend(named.map((_, i) => [colour(i), nameAt(i)])), disclosure(t('chart.table'), asTable)]
}
