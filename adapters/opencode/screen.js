// The terminal's side in both versions. It only draws: the server's side, which may be on another machine,
// talks to Farebox. This file also has how the two sides' messages travel.

/**
 * @typedef {'notice' | 'changed' | 'output' | 'held' | 'typing' | 'confirm'} ToTerminal
 *
 * @typedef {object} Message
 * @property {'hello' | 'selected' | 'command' | 'reply' | ToTerminal} kind
 * @property {string} [id] which the answer repeats
 * @property {string} [session]
 * @property {string} [text]
 * @property {string} [reason]
 * @property {boolean} [yes]
 * @property {number} [columns]
 * @property {import('./shared/client.js').Span[][]} [lines]
 * @property {number} [redraw_ms]
 *
 * @typedef {object} Terminal What each version does its own way.
 * @property {any} renderer
 * @property {() => string | undefined} session the conversation in view
 * @property {(message: Message) => void} send
 * @property {(text: string) => void} toast
 * @property {(text: string) => void} alert
 * @property {(text: string) => Promise<boolean | undefined>} confirm
 * @property {(text: string) => void} drawLine
 */

const MARGIN = 6
const REFILL_MS = 100

/** Version 2 carries the messages as a plugin's calls and events. */
export const CHANNEL = {
  id: 'farebox',
  methods: { say: { input: { type: 'object' }, output: { type: 'object' } } },
  events: { said: { schema: { type: 'object' } } },
}

/** @param {object} value for version 2, which rejects a member that is undefined */
export const asJson = value => JSON.parse(JSON.stringify(value))

/**
 * Version 1 carries them as commands for the terminal, which ignores those that it does not know.
 *
 * @param {'server' | 'terminal'} to
 * @param {Message} message
 */
export function asCommand(to, message) {
  return { type: 'tui.command.execute', properties: { command: `farebox.${to} ${JSON.stringify(message)}` } }
}

/**
 * @param {'server' | 'terminal'} to
 * @param {{ type: string, properties: any }} event
 * @returns {Message | undefined}
 */
export function fromCommand(to, { type, properties }) {
  const prefix = `farebox.${to} `
  if (type !== 'tui.command.execute' || !properties.command.startsWith(prefix)) return undefined
  return JSON.parse(properties.command.slice(prefix.length))
}

export class Screen {
  #terminal
  #id = globalThis.crypto.randomUUID()
  /** @type {ReturnType<typeof globalThis.setTimeout> | undefined} */
  #redrawTimer

  /** @param {Terminal} terminal */
  constructor(terminal) {
    this.#terminal = terminal
  }

  /** @param {string} text what follows /route */
  route(text) {
    this.#terminal.send({ kind: 'command', id: this.#id, session: this.#terminal.session(), text })
  }

  redraw() {
    globalThis.clearTimeout(this.#redrawTimer)
    const [session, columns] = [this.#terminal.session(), this.#terminal.renderer.width - MARGIN]
    if (!session) return this.#terminal.drawLine('')
    this.#terminal.send({ kind: 'command', id: `${this.#id} line`, session, text: 'statusline', columns })
  }

  /** @param {Message} message from the server */
  async hear({ kind, id, session, text = '', reason = '', lines = [], redraw_ms }) {
    const terminal = this.#terminal
    const box = () => terminal.renderer.currentFocusedEditor
    if (kind === 'output' && id === this.#id) {
      terminal.alert(text)
      return this.redraw()
    }
    // A new conversation's first notice can come before the terminal has moved to it.
    const inView = terminal.session()
    if (kind === 'notice' && (!session || !inView || session === inView)) return terminal.toast(text)
    if (session !== inView) return
    if (kind === 'changed') this.redraw()
    if (kind === 'typing') terminal.send({ kind: 'reply', id, session, yes: Boolean(box()?.plainText) })
    if (kind === 'confirm') terminal.send({ kind: 'reply', id, yes: (await terminal.confirm(text)) === true })
    if (kind === 'held') {
      globalThis.setTimeout(() => {
        if (box()?.plainText === '') box().insertText(text)
        terminal.toast(reason)
      }, REFILL_MS)
    }
    if (kind === 'output' && id === `${this.#id} line`) {
      terminal.drawLine(lines.map(spans => spans.map(span => span.text).join('')).join('\n'))
      globalThis.clearTimeout(this.#redrawTimer)
      if (redraw_ms) this.#redrawTimer = globalThis.setTimeout(() => this.redraw(), redraw_ms).unref()
    }
  }
}
