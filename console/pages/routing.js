// The settings that decide where work goes: the preset, routes, tiers and models.
import { fill, h } from '../dom.js'
import { TIERS, aboutOf, control, labelOf, live } from '../fields.js'
import { usd } from '../format.js'
import { knows, t, term } from '../language.js'
import * as store from '../store.js'
import { badge, button, quiet } from '../widgets.js'

/** @typedef {import('../dom.js').Child} Child */

const USUAL_ROUTES = ['main', 'plan', 'sub:*']
const MOST_MODELS = 8
const MOST_FOUND = 40

/** The names under a group in the file, with those that are not saved yet. @param {string} group */
function namesIn(group) {
  const unsaved = store.unsavedKeys().filter((key) => key.startsWith(`${group}.`))
  return [
    ...Object.keys(store.lookUp(store.settings.values, group) ?? {}),
    ...unsaved.map((key) => key.slice(group.length + 1, key.lastIndexOf('.'))),
  ]
}

export function presetChoice() {
  /** As `farebox preset` does, it replaces the user's own routes. @param {string} name */
  function choose(name) {
    const keys = namesIn('routes').flatMap((route) => [`routes.${route}.model`, `routes.${route}.effort`])
    store.change('preset', name, { also: Object.fromEntries(keys.map((key) => [key, null])) })
  }
  const presets = store.settings.presets.map(({ name, about }) => {
    const radio = h('input', {
      type: 'radio',
      name: 'preset',
      id: `preset.${name}`,
      change: () => choose(name),
    })
    return h(
      'label',
      {},
      live(radio, () => (radio.checked = store.valueOf('preset') === name)),
      h('b', {}, name),
      h('span', { class: 'dim' }, knows(`preset.${name}`) ? t(`preset.${name}`) : about),
    )
  })
  return h('div', { class: 'presets', role: 'radiogroup', 'aria-label': labelOf('preset') }, presets)
}

/** One named thing and its settings, side by side.
 * @param {Child} title @param {string} name @param {string[]} patterns
 * @param {(last: string) => Parameters<typeof control>[2]} how */
function entry(title, name, patterns, how) {
  return h(
    'div',
    { class: 'entry', role: 'group', 'aria-label': name },
    h('div', {}, title),
    patterns.map((pattern) => {
      const key = pattern.replace(/[A-Z]+/, () => name)
      return h(
        'div',
        { title: aboutOf(pattern) },
        h('label', { for: `key.${key}` }, labelOf(pattern)),
        control(pattern, key, how(pattern.slice(pattern.lastIndexOf('.') + 1))),
      )
    }),
  )
}

/** A box that takes a name, for a row that is not listed yet.
 * @param {string} key @param {(name: string) => void} add */
function adder(key, add) {
  const box = h('input', { type: 'text', 'aria-label': t(key), placeholder: t(`${key}.about`) })
  const submit = () => {
    if (box.value.trim()) add(box.value.trim())
    box.value = ''
  }
  box.onkeydown = (event) => void (event.key === 'Enter' && submit())
  return h('div', { class: 'tools adder' }, box, button(key, submit))
}

/** @param {string} name */
function routeEntry(name) {
  const about = knows(`route.${name}`)
    ? t(`route.${name}`)
    : t('settings.route_type', { type: name.slice(4) })
  const inForce = () => store.settings.routes.find((route) => route.name === name)
  return entry(
    [h('b', {}, name), h('p', { class: 'dim' }, about)],
    name,
    ['routes.ROUTE.model', 'routes.ROUTE.effort'],
    (last) => ({
      unset:
        last === 'model'
          ? () => inForce()?.model ?? 'inherit'
          : () =>
              store.ownValue(`routes.${name}.effort`)
                ? t('unset.preset')
                : t('unset.now', { value: term('effort', inForce()?.effort ?? 'inherit') }),
    }),
  )
}

export function routeTable() {
  const list = h('div')
  const shown = new Set()
  const add = (/** @type {string} */ name) => {
    if (!shown.has(name)) list.append(routeEntry(name))
    shown.add(name)
  }
  live(list, () =>
    [...USUAL_ROUTES, ...store.settings.routes.map((route) => route.name), ...namesIn('routes')].forEach(add),
  )
  return [
    list,
    adder('settings.add_route', (name) => {
      const route = name.startsWith('sub:') || knows(`route.${name}`) ? name : `sub:${name}`
      add(route)
      document.getElementById(`key.routes.${route}.model`)?.focus()
    }),
  ]
}

export function tierTable() {
  const patterns = ['model', 'host', 'effort', 'min_effort'].map((last) => `tiers.TIER.${last}`)
  return TIERS.map((tier) => entry(h('b', {}, term('tier', tier)), tier, patterns, () => ({})))
}

/** @param {string} id */
function modelEntry(id) {
  const offers = Object.entries(store.settings.models).flatMap(([host, models]) =>
    models.filter((model) => model.id === id).map((model) => ({ host, ...model })),
  )
  const { input, output } = offers[0] ?? {}
  const title = [
    h('b', {}, id),
    ' ',
    offers.map(({ host }) => badge(term('host', host))),
    offers.length > 0 &&
      h(
        'p',
        { class: 'dim' },
        input || output ? t('settings.price', { input: usd(input), output: usd(output) }) : t('unpriced'),
      ),
  ]
  const row = entry(title, id, ['models.MODEL.allowed', 'models.MODEL.about'], () => ({
    usual: true,
    unset: () => aboutOf('models.MODEL.about'),
  }))
  row.classList.add('model')
  return row
}

/** A host may offer hundreds, so the user's own come first and the rest are found by searching. */
export function modelTable() {
  const offered = Object.values(store.settings.models)
    .flat()
    .toSorted((a, b) => +b.listed - +a.listed)
  const own = new Set(namesIn('models'))
  const list = h('div')
  const search = h('input', { type: 'search', 'aria-label': t('settings.search'), input: draw })
  search.placeholder = t('settings.search')

  function draw() {
    const wanted = search.value.trim().toLowerCase()
    const ids = [...new Set([...own, ...namesIn('models'), ...offered.map(({ id }) => id)])]
    const found = ids.filter((id) => id.toLowerCase().includes(wanted))
    const shown = found.slice(0, Math.max(wanted ? MOST_FOUND : MOST_MODELS, own.size))
    search.hidden = ids.length <= MOST_MODELS
    fill(
      list,
      shown.map(modelEntry),
      !found.length && quiet(t(wanted ? 'none' : 'settings.no_models')),
      found.length > shown.length && quiet(t('settings.more_models', { count: found.length - shown.length })),
    )
  }

  draw()
  return [
    search,
    list,
    adder('settings.add_model', (id) => {
      own.add(id)
      search.value = ''
      draw()
      document.getElementById(`key.models.${id}.about`)?.focus()
    }),
  ]
}
