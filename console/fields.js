// Controls that are bound to a setting. They are updated in place, so a save never disturbs the typing.
import { fill, h } from './dom.js'
import { knows, t, term } from './language.js'
import * as store from './store.js'
import { explain, options } from './widgets.js'

/** @typedef {import('./types.js').SettingRow} SettingRow */

export const HOSTS = ['claude', 'codex', 'pi', 'opencode', 'hermes']
export const TIERS = ['light', 'standard', 'heavy']
export const ALIASES = ['haiku', 'sonnet', 'opus', 'fable']

const NUMBERS = ['number', 'price', 'chance']
/** Half a sentence is harmless, but half a model's id is not, so a line waits longer. */
const PAUSE_MS = { prose: 500, line: 1500 }

store.events.addEventListener('change', () => {
  for (const element of document.querySelectorAll('[data-live]')) element.dispatchEvent(new Event('update'))
})

/** Runs `update` now, and at each change for as long as the element is in the document.
 * @template {HTMLElement} E @param {E} element @param {(element: E) => unknown} update */
export function live(element, update) {
  element.dataset.live = ''
  element.addEventListener('update', () => update(element))
  update(element)
  return element
}

/** @param {string} pattern @returns {SettingRow} */
function rowOf(pattern) {
  return store.settings.keys.find((row) => row.key === pattern) ?? { key: pattern, type: 'text', about: '' }
}

/** @param {string} pattern */
export const labelOf = (pattern) => term('setting', pattern)

/** @param {string} pattern */
export const aboutOf = (pattern) => (knows(`about.${pattern}`) ? t(`about.${pattern}`) : rowOf(pattern).about)

/** @param {SettingRow} row @returns {[string, string][] | undefined} */
function choicesOf(row) {
  /** @type {Record<string, [kind: string, names: string[]]>} */
  const lists = {
    switch: ['choice', ['true', 'false']],
    choice: [row.key.endsWith('effort') ? 'effort' : 'choice', row.choices ?? []],
    host: ['host', HOSTS],
    judge: ['judge', [...new Set(['built-in', ...store.settings.judges.map((judge) => judge.name)])]],
  }
  const list = lists[row.type]
  return list?.[1].map((name) => [name, term(list[0], name)])
}

/** What is no number goes as it is, for the server to refuse.
 * @param {SettingRow} row @param {string} text */
function parse({ type }, text) {
  const bare = text.trim()
  if (!bare) return null
  if (type === 'switch') return bare === 'true'
  if (type === 'names')
    return bare
      .split(/[,，]/)
      .map((name) => name.trim())
      .filter(Boolean)
  if (NUMBERS.includes(type) && Number.isFinite(Number(bare))) return Number(bare)
  return type === 'prose' ? text : bare
}

const show = (/** @type {unknown} */ value) => (Array.isArray(value) ? value.join(', ') : `${value ?? ''}`)

/** @param {string} key @param {boolean} usual */
function toggle(key, usual) {
  const box = h('input', { type: 'checkbox', role: 'switch' })
  box.onchange = () => store.change(key, box.checked)
  return live(box, () => (box.checked = store.valueOf(key) ?? usual))
}

/** @param {SettingRow} row @param {string} key
 * @param {[string, string][]} choices @param {() => string} unset */
function menu(row, key, choices, unset) {
  const blank = store.lookUp(store.settings.defaults, key) === undefined && h('option', { value: '' })
  const select = h('select', {}, blank, options(choices))
  select.onchange = () => store.change(key, parse(row, select.value))
  return live(select, () => {
    if (blank && blank.text !== unset()) blank.text = unset()
    if (select.value !== show(store.valueOf(key))) select.value = show(store.valueOf(key))
  })
}

/** @param {SettingRow} row @param {string} key @param {() => string} unset */
function textBox(row, key, unset) {
  const isProse = row.type === 'prose'
  const box = isProse
    ? h('textarea', { rows: 1 })
    : h('input', {
        type: 'text',
        spellcheck: 'false',
        autocomplete: 'off',
        inputmode: NUMBERS.includes(row.type) && 'decimal',
        list: row.type.endsWith('model') && `list.${row.type}`,
      })
  const pause = isProse ? PAUSE_MS.prose : PAUSE_MS.line
  box.addEventListener('input', () => store.change(key, parse(row, box.value), { pause }))
  box.addEventListener('change', store.flush)
  return live(box, () => {
    box.placeholder = show(store.lookUp(store.settings.defaults, key)) || unset()
    if (document.activeElement !== box) box.value = show(store.ownValue(key))
  })
}

/**
 * The control for a setting, with the reason under it if a save fails.
 * @param {string} pattern The schema's key. @param {string} key With its names filled in.
 * @param {{title?: string, unset?: () => string, usual?: boolean}} [how] `unset` says what holds without a
 *   value, and `usual` is the default of a switch that the defaults do not list.
 */
export function control(
  pattern,
  key,
  { unset = () => (rowOf(pattern).type === 'prose' ? '' : t('unset')), usual } = {},
) {
  const row = rowOf(pattern)
  const choices = choicesOf(row)
  const standard = usual ?? store.lookUp(store.settings.defaults, key)
  const input =
    row.type === 'switch' && standard !== undefined
      ? toggle(key, standard)
      : choices
        ? menu(row, key, choices, unset)
        : textBox(row, key, unset)
  input.id = `key.${key}`
  input.setAttribute('aria-describedby', `about.${key} problem.${key}`)
  const problem = live(h('p', { class: 'problem', id: `problem.${key}` }), (line) => {
    const error = store.errorOf(key)
    const expects =
      error?.status === 400 && knows(`expects.${row.type}`)
        ? t(`expects.${row.type}`, { least: row.least ?? 0, most: row.most ?? 0 })
        : ''
    input.setAttribute('aria-invalid', `${Boolean(error)}`)
    fill(line, error && t('save.refused', { why: explain(error), expects }))
  })
  return h('div', { class: 'control' }, input, problem)
}

/** @param {string} key @param {string} label @param {import('./dom.js').Child} about @param {Node} input */
export function labelled(key, label, about, input) {
  return h(
    'div',
    { class: 'field' },
    h(
      'div',
      {},
      h('label', { for: `key.${key}` }, label),
      h('p', { class: 'dim', id: `about.${key}` }, about),
    ),
    input,
  )
}

/** A control with its name and description.
 * @param {string} pattern @param {string} [key] @param {Parameters<typeof control>[2]} [how] */
export function field(pattern, key = pattern, how = {}) {
  return labelled(key, how.title ?? labelOf(pattern), aboutOf(pattern), control(pattern, key, how))
}

/** What the boxes for models suggest. */
export function modelLists() {
  const models = [
    ...ALIASES,
    ...new Set(
      Object.values(store.settings.models)
        .flat()
        .map(({ id }) => id),
    ),
  ]
  const list = (/** @type {string} */ type, /** @type {string[]} */ names) =>
    h(
      'datalist',
      { id: `list.${type}` },
      names.map((value) => h('option', { value })),
    )
  return [list('model', models), list('route_model', ['auto', 'inherit', ...TIERS, ...models])]
}
