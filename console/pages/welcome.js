import { post } from '../api.js'
import { fill, h } from '../dom.js'
import { compact } from '../format.js'
import { t, term } from '../language.js'
import { button, card, facts, loaded, odds } from '../widgets.js'

const EXAMPLES = [
  'rename getUser to fetchUser everywhere',
  'add a --verbose flag to the export command, with a test',
  'our workers deadlock once a day under load; find the root cause',
]

let draft = ''

/** @param {import('../types.js').Decision} decision */
function verdict({ model, effort, tier, reason, applied, probabilities, judge, delay_ms }) {
  return h(
    'div',
    { class: 'columns verdict' },
    h(
      'div',
      {},
      h('p', { class: 'dim' }, t(applied ? 'welcome.goes' : 'welcome.would_go')),
      h('p', { class: 'figure' }, model),
      facts([
        [t('column.effort'), term('effort', effort)],
        [t('audit.tier'), term('tier', tier)],
        [t('filter.reason'), term('reason', reason)],
        [t('setting.judge.name'), `${term('judge', judge)} · ${t('ms', { count: compact(delay_ms) })}`],
      ]),
    ),
    odds(probabilities),
  )
}

function trial() {
  const box = h('textarea', { id: 'prompt', rows: 3, 'aria-label': t('column.prompt') }, draft)
  const answer = h('div', { id: 'answer', 'aria-live': 'polite' })
  const submit = (prompt = box.value) => {
    box.value = draft = prompt
    if (prompt.trim()) fill(answer, loaded(post('try', { prompt }), verdict))
    else box.focus()
  }
  box.placeholder = t('welcome.placeholder')
  box.oninput = () => (draft = box.value)
  box.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return
    event.preventDefault()
    submit()
  }
  const examples = EXAMPLES.map((text) =>
    h('button', { type: 'button', class: 'example', lang: 'en', click: () => submit(text) }, text),
  )
  return card(
    'welcome.try',
    box,
    h(
      'div',
      { class: 'tools' },
      button('welcome.submit', () => submit(), 'primary'),
      examples,
    ),
    answer,
  )
}

/** @type {import('../types.js').Page} */
export function welcomePage() {
  const step = (/** @type {string} */ page, path = page) =>
    card(`welcome.${page}`, h('a', { href: `#/${path}` }, t(`welcome.${page}.link`)))
  return h(
    'div',
    { class: 'stack welcome' },
    h(
      'div',
      { class: 'hero' },
      h('h1', {}, t('welcome.title')),
      h('p', { class: 'dim' }, t('welcome.about')),
    ),
    trial(),
    h('div', { class: 'columns' }, step('settings'), step('overview', ''), step('replay')),
  )
}
