import { get } from '../api.js'
import { colour } from '../chart.js'
import { h } from '../dom.js'
import { moment, number, percent, usd } from '../format.js'
import { importFailure, refreshButton } from '../history.js'
import { t, term } from '../language.js'
import { conversationLink, nothingFound, scopeFilters, scopeOf } from '../scope.js'
import { spendChart } from '../spend-chart.js'
import { bars, card, heading, loaded, quiet, stats, table } from '../widgets.js'

/** @typedef {import('../types.js').Overview} Overview */

/** @param {Overview} overview */
function headline({ usd: spent, savings, requests, prompts, unpriced, cache_hit_rate }) {
  const saved = savings?.usd ?? 0
  return stats([
    [
      t('overview.spent'),
      usd(spent),
      unpriced ? t('overview.unpriced', { count: number(unpriced) }) : t('overview.api_prices'),
    ],
    savings
      ? [
          t('overview.saved'),
          usd(savings.usd),
          t('overview.without', { paid: usd(savings.paid_usd), without: usd(savings.without_usd) }),
          saved > 0 ? 'good' : '',
        ]
      : [t('overview.saved'), '–', t('overview.not_routed')],
    [t('column.requests'), number(requests), t('overview.prompts', { count: number(prompts) })],
    [t('overview.cache'), percent(cache_hit_rate), t('overview.cache.about')],
  ])
}

/** @param {Overview['savings']} savings */
function levers(savings) {
  if (!savings)
    return [quiet(t('overview.no_savings')), h('a', { href: '#/replay' }, t('overview.see_replay'))]
  return bars(
    savings.levers.map(({ lever, usd: value }) => ({
      label: term('lever', lever),
      value,
      text: usd(value),
      colour: (value ?? 0) < 0 ? 'loss' : 'c0',
    })),
  )
}

/** @param {Overview['rebuilds']} rebuilds */
function causes(rebuilds) {
  const rows = rebuilds
    .filter(({ count }) => count)
    .toSorted((a, b) => (b.usd ?? 0) - (a.usd ?? 0))
    .map(({ cause, count, usd: value }) => ({
      label: term('cause', cause),
      note: `× ${number(count)}`,
      value,
      text: usd(value),
      colour: 'c6',
    }))
  return rows.length ? bars(rows) : quiet(t('overview.no_rebuilds'))
}

/** @param {import('../types.js').Prompt} prompt */
function promptCell({ host, session, text, command, repository, at }) {
  const label = text || command || t('overview.no_text')
  return [
    session ? conversationLink(host, session, label) : label,
    h('p', { class: 'dim' }, [repository, term('host', host), moment(at)].filter(Boolean).join(' · ')),
  ]
}

/** @param {Overview['dearest_prompts']} prompts */
function dearest(prompts) {
  if (!prompts.length) return quiet(t('none'))
  return [
    table(
      [
        [t('column.prompt'), promptCell, 'wide'],
        [t('column.requests'), (row) => number(row.requests), 'number spare'],
        [t('column.cost'), (row) => usd(row.usd), 'number'],
      ],
      prompts,
    ),
    prompts.every((prompt) => !prompt.text) && quiet(t('overview.keep_text')),
  ]
}

/** @param {Overview['commands']} rows */
function commands(rows) {
  return !rows.length
    ? quiet(t('none'))
    : table(
        [
          [t('column.command'), (row) => row.name ?? t('overview.plain'), 'wide'],
          [t('column.runs'), (row) => number(row.runs), 'number'],
          [t('column.average'), (row) => usd(row.average_usd), 'number spare'],
          [t('column.cost'), (row) => usd(row.usd), 'number'],
        ],
        rows,
      )
}

/** @param {Overview} overview */
function figures(overview) {
  const models = overview.models.map(({ model, usd: value }, rank) => ({
    label: model,
    value,
    text: usd(value),
    colour: colour(rank),
  }))
  return [
    headline(overview),
    card('overview.days', overview.usd === null ? quiet(t('unpriced')) : spendChart(overview)),
    h(
      'div',
      { class: 'columns' },
      card('overview.models', bars(models)),
      card('overview.levers', levers(overview.savings)),
      card('overview.rebuilds', causes(overview.rebuilds)),
    ),
    h(
      'div',
      { class: 'columns uneven' },
      card('overview.dearest', dearest(overview.dearest_prompts)),
      card('overview.commands', commands(overview.commands)),
    ),
  ]
}

/** @type {import('../types.js').Page} */
export function overviewPage(visit) {
  /** @type {Promise<Overview>} */
  const data = get('overview', scopeOf(visit))
  return [
    heading(t('overview'), t('overview.about'), scopeFilters(visit, data), refreshButton()),
    importFailure(),
    loaded(data, (overview) => (overview.requests ? figures(overview) : nothingFound('', overview))),
  ]
}
