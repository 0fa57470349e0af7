// The address picks one of pages/, which asks api.js for figures and draws them with widgets.js and the
// charts. Settings go through fields.js to store.js, which saves them. All wording is in words/.
import { post, queryOf, server } from './api.js'
import { fill, keepingFocus } from './dom.js'
import { historyEvents, importHistory } from './history.js'
import { speak, t } from './language.js'
import { auditPage } from './pages/audit.js'
import { conversationPage, conversationsPage } from './pages/conversations.js'
import { overviewPage } from './pages/overview.js'
import { replayPage } from './pages/replay.js'
import { settingsPage } from './pages/settings.js'
import { welcomePage } from './pages/welcome.js'
import { header, showTrouble } from './shell.js'
import * as store from './store.js'

const ALIVE_MS = 60_000
const SCOPED = ['overview', 'conversations']

/** @type {Map<string, import('./types.js').Page>} */
const PAGES = new Map(
  Object.entries({
    overview: overviewPage,
    conversations: conversationsPage,
    conversation: conversationPage,
    replay: replayPage,
    audit: auditPage,
    settings: settingsPage,
    welcome: welcomePage,
  }),
)

const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector))
let look = ''

function address() {
  const [path = '', search] = location.hash.slice(2).split('?')
  // Unlike decodeURIComponent, this does not throw on a mistyped address.
  const [name = '', ...parts] = path.split('/').map((text) => new URLSearchParams(`p=${text}`).get('p') ?? '')
  return { name: PAGES.has(name) ? name : 'overview', path, parts, query: new URLSearchParams(search) }
}

const wantedLook = () => `${store.valueOf('console.language')} ${store.valueOf('console.theme')}`

function draw() {
  const { name, path, parts, query } = address()
  const tab = name === 'conversation' ? 'conversations' : name
  const queryWith = (changes = {}) => queryOf({ ...Object.fromEntries(query), ...changes })
  const go = (/** @type {Record<string, string>} */ changes) => {
    history.pushState(null, '', `#/${path}${queryWith(changes)}`)
    draw()
  }
  look = wantedLook()
  speak(store.valueOf('console.language'))
  document.documentElement.dataset.theme = store.valueOf('console.theme') ?? 'auto'
  document.title = `${t(tab)} · Farebox`
  keepingFocus(() => {
    fill(part('header'), header(tab, SCOPED.includes(name) ? queryWith() : ''))
    fill(part('main'), PAGES.get(name)?.({ parts, query, go, redraw: draw }))
  })
  showTrouble(part('#notices'))
}

function keepAlive() {
  if (document.hidden) store.flush()
  else post('alive').catch(() => {})
}

await store.reload().catch(() => {})
importHistory()
draw()

server.onChange = () => showTrouble(part('#notices'))
store.events.addEventListener('change', () => (look === wantedLook() ? server.onChange() : draw()))
store.events.addEventListener('replace', draw)
historyEvents.addEventListener('read', () => [...SCOPED, 'conversation'].includes(address().name) && draw())
addEventListener('hashchange', () => {
  store.flush()
  draw()
  scrollTo(0, 0)
  if (document.activeElement === document.body) part('main').focus({ preventScroll: true })
})
addEventListener('pagehide', store.saveBeforeLeaving)
document.addEventListener('visibilitychange', keepAlive)
setInterval(keepAlive, ALIVE_MS)
