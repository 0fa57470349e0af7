// What the server's side is in both versions: its sessions, its link to Farebox, and the terminal's requests.

import { resolve } from 'node:path'
import { Loop, Refusal } from './loop.js'
import { Link } from './shared/link.js'
import { INBOX } from './shared/paths.js'
import { NO_ANSWER } from './shared/terms.js'
import { inTime } from './time.js'

/**
 * @typedef {import('./loop.js').Choice} Choice
 * @typedef {import('./screen.js').Message} Message
 * @typedef {{ name: string, description: string }} Entry
 * @typedef {{ id: string, parent?: string, title?: string, agent?: string, choice?: Choice }} Session
 * @typedef {{ offer: { id: string } & Record<string, unknown>, efforts: string[] }} Model
 *
 * @typedef {object} Port What each version does its own way.
 * @property {string} folder
 * @property {(id: string) => Promise<Session>} session
 * @property {() => Promise<Model[]>} models those that can call tools
 * @property {() => Promise<Entry[]>} skills
 * @property {(choice: Choice) => Promise<Entry[]>} tools
 * @property {(agent: string) => Promise<boolean>} namesModel
 * @property {import('./shared/client.js').Host['complete']} complete
 * @property {(loop: Loop) => Promise<unknown>} compact
 * @property {(message: Message) => void} show sends it to every terminal, if there is one
 */

/** Where compactions leave the originals, which the agent must be free to read. */
export const SET_ASIDE = resolve(INBOX, '../set-aside')
/** For the sessions in which Farebox asks a model something. */
export const QUESTION = { title: 'Farebox asks a question', system: 'Answer exactly as asked.' }
export const NO_CONTINUING = 'OpenCode cannot continue a conversation on the side'

const TERMINAL_MS = 5000
const CHANGING_THE_LINE = ['usage', 'reply', 'compact', 'compacted']

export class Adapter {
  /** @type {Map<string, Promise<Loop>>} */
  #loops = new Map()
  /** @type {Map<string, (reply: Message) => void>} */
  #awaited = new Map()
  /** @type {Model[]} */
  #models = []
  #link = new Link('opencode', text => this.port.show({ kind: 'notice', text }))

  /** @param {Port} port */
  constructor(port) {
    this.port = port
  }

  /**
   * @param {string} id
   * @returns {Promise<Loop>}
   */
  loop(id) {
    const known = this.#loops.get(id)
    if (known) return known
    const opened = this.port.session(id).then(async session => {
      return new Loop(this, session, session.parent ? await this.loop(session.parent) : undefined)
    })
    this.#loops.set(id, opened)
    opened.catch(() => this.#loops.delete(id))
    return opened
  }

  /** @param {string} id */
  known(id) {
    return this.#loops.get(id)
  }

  /** @param {string} id */
  forget(id) {
    this.#loops.delete(id)
  }

  /**
   * Wraps a hook so that nothing but a Refusal leaves it.
   *
   * @template {unknown[]} A
   * @param {(...args: A) => unknown} hook
   * @returns {(...args: A) => Promise<void>}
   */
  guarded(hook) {
    return async (...args) => {
      try {
        await hook(...args)
      } catch (error) {
        if (error instanceof Refusal) throw error
        this.#link.report(`the adapter failed: ${error instanceof Error ? error.message : error}`)
      }
    }
  }

  /**
   * @param {Loop | undefined} loop
   * @param {import('./shared/client.js').Event} event
   */
  async tell(loop, event) {
    const { folder, complete, show } = this.port
    const answer = await this.#link.tell({ folder, ...event }, complete)
    const session = loop?.root.id
    for (const text of [answer.notice, answer.toast]) if (text) show({ kind: 'notice', session, text })
    if (loop?.root.attended && CHANGING_THE_LINE.includes(event.event)) show({ kind: 'changed', session })
    return answer
  }

  /**
   * The list is read again when it lacks the user's model, as it does once they connect a provider.
   *
   * @param {Choice | undefined} own
   */
  async offers(own) {
    if (!this.#models.some(({ offer }) => offer.id === own?.model)) this.#models = await this.port.models()
    return this.#models.map(({ offer }) => offer)
  }

  /**
   * OpenCode fails a turn whose model or variant it does not have.
   *
   * @param {Choice} wanted
   * @param {Choice} own
   * @returns {Choice}
   */
  available(wanted, own) {
    const efforts = this.#models.find(({ offer }) => offer.id === wanted.model)?.efforts
    if (!efforts) return own
    return { ...wanted, effort: [wanted.effort, own.effort].find(each => each && efforts.includes(each)) }
  }

  /**
   * @param {string} id
   * @param {number} [limitMs]
   * @returns {Promise<Message | undefined>} the terminal's next message with this id, unless it is late
   */
  replyTo(id, limitMs) {
    const reply = new Promise(take => this.#awaited.set(id, take))
    return (limitMs ? inTime(limitMs, reply) : reply).finally(() => this.#awaited.delete(id))
  }

  /**
   * @param {Loop} loop
   * @param {'confirm' | 'typing'} kind
   * @param {{ text?: string, limitMs?: number }} details
   */
  #askTerminal(loop, kind, { text, limitMs }) {
    const id = globalThis.crypto.randomUUID()
    const reply = this.replyTo(id, limitMs)
    this.port.show({ kind, id, session: loop.root.id, text })
    return reply
  }

  /**
   * A terminal may have closed, or moved on to another conversation, and says nothing when it does.
   *
   * @param {Loop} loop
   */
  async isOccupied(loop) {
    const reply = await this.#askTerminal(loop, 'typing', { limitMs: TERMINAL_MS })
    loop.root.attended = reply !== undefined
    return reply?.yes ?? true
  }

  /**
   * With nobody to ask, the call goes ahead, as it does in any unattended run.
   *
   * @param {Loop} loop
   * @param {string} text
   */
  async confirm(loop, text) {
    await this.isOccupied(loop)
    return !loop.root.attended || (await this.#askTerminal(loop, 'confirm', { text }))?.yes
  }

  /** @param {Message} message from a terminal */
  async hear(message) {
    const { kind, id, session, text, columns } = message
    const loop = session ? (await this.loop(session)).root : undefined
    if (loop) loop.attended = true
    if (kind === 'reply') return this.#awaited.get(id ?? '')?.(message)
    const fields = { text, columns, by_user: !columns, models: await this.offers(loop?.own) }
    const answer = await (loop?.tell('command', fields) ??
      this.tell(loop, { event: 'command', session: 'none', ...fields }))
    const { lines, redraw_ms } = answer
    this.port.show({ kind: 'output', id, session, text: answer.text ?? NO_ANSWER, lines, redraw_ms })
  }
}
