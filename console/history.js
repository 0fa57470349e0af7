// The ledger's figures are shown at once, and again when the hosts' histories have been read into it.
import { post } from './api.js'
import { fill, h } from './dom.js'
import { t } from './language.js'
import { settings } from './store.js'
import { button, explain } from './widgets.js'

const NOTICE_AFTER_MS = 1000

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

/** Why the figures may be incomplete. An import is mostly over before there is need to say so. */
export function importNotice() {
  if (isImporting) {
    const notice = h('p', { class: 'notice', role: 'status', hidden: true }, t('importing.about'))
    setTimeout(() => (notice.hidden = false), NOTICE_AFTER_MS)
    return notice
  }
  if (!failure || settings.error) return null
  return h('p', { class: 'notice' }, t('import.failed', { why: explain(failure) }))
}

/** For when the settings are new, as they may have been the cause. */
export function retryImport() {
  if (failure) importHistory()
}
