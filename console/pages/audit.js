import { get } from '../api.js'
import { h } from '../dom.js'
import { HOSTS } from '../fields.js'
import { compact, moment, percent, usd } from '../format.js'
import { namesOf, t, term } from '../language.js'
import { conversationLink } from '../scope.js'
import { badge, bars, button, disclosure, empty, facts, filter, heading, loaded, odds } from '../widgets.js'

/** @typedef {import('../types.js').Decision} Decision */
/** @typedef {import('../types.js').Visit} Visit */

const PAGE = 25

/** An accepted run has only been taken on, so it gets no colour. @type {Record<string, string>} */
const OUTCOME_TONES = { finished: 'good', failed: 'bad' }

/** @param {Decision} decision */
function summary({ at, host, route, model, effort, reason, applied, fallback, failure, outcome }) {
  const choice = reason === 'blocked' ? t('audit.no_model') : (model ?? t('audit.own_model'))
  return [
    h('span', { class: 'dim' }, moment(at)),
    h('span', {}, term('host', host), ' ', h('code', { class: 'dim' }, route)),
    h('span', {}, h('b', {}, choice), effort && h('span', { class: 'dim' }, ' · ', term('effort', effort))),
    h(
      'span',
      { class: 'badges' },
      h('span', {}, term('reason', reason)),
      !applied && badge(t('audit.not_applied')),
      fallback && badge(term('doubt', fallback), 'warn'),
      failure && badge(t('audit.failure'), 'bad'),
      outcome && badge(term('outcome', outcome), OUTCOME_TONES[outcome]),
    ),
  ]
}

/** @param {Decision} decision */
function details(decision) {
  const { host, session, judge, options, candidates, task, run, outcome } = decision
  const block = (/** @type {string} */ key, /** @type {Node} */ body) =>
    h('div', {}, h('h3', {}, t(key)), body)
  const priced = options.map(({ model, move, usd: value }) => ({
    label: model,
    note: term('move', move),
    value,
    text: usd(value),
    colour: 'c1',
  }))
  const offered = candidates.map(({ model, probability }) => ({
    label: model,
    value: probability ?? null,
    text: percent(probability),
    colour: 'c3',
  }))
  const isWeighed = offered.some(({ value }) => value !== null)
  return [
    judge && block('audit.odds', odds(decision.probabilities)),
    priced.length > 0 && block('audit.options', bars(priced)),
    isWeighed && block('audit.candidates', bars(offered, 1)),
    block(
      'audit.record',
      facts([
        [
          t('setting.judge.name'),
          judge && `${term('judge', judge)} · ${t('ms', { count: compact(decision.delay_ms) })}`,
        ],
        [t('audit.tier'), term('tier', decision.tier)],
        [t('audit.own_model'), decision.own_model],
        [t('audit.candidates'), !isWeighed && candidates.map(({ model }) => model).join(', ')],
        [t('audit.trouble'), term('trouble', decision.trouble)],
        [t('audit.fallback'), term('doubt', decision.fallback)],
        [t('audit.failure'), decision.failure],
        [t('audit.run'), [run, term('outcome.about', outcome)].filter(Boolean).join(' · ')],
        [t('audit.agent'), decision.agent],
        [t('audit.task'), task && h('code', {}, task)],
        [t('column.conversation'), host && session && conversationLink(host, session, session)],
      ]),
    ),
  ]
}

/** The address holds each page's start, so that the way back is known too.
 * @param {Visit} visit @param {string[]} starts @param {number | null} next */
function pager(visit, starts, next) {
  const turn = (/** @type {unknown[]} */ pages) => {
    visit.go({ pages: pages.join() })
    document.querySelector('main')?.focus()
  }
  return h(
    'div',
    { class: 'tools' },
    h('span', { class: 'dim' }, t('audit.page', { count: starts.length + 1 })),
    starts.length > 0 && button('audit.newer', () => turn(starts.slice(0, -1))),
    next ? button('audit.older', () => turn([...starts, next])) : null,
  )
}

/** @type {import('../types.js').Page} */
export function auditPage(visit) {
  const [host, session, reason, pages] = ['host', 'session', 'reason', 'pages'].map((name) =>
    visit.query.get(name),
  )
  const starts = pages ? pages.split(',') : []
  /** @type {Visit} */
  const fromStart = { ...visit, go: (changes) => visit.go({ ...changes, pages: '' }) }
  const choose = (/** @type {string} */ kind, /** @type {string[]} */ names) =>
    filter(
      fromStart,
      kind,
      ['', ...names].map((name) => [name, name ? term(kind, name) : t('all')]),
    )
  const sessionBox = h('input', { type: 'text', id: 'filter.session', value: session, placeholder: t('all') })
  // Redrawing removes the box, which a browser does not allow while it is losing the focus.
  sessionBox.onchange = () => setTimeout(() => fromStart.go({ session: sessionBox.value.trim() }))
  /** @type {Promise<{decisions: Decision[], next_before: number | null}>} */
  const data = get('audit', { host, session, reason, before: starts.at(-1), limit: `${PAGE}` })
  return [
    heading(
      t('audit'),
      t('audit.about'),
      choose('host', HOSTS),
      choose('reason', namesOf('reason')),
      h('label', { class: 'filter' }, h('span', {}, t('filter.session')), sessionBox),
      button('refresh', visit.redraw),
    ),
    loaded(data, ({ decisions, next_before }) =>
      !decisions.length
        ? empty(host || session || reason ? 'empty.filtered' : 'empty.audit')
        : [
            h(
              'section',
              { class: 'card decisions' },
              decisions.map((decision) => disclosure(summary(decision), () => details(decision), 'decision')),
            ),
            pager(visit, starts, next_before),
          ],
    ),
  ]
}
