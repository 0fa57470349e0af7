// The terminal's hooks: OpenCode 1 calls `tui`, and OpenCode 2 `setup`.

// @ts-expect-error OpenCode supplies it
import { jsx } from '@opentui/solid/jsx-runtime'
// @ts-expect-error OpenCode supplies it
import { createEffect, createMemo, createSignal, on } from 'solid-js'
import { asCommand, asJson, CHANNEL, fromCommand, Screen } from './screen.js'
import { ROUTE_DESCRIPTION } from './shared/terms.js'

const TITLE = 'Farebox'

/** @param {{ role: string }} message */
const isPrompt = ({ role }) => role === 'user'

/**
 * @param {Screen} screen
 * @param {() => string | undefined} session
 * @param {() => string} line
 * @param {() => unknown} colour
 */
function statusLine(screen, session, line, colour) {
  createEffect(on(createMemo(session), () => screen.redraw()))
  return jsx('text', {
    marginLeft: 2,
    get visible() { return line() !== '' },
    get fg() { return colour() },
    get children() { return line() },
  })
}

/** @param {any} api */
async function tui(api) {
  const { ui, renderer } = api
  const [line, drawLine] = createSignal('')
  const session = () => api.route.current.params?.sessionID
  /** @param {import('./screen.js').Message} message */
  const send = message => void api.client.tui.publish({ body: asCommand('server', message) }).catch(() => {})
  const screen = new Screen({
    renderer,
    session,
    send,
    drawLine,
    toast: message => ui.toast({ message, variant: 'info' }),
    alert(message) {
      ui.dialog.replace(() => ui.DialogAlert({ title: TITLE, message }))
      ui.dialog.setSize('large')
    },
    confirm: message => new Promise(resolve => {
      const onConfirm = () => resolve(true)
      ui.dialog.replace(() => ui.DialogConfirm({ title: TITLE, message, onConfirm }), () => resolve(false))
    }),
  })
  api.event.on('tui.command.execute', (/** @type {any} */ event) => {
    const message = fromCommand('terminal', event)
    if (message) void screen.hear(message)
  })

  const command = { name: 'farebox.route', title: ROUTE_DESCRIPTION, slashName: 'route' }
  api.keymap.registerLayer({ commands: [{ ...command, namespace: 'palette', run: () => screen.route('') }] })
  // A command that is followed by words would go to the model.
  api.keymap.intercept('key', (/** @type {any} */ { event, consume }) => {
    const box = renderer.currentFocusedEditor
    const words = event.name === 'return' && /^\/route\s(.*)$/s.exec(box?.plainText ?? '')
    if (!words) return
    consume()
    box.clear()
    screen.route(words[1] ?? '')
  })

  const app_bottom = () => statusLine(screen, session, line, () => api.theme.current.textMuted)
  // Each time that the box appears, it selects the model of the last prompt, which may be a routed one.
  const session_prompt_right = () => {
    const last = () => api.state.session.messages(session()).findLast(isPrompt)
    createEffect(on(createMemo(() => last()?.sessionID), (/** @type {string | undefined} */ id) => {
      const { providerID, modelID } = last()?.model ?? {}
      if (id) send({ kind: 'selected', session: id, text: `${providerID}/${modelID}` })
    }))
    return null
  }
  api.slots.register({ slots: { app_bottom, session_prompt_right } })
  send({ kind: 'hello' })
}

/** @param {any} context */
function setup({ ui, renderer, client, data, keymap, theme }) {
  const [line, drawLine] = createSignal('')
  const channel = client.rpc(CHANNEL)
  const viewed = () => ui.router.current().sessionID
  const location = () => (viewed() && data.session.get(viewed())?.location) || data.location.default()
  const session = () => (viewed() && data.session.get(viewed()) ? data.session.root(viewed()) : undefined)
  const screen = new Screen({
    renderer,
    session,
    drawLine,
    send: message => void channel.say(asJson(message), { location: location() }).catch(() => {}),
    toast: message => ui.toast.show({ message, variant: 'info' }),
    alert(message) {
      void ui.dialog.alert({ title: TITLE, message })
      ui.dialog.set({ size: 'large' })
    },
    confirm: message => ui.dialog.confirm({ title: TITLE, message }),
  })
  const slash = { name: 'route', arguments: true }
  const command = { id: 'farebox.route', title: ROUTE_DESCRIPTION, palette: true, slash }
  const commands = [{ ...command, run: (words = '') => screen.route(words) }]
  ui.slot({ append: 'app', render: () => void keymap.layer(() => ({ mode: 'global', commands })) })
  const render = () => statusLine(screen, session, line, () => theme.text.muted)
  ui.slot({ append: 'session.composer.top', render })
  return channel.events.on('said', (/** @type {any} */ event) => screen.hear(event.data))
}

export default { id: 'farebox', tui, setup }
