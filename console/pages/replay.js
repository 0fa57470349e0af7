import { get } from '../api.js'
import { dollars, legend, roundScale } from '../chart.js'
import { h, svg } from '../dom.js'
import { number, percent, usd } from '../format.js'
import { knows, t, term } from '../language.js'
import { ALIASES } from '../fields.js'
import { valueOf } from '../store.js'
import {
  badge,
  bars,
  button,
  card,
  disclosure,
  empty,
  filter,
  heading,
  loaded,
  stats,
  table,
} from '../widgets.js'

/** @typedef {import('../types.js').Replay} Replay */
/** @typedef {import('../types.js').Scenario} Scenario */

let wantsFresh = false

/** @param {string} name */
function scenarioName(name) {
  const model = /^all on (.+)/.exec(name)?.[1]
  return model ? t('replay.all_on', { model }) : term('scenario', name)
}

/** @param {number | null} saved */
function difference(saved) {
  if (saved === null || Math.abs(saved) < 0.005) return t('replay.same')
  return t(saved > 0 ? 'replay.less' : 'replay.more', { share: percent(Math.abs(saved)) })
}

/** One bar each, against a line at the baseline. @param {Replay} replay @param {Scenario[]} scenarios */
function comparison({ baseline_usd: baseline }, scenarios) {
  const { step, count } = roundScale(Math.max(baseline ?? 0, ...scenarios.map((each) => each.usd ?? 0)), 5)
  const along = (/** @type {number | null} */ value) => `${((value ?? 0) / (step * count)) * 100}%`
  const isPreset = (/** @type {string} */ name) => !name.startsWith('all on ') && !knows(`scenario.${name}`)
  const rows = scenarios
    .toSorted((a, b) => (a.usd ?? Infinity) - (b.usd ?? Infinity))
    .map((each) =>
      h(
        'li',
        {},
        h(
          'span',
          { title: knows(`preset.${each.name}`) && t(`preset.${each.name}`) },
          scenarioName(each.name),
          each.name === valueOf('preset') && [' ', badge(t('replay.in_use'), 'good')],
        ),
        svg(
          'svg',
          { 'aria-hidden': 'true' },
          svg('rect', { class: isPreset(each.name) ? 'c0' : 'c6', y: 7, height: 16, width: along(each.usd) }),
          svg('line', { class: 'baseline', x1: along(baseline), x2: along(baseline), y1: 0, y2: '100%' }),
        ),
        h('b', { class: 'number' }, usd(each.usd)),
        h('span', { class: 'number dim' }, difference(each.saved)),
      ),
    )
  const ticks = Array.from({ length: count + 1 }, (_, i) => h('span', {}, dollars(i * step)))
  return [
    h(
      'ul',
      { class: 'comparison' },
      rows,
      h('li', { 'aria-hidden': 'true' }, h('span'), h('span', { class: 'ticks dim' }, ticks)),
    ),
    legend([
      ['c0', t('setting.preset')],
      ['c6', t('replay.reference')],
      ['dashed', t('replay.baseline')],
    ]),
  ]
}

/** @param {Scenario[]} scenarios */
function scenarioTable(scenarios) {
  const mix = (/** @type {any} */ row) =>
    ALIASES.filter((alias) => row[alias] > 0)
      .map((alias) => `${alias} ${percent(row[alias])}`)
      .join(' · ')
  return table(
    [
      [t('setting.preset'), (row) => scenarioName(row.name), 'tight'],
      [t('replay.mix'), mix, 'wide spare'],
      [t('replay.compactions'), (row) => number(row.compactions), 'number spare'],
      [t('column.cost'), (row) => usd(row.usd), 'number'],
      [t('replay.difference'), (row) => difference(row.saved), 'number'],
    ],
    scenarios,
  )
}

/** @param {Replay} replay */
function results(replay) {
  const {
    scenarios,
    preset,
    baseline_usd: baseline,
    routed_usd: routed,
    unpriced_requests: unpriced,
  } = replay
  if (!scenarios?.length) return empty('empty.replay')
  const saved = (baseline ?? 0) - (routed ?? 0)
  const levers = Object.entries(replay.saved_usd ?? {}).map(([lever, value]) => ({
    label: term('lever', lever),
    value,
    text: usd(value),
    colour: (value ?? 0) < 0 ? 'loss' : 'c0',
  }))
  return [
    stats([
      [
        t('replay.billed'),
        usd(replay.billed_usd),
        unpriced ? t('overview.unpriced', { count: number(unpriced) }) : t('overview.api_prices'),
      ],
      [t('replay.baseline'), usd(baseline), t('replay.baseline.about')],
      [t('replay.with', { preset }), usd(routed), t('replay.estimate')],
      [
        t('overview.saved'),
        usd(saved),
        difference(baseline ? saved / baseline : null),
        saved > 0 ? 'good' : '',
      ],
    ]),
    card(
      'replay.presets',
      comparison(replay, scenarios),
      disclosure(t('chart.table'), () => scenarioTable(scenarios)),
    ),
    h('div', { class: 'columns' }, card('replay.levers', bars(levers)), card('replay.assumptions')),
  ]
}

/** @type {import('../types.js').Page} */
export function replayPage(visit) {
  const [ttl, base, days] = ['ttl', 'base', 'days'].map((name) => visit.query.get(name))
  const data = get('replay', { ttl, base, days, refresh: wantsFresh ? '1' : '' })
  wantsFresh = false
  /** @type {(values: string[], label: (value: string) => string) => [string, string][]} */
  const choices = (values, label) => values.map((value) => [value, label(value)])
  return [
    heading(
      t('replay'),
      t('replay.about'),
      filter(
        visit,
        'days',
        choices(['', '7', '30', '90'], (count) => t(count ? 'period.days' : 'period.all', { count })),
      ),
      filter(
        visit,
        'base',
        choices(['', ...ALIASES], (alias) => alias || t('scenario.as recorded')),
      ),
      filter(
        visit,
        'ttl',
        choices(['', '5', '60'], (minutes) => t(minutes ? `choice.${minutes}` : 'scenario.as recorded')),
      ),
      button('replay.again', () => {
        wantsFresh = true
        visit.redraw()
      }),
    ),
    loaded(data, results, t('replay.waiting')),
  ]
}
