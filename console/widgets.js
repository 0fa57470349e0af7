import { ApiError } from './api.js'
import { fill, h, svg } from './dom.js'
import { percent } from './format.js'
import { t, term } from './language.js'

/** @typedef {import('./dom.js').Child} Child */

/** @param {string} title @param {string} about @param {Child[]} tools */
export function heading(title, about, ...tools) {
  return h(
    'div',
    { class: 'heading' },
    h('div', {}, h('h1', {}, title), h('p', { class: 'dim' }, about)),
    h('div', { class: 'tools' }, tools),
  )
}

/** Titled by `key` in the catalogue, and described by `key.about`.
 * @param {string} key @param {Child[]} body */
export function card(key, ...body) {
  return h(
    'section',
    { class: 'card', id: key, 'aria-label': t(key) },
    h('h2', { tabindex: -1 }, t(key)),
    h('p', { class: 'dim lead' }, t(`${key}.about`)),
    body,
  )
}

/** @param {[label: string, value: string, note?: string, tone?: string][]} figures */
export function stats(figures) {
  return h(
    'dl',
    { class: 'stats' },
    figures.map(([label, value, note, tone]) =>
      h(
        'div',
        {},
        h('dt', {}, label),
        h('dd', { class: `figure ${tone ?? ''}` }, value),
        note ? h('dd', { class: 'dim' }, note) : null,
      ),
    ),
  )
}

/** Rows with nothing to say are left out. @param {[label: string, value: Child][]} rows */
export function facts(rows) {
  return h(
    'dl',
    { class: 'facts' },
    rows.filter(([, value]) => value).map(([label, value]) => [h('dt', {}, label), h('dd', {}, value)]),
  )
}

/**
 * A column's style is `number`, `wide`, or `spare` for one that a narrow window drops.
 * @template R @param {[label: string, cell: (row: R) => Child, style?: string][]} columns @param {R[]} rows
 */
export function table(columns, rows) {
  const head = columns.map(([label, , style]) => h('th', { scope: 'col', class: style }, label))
  const cellsOf = (/** @type {R} */ row) =>
    columns.map(([, cell, style]) => h('td', { class: style }, cell(row)))
  return h(
    'div',
    { class: 'scroll' },
    h(
      'table',
      {},
      h('thead', {}, h('tr', {}, head)),
      h(
        'tbody',
        {},
        rows.map((row) => h('tr', {}, cellsOf(row))),
      ),
    ),
  )
}

/** Its body is built when it is first opened.
 * @param {Child} summary @param {() => Child} body @param {string} [style] */
export function disclosure(summary, body, style = 'more') {
  const details = h('details', { class: style }, h('summary', {}, summary))
  details.addEventListener('toggle', () => details.append(h('div', {}, body())), { once: true })
  return details
}

/** @typedef {{label: Child, value: number | null, text: Child, note?: Child, colour?: string}} Bar */

/** Labelled bars on one scale. @param {Bar[]} rows @param {number} [most] */
export function bars(rows, most = Math.max(...rows.map((row) => Math.abs(row.value ?? 0)))) {
  return h(
    'ul',
    { class: 'bars' },
    rows.map(({ label, value, text, note, colour = 'c0' }) =>
      h(
        'li',
        {},
        h('span', {}, label, note ? h('span', { class: 'dim' }, ' ', note) : null),
        h('span', { class: 'number' }, text),
        svg(
          'svg',
          { 'aria-hidden': 'true' },
          svg('rect', { class: colour, height: 6, width: `${(Math.abs(value ?? 0) / (most || 1)) * 100}%` }),
        ),
      ),
    ),
  )
}

/** @param {import('./types.js').Odds} probabilities */
export function odds(probabilities) {
  return bars(
    Object.entries(probabilities).map(([bucket, value]) => ({
      label: term('bucket', bucket),
      note: term('bucket.about', bucket),
      value,
      text: percent(value),
    })),
    1,
  )
}

/** @param {string} text @param {string} [tone] */
export const badge = (text, tone = '') => h('span', { class: `badge ${tone}` }, text)

/** @param {string} text */
export const quiet = (text) => h('p', { class: 'quiet' }, text)

/** @param {string} key @param {() => unknown} click @param {string} [style] */
export const button = (key, click, style) =>
  h('button', { type: 'button', id: key, class: style, click }, t(key))

/** @param {string} key @param {Child[]} actions */
export function empty(key, ...actions) {
  return h(
    'section',
    { class: 'card empty' },
    h('h2', {}, t(key)),
    h('p', { class: 'dim' }, t(`${key}.about`)),
    h('div', { class: 'tools' }, actions),
  )
}

/** @param {[value: string, label: string][]} choices @param {string} [chosen] */
export const options = (choices, chosen) =>
  choices.map(([value, label]) => h('option', { value, selected: value === chosen }, label))

/** A select that sets one name in the page's address.
 * @param {import('./types.js').Visit} visit @param {string} name @param {[string, string][]} choices */
export function filter(visit, name, choices) {
  const chosen = visit.query.get(name) ?? ''
  const select = h(
    'select',
    { id: `filter.${name}` },
    options(choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]], chosen),
  )
  select.onchange = () => visit.go({ [name]: select.value })
  return h('label', { class: 'filter' }, h('span', {}, t(`filter.${name}`)), select)
}

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof ApiError && !error.status) return t('gone.short')
  return error instanceof Error ? error.message : `${error}`
}

/** Holds a place until the data comes, and says so if it does not.
 * @template D @param {Promise<D>} data @param {(data: D) => Child} draw @param {string} [waiting] */
export function loaded(data, draw, waiting = t('loading')) {
  const place = h('div', { class: 'stack', 'aria-busy': 'true' }, h('p', { class: 'quiet waiting' }, waiting))
  data
    .then(draw)
    .catch((error) => h('p', { class: 'notice bad', role: 'alert' }, t('failed', { why: explain(error) })))
    .then((content) => {
      fill(place, content)
      place.removeAttribute('aria-busy')
    })
  return place
}
