// The dates, host and repository that the overview and the conversations share.
import { h } from './dom.js'
import { isoDay } from './format.js'
import { isImporting } from './history.js'
import { t, term } from './language.js'
import { empty, filter, quiet } from './widgets.js'

/** @typedef {import('./types.js').Visit} Visit */

const USUAL_DAYS = 30

/** The choices last heard of, so that the filters stand still while figures load. */
const known = { hosts: /** @type {string[]} */ ([]), repositories: /** @type {string[]} */ ([]) }

/** The options of a report. @param {Visit} visit */
export function scopeOf({ query }) {
  const period = query.get('period')
  const start = new Date()
  start.setDate(start.getDate() + 1 - (Number(period) || USUAL_DAYS))
  const dates =
    period === 'custom'
      ? { since: query.get('since'), until: query.get('until') }
      : { since: period === 'all' ? null : isoDay(start) }
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone
  return { ...dates, host: query.get('host'), project: query.get('project'), timezone }
}

/** @param {Visit} visit @param {string} name */
function dateFilter(visit, name) {
  const input = h('input', { type: 'date', id: `filter.${name}`, value: visit.query.get(name) })
  // A year that is still being typed is a date too.
  input.onchange = () => input.value.startsWith('0') || visit.go({ [name]: input.value })
  return h('label', { class: 'filter' }, h('span', {}, t(`filter.${name}`)), input)
}

/** @param {Visit} visit @param {Promise<typeof known>} overview */
export function scopeFilters(visit, overview) {
  /** @type {(names: string[], kind: string) => [string, string][]} */
  const choices = (names, kind) => [
    ['', t('all')],
    ...names.map((name) => /** @type {[string, string]} */ ([name, term(kind, name)])),
  ]
  const days = (/** @type {number} */ count) => t('period.days', { count })
  const drawn = JSON.stringify(known)
  overview.then(
    ({ hosts, repositories }) => {
      if (JSON.stringify({ hosts, repositories }) === drawn) return
      Object.assign(known, { hosts, repositories })
      for (const label of lists()) {
        const fresh = /** @type {HTMLSelectElement} */ (label.lastChild)
        const shown = /** @type {HTMLSelectElement} */ (bar.querySelector(`[id="${fresh.id}"]`))
        const { value } = fresh
        shown.replaceChildren(...fresh.options)
        shown.value = value
      }
    },
    () => {},
  )
  const lists = () => [
    filter(visit, 'host', choices(known.hosts, 'host')),
    filter(visit, 'project', choices(known.repositories, 'repository')),
  ]
  const bar = h(
    'div',
    { class: 'contents' },
    filter(visit, 'period', [
      ['1', t('period.today')],
      ['7', days(7)],
      ['', days(USUAL_DAYS)],
      ['90', days(90)],
      ['all', t('period.all')],
      ['custom', t('period.custom')],
    ]),
    visit.query.get('period') === 'custom' && [dateFilter(visit, 'since'), dateFilter(visit, 'until')],
    lists(),
  )
  return bar
}

/** Tells a ledger with nothing in it from filters that match nothing.
 * @param {string} page @param {typeof known} overview */
export function nothingFound(page, overview) {
  if (isImporting) return quiet(t('importing'))
  return overview.hosts.length
    ? empty('empty.filtered', h('a', { class: 'button', href: `#/${page}?period=all` }, t('empty.show_all')))
    : empty('empty.ledger', h('a', { class: 'button primary', href: '#/welcome' }, t('welcome.try')))
}

/** @param {string} host @param {string} id @param {import('./dom.js').Child} label */
export function conversationLink(host, id, label) {
  return h('a', { href: `#/conversation/${encodeURIComponent(host)}/${encodeURIComponent(id)}` }, label)
}
