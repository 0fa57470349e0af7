// The ledger's figures are shown at once, and again when the hosts' histories have been read into it.
import { post } from './api.js'
import { fill, h } from './dom.js'
import { t } from './language.js'
import { button, explain } from './widgets.js'

export const historyEvents = new EventTarget()
export let isImporting = false
/** @type {unknown} */
let failure

export async function importHistory() {
  if (isImporting) return
  isImporting = true
  failure = await post('import').then(
    () => null,
    (error) => error,
  )
  isImporting = false
  historyEvents.dispatchEvent(new Event('read'))
}

export function refreshButton() {
  const control = button('refresh', () => {
    importHistory()
    label()
  })
  const label = () => {
    control.ariaBusy = `${isImporting}`
    fill(control, t(isImporting ? 'importing' : 'refresh'))
  }
  label()
  return control
}

export function importFailure() {
  return failure ? h('p', { class: 'notice' }, t('import.failed', { why: explain(failure) })) : null
}
