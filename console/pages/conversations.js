import { get, queryOf } from '../api.js'
import { h } from '../dom.js'
import { compact, moment, number, usd } from '../format.js'
import { importFailure, refreshButton } from '../history.js'
import { t, term } from '../language.js'
import { conversationLink, nothingFound, scopeFilters, scopeOf } from '../scope.js'
import { markDetail, markLabel, timelineChart } from '../timeline-chart.js'
import { button, card, empty, heading, loaded, quiet, stats, table } from '../widgets.js'

const PAGE = 50

/** @param {import('../types.js').Conversation[]} conversations */
function list(conversations) {
  return table(
    [
      [
        t('column.conversation'),
        (row) => [
          conversationLink(row.host, row.id, row.repository || t('conversation.nowhere')),
          ' ',
          h('code', { class: 'dim' }, row.id.slice(0, 8)),
        ],
        'wide',
      ],
      [t('filter.host'), (row) => term('host', row.host), 'tight spare'],
      [t('column.started'), (row) => moment(row.first_at), 'tight spare'],
      [t('column.last'), (row) => moment(row.last_at), 'tight'],
      [t('column.requests'), (row) => number(row.requests), 'number spare'],
      [t('column.cost'), (row) => usd(row.usd), 'number'],
    ],
    conversations,
  )
}

/** @type {import('../types.js').Page} */
export function conversationsPage(visit) {
  const limit = Number(visit.query.get('limit')) || PAGE
  const overview = get('overview', scopeOf(visit))
  const data = Promise.all([get('conversations', { ...scopeOf(visit), limit: `${limit}` }), overview])
  const more = button('conversations.more', () => visit.go({ limit: `${limit * 4}` }))
  return [
    heading(t('conversations'), t('conversations.about'), scopeFilters(visit, overview), refreshButton()),
    importFailure(),
    loaded(data, ([{ conversations }, all]) =>
      !conversations.length
        ? nothingFound('conversations', all)
        : [
            h('section', { class: 'card' }, list(conversations)),
            conversations.length >= limit && h('div', { class: 'tools' }, more),
          ],
    ),
  ]
}

/** @param {import('../types.js').Timeline} timeline */
function story(timeline) {
  const events = timeline.marks.filter((mark) => mark.kind !== 'prompt')
  const count = (/** @type {string} */ kind) => number(events.filter((mark) => mark.kind === kind).length)
  const largest = Math.max(...timeline.points.map((point) => point.context_tokens))
  return [
    stats([
      [t('column.cost'), usd(timeline.usd), timeline.repository || t('conversation.nowhere')],
      [
        t('column.requests'),
        number(timeline.requests),
        t('conversation.switches', { count: count('switch') }),
      ],
      [
        t('conversation.largest'),
        compact(largest),
        t('conversation.compactions', { count: count('compaction') }),
      ],
      [t('conversation.cold'), count('cold'), t('conversation.cold.about')],
    ]),
    card('conversation.chart', timelineChart(timeline)),
    card(
      'conversation.events',
      !events.length
        ? quiet(t('none'))
        : table(
            [
              [t('column.time'), (mark) => moment(mark.at), 'tight'],
              [
                t('column.event'),
                (mark) => [markLabel(mark.kind), h('p', { class: 'dim' }, markDetail(mark))],
                'wide',
              ],
              [t('column.extra'), (mark) => (typeof mark.usd === 'number' ? usd(mark.usd) : '–'), 'number'],
            ],
            events,
          ),
    ),
  ]
}

/** @type {import('../types.js').Page} */
export function conversationPage({ parts: [host, id] }) {
  const decisions = `#/audit${queryOf({ host, session: id })}`
  return [
    heading(
      t('column.conversation'),
      `${term('host', host)} · ${id ?? ''}`,
      h('a', { class: 'button', href: decisions }, t('conversation.decisions')),
      refreshButton(),
    ),
    loaded(get('conversation', { host, id }), (timeline) =>
      timeline.points.length ? story(timeline) : empty('empty.conversation'),
    ),
  ]
}
