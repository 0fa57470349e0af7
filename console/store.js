// The settings, and the edits on their way to config.json. It outlives every page, so no edit is lost by
// leaving one. Edits are saved one at a time, each against the revision that the last one left.
import { ApiError, get, post } from './api.js'

/** @typedef {import('./types.js').Settings} Settings */
/** @typedef {{value: unknown, also: Record<string, null>, timer?: number, isSent?: boolean,
 *   error?: ApiError}} Edit */

const CONFLICT = 409

/** @type {Settings} */
export let settings = {
  revision: '',
  values: {},
  defaults: {},
  keys: [],
  presets: [],
  routes: [],
  models: {},
  judges: [],
}

/** What was typed and is not in the file, by key, in order. @type {Map<string, Edit>} */
const edits = new Map()
/** @type {Promise<unknown>} */
let queue = Promise.resolve()
let jobs = 0
let hasSaved = false
let hasConflict = false

/** Fires `change` at each step of a save, and `replace` when all the settings are new. */
export const events = new EventTarget()
const announce = (name = 'change') => events.dispatchEvent(new Event(name))

/** A name in a key, such as a model's, may itself hold dots.
 * @param {any} tree @param {string} key @returns {any} */
export function lookUp(tree, key) {
  if (!tree || typeof tree !== 'object') return undefined
  if (Object.hasOwn(tree, key)) return tree[key]
  return Object.keys(tree)
    .filter((name) => key.startsWith(`${name}.`))
    .map((name) => lookUp(tree[name], key.slice(name.length + 1)))
    .find((found) => found !== undefined)
}

/** The user's own value, saved or not. @param {string} key @returns {any} */
export function ownValue(key) {
  return edits.has(key) ? (edits.get(key)?.value ?? undefined) : lookUp(settings.values, key)
}

/** @param {string} key */
export const valueOf = (key) => ownValue(key) ?? lookUp(settings.defaults, key)

/** @param {string} key */
export const errorOf = (key) => edits.get(key)?.error

export const failures = () => [...edits].flatMap(([key, { error }]) => (error ? [{ key, error }] : []))

export const unsavedKeys = () => [...edits.keys()]

export function status() {
  if (hasConflict) return 'conflict'
  if (jobs || edits.size > failures().length) return 'saving'
  if (edits.size) return 'failed'
  return hasSaved ? 'saved' : 'idle'
}

/** @template T @param {() => Promise<T>} job */
function inTurn(job) {
  jobs++
  announce()
  const done = queue
    .then(job)
    .catch((error) => {
      hasConflict ||= error.status === CONFLICT
      throw error
    })
    .finally(() => {
      jobs--
      announce()
    })
  queue = done.catch(() => {})
  return done
}

/** Saves those of the edits that still stand, in one request. @param {[string, Edit][]} wanted */
async function send(wanted) {
  const list = wanted.filter(([key, edit]) => edits.get(key) === edit && !edit.isSent && !edit.error)
  if (hasConflict || !list.length) return
  const changes = Object.assign({}, ...list.map(([key, edit]) => ({ ...edit.also, [key]: edit.value })))
  for (const [, edit] of list) edit.isSent = true
  try {
    settings = await post('settings', { revision: settings.revision, changes }, true)
    hasSaved = true
    for (const [key, edit] of list) if (edits.get(key) === edit) edits.delete(key)
  } catch (error) {
    if (!(error instanceof ApiError) || error.status === CONFLICT) throw error
    for (const [, edit] of list) Object.assign(edit, { error, isSent: false })
  }
}

/** @param {string} key @param {Edit} edit */
function save(key, edit) {
  clearTimeout(edit.timer)
  edit.timer = edit.error = undefined
  inTurn(() => send([[key, edit]])).catch(() => {})
}

/** Saves what is waiting for a pause in the typing. */
export function flush() {
  for (const [key, edit] of edits) if (edit.timer) save(key, edit)
}

/**
 * @param {string} key @param {unknown} value Null restores the default.
 * @param {{pause?: number, also?: Edit['also']}} [how] The ms to wait for more typing, and keys to remove.
 */
export function change(key, value, { pause = 0, also = {} } = {}) {
  clearTimeout(edits.get(key)?.timer)
  edits.delete(key)
  flush()
  /** @type {Edit} */
  const edit = { value, also }
  edits.set(key, edit)
  if (pause) edit.timer = setTimeout(() => save(key, edit), pause)
  else save(key, edit)
  announce()
}

export function retry() {
  for (const [key, edit] of edits) if (edit.error) save(key, edit)
}

/** A closing tab cannot wait its turn, so all that is left goes in one request. */
export function saveBeforeLeaving() {
  const sent = send([...edits])
  inTurn(() => sent).catch(() => {})
}

/** Drops the edits made before the request, but not those made while it ran.
 * @param {() => Promise<Settings>} request @param {boolean} isSave */
function replace(request, isSave) {
  flush()
  const before = [...edits]
  return inTurn(async () => {
    settings = await request()
    for (const [key, edit] of before) if (edits.get(key) === edit) edits.delete(key)
    hasConflict = false
    hasSaved = isSave
    announce('replace')
  })
}

export const reload = () => replace(() => get('settings'), false)

export const restore = () => replace(() => post('settings/restore', { revision: settings.revision }), true)

/** Only the judges are taken from the answer: its revision could hide an edit made elsewhere.
 * @param {string} judge @param {string} key Empty to forget it. */
export function saveKey(judge, key) {
  flush()
  return inTurn(async () => {
    const { judges } = await post('key', { judge, key })
    settings = { ...settings, judges }
    hasSaved = true
  })
}
