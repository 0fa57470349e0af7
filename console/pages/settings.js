import { fill, h } from '../dom.js'
import { HOSTS, TIERS, field, labelOf, labelled, live, modelLists } from '../fields.js'
import { t, term } from '../language.js'
import * as store from '../store.js'
import { button, card, disclosure, explain, heading } from '../widgets.js'
import { modelTable, presetChoice, routeTable, tierTable } from './routing.js'

/** @typedef {import('../dom.js').Child} Child */

/** Whatever no section names, and is not in the header, is listed at the end. */
const PLACED = {
  preset: ['enabled', 'ceiling', 'compaction'],
  subagents: ['subagents.instructions', 'subagents.on_doubt', 'subagents.fallback'],
  judges: ['judge.second_opinion', 'judge.timeout_ms', 'judge.message_characters', 'judge.reply_characters'],
  guards: ['rules.mode', 'rules.ask', 'verify', 'briefs', 'cold_guard'],
}
const ELSEWHERE = ['preset', 'judge.name', 'console.language', 'console.theme', 'off_in']
const SET_BY_PRESET = ['compaction', 'rules.mode', 'briefs']

/** @param {string[]} keys */
function fields(keys) {
  return keys.map((key) =>
    field(key, key, SET_BY_PRESET.includes(key) ? { unset: () => t('unset.preset') } : {}),
  )
}

/** A key goes to the server and never comes back. @param {string} name */
function keyField(name) {
  const id = `judges.${name}.key`
  const box = h('input', { type: 'password', id: `key.${id}`, autocomplete: 'off' })
  const problem = h('p', { class: 'problem', role: 'alert' })
  const save = (/** @type {string} */ key) =>
    store.saveKey(name, key).then(
      () => {
        box.value = ''
        fill(problem)
      },
      (error) => fill(problem, t('save.refused', { why: explain(error) })),
    )
  box.onchange = () => box.value.trim() && save(box.value.trim())
  const forget = button('key.forget', () => save(''))
  return live(
    labelled(id, t('key'), t('key.about'), h('div', { class: 'control' }, box, forget, problem)),
    () => {
      const judge = store.settings.judges.find((each) => each.name === name)
      box.placeholder = t(judge?.has_key ? 'key.present' : judge?.needs_key ? 'key.needed' : 'key.optional')
      forget.hidden = !judge?.has_key
    },
  )
}

function judges() {
  let shown = ''
  const outside = live(h('div'), (place) => {
    const name = store.valueOf('judge.name')
    if (name === shown) return
    shown = name
    const judge = store.settings.judges.find((each) => each.name === name && name !== 'built-in')
    fill(
      place,
      judge && [
        h('p', { class: 'notice' }, t('settings.outside')),
        field('judges.JUDGE.url', `judges.${name}.url`, { unset: () => judge.url ?? '' }),
        field('judges.JUDGE.model', `judges.${name}.model`, { unset: () => judge.model ?? '' }),
        keyField(name),
      ],
    )
  })
  return [field('judge.name'), outside, fields(PLACED.judges)]
}

function hosts() {
  return HOSTS.map((host) =>
    disclosure(term('host', host), () => [
      host !== 'claude' && [
        TIERS.map((tier) =>
          field('hosts.HOST.TIER', `hosts.${host}.${tier}`, {
            title: `${labelOf('hosts.HOST.TIER')} · ${term('tier', tier)}`,
          }),
        ),
        field('hosts.HOST.providers', `hosts.${host}.providers`),
      ],
      field('hosts.HOST.agents', `hosts.${host}.agents`, { unset: () => t('all') }),
    ]),
  )
}

function remaining() {
  const placed = new Set([...Object.values(PLACED).flat(), ...ELSEWHERE])
  return fields(
    store.settings.keys.map(({ key }) => key).filter((key) => !placed.has(key) && !/[A-Z]/.test(key)),
  )
}

function restoring() {
  const problem = h('p', { class: 'problem', role: 'alert' })
  const restore = () =>
    store.restore().catch((error) => fill(problem, t('save.refused', { why: explain(error) })))
  return [button('settings.restore.do', restore, 'danger'), problem]
}

/** @type {import('../types.js').Page} */
export function settingsPage() {
  /** @type {Record<string, Child>} */
  const sections =
    store.settings.error || !store.settings.keys.length
      ? { restore: restoring() }
      : {
          preset: [presetChoice(), fields(PLACED.preset)],
          routes: routeTable(),
          tiers: tierTable(),
          models: modelTable(),
          subagents: fields(PLACED.subagents),
          judges: judges(),
          guards: fields(PLACED.guards),
          hosts: hosts(),
          more: remaining(),
          restore: restoring(),
        }
  const cards = Object.entries(sections).map(([name, body]) => card(`settings.${name}`, body))
  const jumps = cards.map((section) =>
    h(
      'button',
      {
        type: 'button',
        click() {
          section.scrollIntoView()
          section.querySelector('h2')?.focus({ preventScroll: true })
        },
      },
      section.ariaLabel,
    ),
  )
  return [
    heading(t('settings'), t('settings.about')),
    h(
      'div',
      { class: 'settings' },
      h('nav', { 'aria-label': t('settings.sections') }, jumps),
      h('div', { class: 'stack' }, cards),
    ),
    modelLists(),
  ]
}
