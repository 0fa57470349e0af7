// What is above every page: the navigation, the state of saving, and notices.
import { server } from './api.js'
import { fill, h } from './dom.js'
import { live } from './fields.js'
import { t, term } from './language.js'
import * as store from './store.js'
import { button, explain, options } from './widgets.js'

const TABS = ['overview', 'conversations', 'replay', 'audit', 'settings']

/** @param {string} key @param {[string, string][]} choices */
function preference(key, choices) {
  const select = h(
    'select',
    { id: `key.${key}`, 'aria-label': t(`setting.${key}`) },
    options(choices, store.valueOf(key) ?? 'auto'),
  )
  select.onchange = () => store.change(key, select.value)
  return select
}

function saveStatus() {
  return live(h('span', { id: 'status', role: 'status' }), (label) => {
    const status = store.status()
    if (label.className === status) return
    label.className = status
    fill(label, status !== 'idle' && t(`save.${status}`))
  })
}

/** @param {string} tab @param {string} scope The query that the overview and conversations share. */
export function header(tab, scope) {
  const link = (/** @type {string} */ name, /** @type {number} */ i) =>
    h(
      'a',
      {
        id: `tab.${name}`,
        href: `#/${i ? name : ''}${i < 2 ? scope : ''}`,
        'aria-current': name === tab && 'page',
      },
      t(name),
    )
  return [
    button('skip', () => document.querySelector('main')?.focus(), 'skip'),
    h('a', { class: 'brand', href: '#/welcome' }, h('img', { src: 'icon.svg', alt: '' }), 'Farebox'),
    h('nav', { 'aria-label': t('pages') }, TABS.map(link)),
    h(
      'div',
      { class: 'preferences' },
      saveStatus(),
      preference('console.language', [
        ['auto', t('language.auto')],
        ['en', 'English'],
        ['zh', '简体中文'],
      ]),
      preference(
        'console.theme',
        ['auto', 'light', 'dark'].map((name) => [name, term('theme', name)]),
      ),
    ),
  ]
}

/** @returns {{text: string, action?: [string, () => unknown]} | undefined} The most pressing trouble. */
function trouble() {
  /** @type {[string, () => unknown]} */
  const reload = ['save.reload', () => store.reload().catch(() => {})]
  const [failure] = store.failures()
  if (server.isGone) return { text: t('gone') }
  if (store.status() === 'conflict') return { text: t('save.conflict.about'), action: reload }
  if (store.settings.error) return { text: t('save.damaged', { why: store.settings.error }), action: reload }
  return (
    failure && {
      text: t('save.failed.about', { key: failure.key, why: explain(failure.error) }),
      action: ['save.retry', store.retry],
    }
  )
}

/** @param {Element} place */
export function showTrouble(place) {
  const { text, action } = trouble() ?? {}
  if (place.querySelector('span')?.textContent === text) return
  fill(place, text && h('p', { class: 'notice bad' }, h('span', {}, text), action && button(...action)))
}
