// OpenCode 1's hooks. A turn runs on the model of its user message, so routing rewrites that message.

import { Adapter, QUESTION, SET_ASIDE } from './adapter.js'
import { choiceOf } from './loop.js'
import { fromVersion1 } from './messages.js'
import { modelOf, Port1, SIDE_AGENT } from './port1.js'
import { fromCommand } from './screen.js'
import { FINDER, textBlock, textOf } from './shared/terms.js'
import { dropStaleThinking1 } from './thinking.js'

/**
 * @typedef {import('./loop.js').Loop} Loop
 *
 * @typedef {object} Turn
 * @property {any} message the latest user message
 * @property {string} [effort] of the request under way
 * @property {string} [response] the id of the last that was counted
 * @property {'refused' | 'interrupted'} [cut] how it was cut short
 * @property {boolean} [halted]
 */

/**
 * @typedef {object} StandIn What a terminal selected by itself, and for what.
 * @property {string} routed
 * @property {string} own
 * @property {unknown} [follows] the message whose changes of model the selection follows
 * @property {number} [until] by when the terminal has seen that message get the user's model back
 */

const TERMINAL_MS = 2000

class Hooks {
  /** @type {WeakMap<Loop, Turn>} */
  #turns = new WeakMap()
  /** @type {Map<string, any>} Messages of ours on their way through `chat.message`, by id. */
  #rewrites = new Map()
  /** @type {Map<string, string>} What to add to a result, by its call's id. */
  #contexts = new Map()
  /** @type {Map<string, { prompt?: string }>} The requests for a summary that are being put together. */
  #compactions = new Map()
  /** @type {Map<string, string>} */
  #summaries = new Map()
  /** @type {Promise<unknown>} OpenCode does not wait for `event`, so the other hooks do. */
  heard = Promise.resolve()
  #hasTerminal = false
  /** @type {StandIn | undefined} */
  #standIn

  /** @param {Port1} port */
  constructor(port) {
    this.port = port
    this.adapter = new Adapter(port)
  }

  /**
   * Sending a message's id again is the only way to change it.
   *
   * @param {Loop} loop
   * @param {any} message
   * @param {string} model
   * @param {boolean} [resumes] the turn, and then returns when that ends
   */
  async #rewrite(loop, message, model, resumes) {
    const { id: messageID, agent } = message
    const variant = loop.own?.effort
    this.#rewrites.set(messageID, { ...message, model: { ...modelOf(model), variant } })
    const own = modelOf(loop.own?.model ?? model)
    const body = { messageID, agent, model: own, variant, parts: [], noReply: !resumes }
    await this.port.call('post', `/session/${loop.id}/message`, { body })
  }

  /**
   * A terminal selects the model of the first message that it sees, so that one has the user's. It keeps the
   * message's own object, so the selection is the routed model for as long as the message has that.
   *
   * @param {Loop} loop
   * @param {any} message
   */
  async #showUnrouted(loop, message) {
    if (this.#turns.has(loop) || (await this.port.lastMessage(loop.id))) return
    const seen = this.adapter.replyTo(loop.id, TERMINAL_MS)
    await this.#rewrite(loop, message, choiceOf(message.model).model)
    await seen
    if (!loop.sent || !loop.own) return
    this.#standIn = { routed: loop.sent.model, own: loop.own.model, follows: message }
  }

  /** @param {import('./screen.js').Message} message */
  async terminal(message) {
    const { kind, session = '', text: routed = '' } = message
    if (kind === 'hello') return void (this.#hasTerminal = true)
    if (kind === 'command') await this.heard
    if (kind !== 'selected') return this.adapter.hear(message)
    const { own, parent } = await this.adapter.loop(session)
    if (own && !parent && own.model !== routed) this.#standIn = { routed, own: own.model }
    else if (own && !parent && !this.#standIn?.follows) this.#standIn = undefined
    await this.adapter.hear({ kind: 'reply', id: session, session })
  }

  /** @param {any} model of a conversation's prompt, which becomes the user's if it only stands in for that */
  #undoSelection(model) {
    const { routed, own = '', until = Infinity } = this.#standIn ?? {}
    if (choiceOf(model).model === routed && Date.now() < until) Object.assign(model, modelOf(own))
    else this.#standIn = undefined
  }

  /** @param {{ message: any, parts: any[] }} output */
  async prompt({ message, parts }) {
    const { id, sessionID, agent } = message
    const rewritten = this.#rewrites.get(id)
    if (this.#rewrites.delete(id)) return void Object.assign(message, rewritten)
    if (agent === SIDE_AGENT) return
    const loop = await this.adapter.loop(sessionID)
    if (parts[0]?.metadata?.farebox) return // it sends a turn back, and begins none
    await this.heard
    if (!loop.parent) this.#undoSelection(message.model)
    const text = textOf(parts.filter(part => !part.synthetic))
    const attachments = parts.some(part => part.type !== 'text')
    const context = await loop.begin({ id, text, agent, attachments, choice: choiceOf(message.model) })
    if (loop.isRouted && !loop.parent && this.#hasTerminal) await this.#showUnrouted(loop, message)
    if (loop.sent) message.model = { ...modelOf(loop.sent.model), variant: loop.own?.effort }
    this.#turns.set(loop, { message })
    const last = parts.at(-1)
    if (context && last)
      parts.push({ ...textBlock(context), id: `${last.id}f`, sessionID, messageID: id, synthetic: true })
  }

  /**
   * @param {{ sessionID: string, agent: string, model: any, message: any }} request
   * @param {{ options: object }} params
   */
  async request({ sessionID, agent, model, message }, { options }) {
    const loop = agent === message.agent ? await this.adapter.known(sessionID) : undefined
    const hidden = loop?.trimming.hiddenTools ?? [FINDER.name]
    message.tools = { ...message.tools, ...Object.fromEntries(hidden.map(name => [name, false])) }
    const turn = loop && this.#turns.get(loop)
    if (!turn) return
    await this.heard
    await loop.step()
    const { sent } = loop
    turn.effort = message.model.variant
    if (!sent) return
    // This request's model is settled by now, so a change is for the next.
    if (sent.model !== choiceOf(model).model) return this.#rewrite(loop, turn.message, sent.model)
    if (sent.effort && sent.effort !== turn.effort) Object.assign(options, model.variants[sent.effort])
    turn.effort = sent.effort
  }

  /**
   * @param {string | undefined} sessionID
   * @param {string[]} system
   */
  async system(sessionID, system) {
    const loop = await this.adapter.known(sessionID ?? '')
    if (loop) system.forEach((text, at) => (system[at] = loop.trimming.withFewerSkills(text)))
  }

  /**
   * @param {{ sessionID: string, callID: string, tool: string }} call
   * @param {unknown} input
   */
  async beforeTool({ sessionID, callID, tool }, input) {
    const context = await (await this.adapter.loop(sessionID)).beforeTool(tool, input)
    if (context) this.#contexts.set(callID, context)
  }

  /**
   * @param {{ sessionID: string, callID: string, tool: string, args: unknown }} call
   * @param {any} result an MCP tool's has `content` instead of `output`
   */
  async afterTool({ sessionID, callID, tool, args: input }, result) {
    const output = result?.output ?? textOf(result?.content)
    const context = this.#contexts.get(callID)
    if (this.#contexts.delete(callID)) result.output = `${output}\n\n${context}`
    const failed = Boolean(result?.metadata?.exit)
    await (await this.adapter.loop(sessionID)).afterTool({ tool, input, output, failed })
  }

  /**
   * @param {string} sessionID
   * @param {{ prompt?: string }} request which OpenCode reads only after `messages`
   */
  compacting(sessionID, request) {
    this.#summaries.delete(sessionID)
    this.#compactions.set(sessionID, request)
  }

  /** @param {any[]} messages of any request; a compaction's lack the last summary and the newest turns */
  async messages(messages) {
    const [alone] = this.#compactions.keys()
    const sessionID = messages[0]?.info.sessionID ?? alone
    const request = this.#compactions.get(sessionID)
    if (!request) return dropStaleThinking1(messages)
    this.#compactions.delete(sessionID)
    /** @type {any[]} */
    const all = await this.port.call('get', `/session/${sessionID}/message`)
    const earlier = all.findLast(({ info }) => info.summary === true && info.finish && !info.error)
    const whole = [{ info: { role: 'user' }, parts: earlier?.parts ?? [] }, ...messages]
    await this.heard
    const summary = await (await this.adapter.loop(sessionID)).compact(whole.flatMap(fromVersion1))
    if (!summary) return
    // The request cannot be skipped, so it is made as small as can be, and its answer replaced.
    this.#summaries.set(sessionID, summary)
    request.prompt = 'Say ok, and nothing else.'
    messages.length = 0
  }

  /**
   * @param {string} sessionID
   * @param {{ text: string }} part
   */
  async text(sessionID, part) {
    const summary = this.#summaries.get(sessionID)
    const loop = await this.adapter.known(sessionID)
    if (summary) part.text = summary
    else if (loop) loop.reply = part.text
    this.#summaries.delete(sessionID)
  }

  /** @param {{ type: string, properties: any }} event */
  async event({ type, properties }) {
    const { sessionID, info, part, status, error } = properties
    const loop = await this.adapter.known(sessionID)
    const turn = loop && this.#turns.get(loop)
    if (type === 'session.deleted') this.adapter.forget(sessionID)
    if (!turn) return
    const call = part && { tool: part.tool, input: part.state.input, output: part.state.error }
    if (type === 'message.updated') await this.#updated(loop, turn, info)
    else if (type === 'session.error') await this.#failed(loop, turn, error)
    else if (call) await loop.afterTool({ ...call, failed: true })
    else if (status?.type === 'retry') this.#giveUp(loop, turn, status.message)
    else if (status?.type === 'idle' && loop.busy) await this.#ended(loop, turn)
  }

  /**
   * @param {Loop} loop
   * @param {Turn} turn
   * @param {any} info
   */
  async #updated(loop, turn, info) {
    if (info.role === 'user' && info.time.created >= turn.message.time.created) turn.message = info
    if (!info.finish || info.error || info.summary || info.id === turn.response) return
    if (!info.tokens.input && !info.tokens.output) return // a command's subtask is dressed as a response
    turn.response = info.id
    const choice = { model: `${info.providerID}/${info.modelID}`, effort: turn.effort }
    await loop.answered({ ...info, choice })
  }

  /**
   * @param {Loop} loop
   * @param {Turn} turn
   * @param {{ name: string, data: any } | undefined} error
   */
  async #failed(loop, turn, error) {
    if (error?.name === 'ContextOverflowError') return // OpenCode compacts, and goes on
    const cause = String(error?.data?.statusCode ?? error?.name)
    const isRefusal = loop.isRouted && error?.name === 'APIError'
    // A subagent's failure has reached its parent already, which may start it again.
    if (isRefusal && loop.parent) await loop.tell('refused', { model: loop.own?.model, cause })
    else if (isRefusal) loop.fallBack(cause)
    turn.halted = false
    turn.cut ??= isRefusal && !loop.parent ? 'refused' : 'interrupted'
  }

  /**
   * OpenCode would keep trying the routed model, however long it is overloaded.
   *
   * @param {Loop} loop
   * @param {Turn} turn
   * @param {string} cause
   */
  #giveUp(loop, turn, cause) {
    if (!loop.isRouted || !loop.attended) return // an abort would end `opencode run`
    loop.fallBack(cause)
    turn.cut = 'refused'
    turn.halted = true // between attempts an abort is no failure, and one `idle` follows
    this.port.call('post', `/session/${loop.id}/abort`).catch(() => {})
  }

  /**
   * @param {Loop} loop
   * @param {Turn} turn
   */
  async #ended(loop, turn) {
    const { cut, message } = turn
    const { own } = loop
    if (!own) return
    // A failure is followed by two `idle`s, and only at the second can the turn start again.
    turn.halted = cut && !turn.halted
    if (turn.halted) return
    turn.cut = undefined
    if (cut === 'refused') return void this.#rewrite(loop, message, own.model, true).catch(() => {})
    const reason = !cut && (await loop.stop())
    if (reason) {
      const parts = [{ ...textBlock(reason), synthetic: true, metadata: { farebox: true } }]
      const body = { agent: message.agent, model: modelOf(own.model), variant: own.effort, parts }
      const url = `/session/${loop.id}/message`
      const { info } = await this.port.call('post', url, { body: { ...body, noReply: true } })
      return void this.#rewrite(loop, info, (loop.sent ?? own).model, true).catch(() => {})
    }
    // Whoever opens the conversation next selects its last message's model.
    if (!loop.parent && choiceOf(message.model).model !== own.model)
      await this.#rewrite(loop, message, own.model)
    if (this.#standIn && this.#standIn.follows === message) this.#standIn.until = Date.now() + TERMINAL_MS
    await loop.end(Boolean(cut))
  }
}

const HEARD = ['message.updated', 'session.error', 'session.status', 'session.deleted']

/** @param {any} config OpenCode's merged settings, in memory */
function configure(config) {
  const prompt = QUESTION.system
  config.agent ??= {}
  config.agent[SIDE_AGENT] = { mode: 'primary', hidden: true, prompt, permission: { '*': 'deny' } }
  config.permission ??= {}
  const outside = config.permission.external_directory
  const rules = typeof outside === 'string' ? { '*': outside } : outside
  config.permission.external_directory = { ...rules, [`${SET_ASIDE}/*`]: 'allow' }
}

/** @param {{ client: any, directory: string }} input */
export async function server(input) {
  const port = new Port1(input)
  const hooks = new Hooks(port)
  const { adapter } = hooks
  const hear = adapter.guarded(event => hooks.event(Object(event)))
  /** @type {Record<string, (input: any, output: any) => unknown>} */
  const unguarded = {
    config: config => configure((port.config = config)),
    'chat.message': (_, output) => hooks.prompt(output),
    'chat.params': (request, params) => hooks.request(request, params),
    'experimental.chat.system.transform': ({ sessionID }, { system }) => hooks.system(sessionID, system),
    'tool.execute.before': (call, { args }) => hooks.beforeTool(call, args),
    'tool.execute.after': (call, result) => hooks.afterTool(call, result),
    'experimental.session.compacting': ({ sessionID }, request) => hooks.compacting(sessionID, request),
    'experimental.chat.messages.transform': (_, { messages }) => hooks.messages(messages),
    'experimental.text.complete': ({ sessionID }, part) => hooks.text(sessionID, part),
    event({ event }) {
      if (HEARD.includes(event.type) || event.properties?.part?.state?.status === 'error')
        hooks.heard = hooks.heard.then(() => hear(event))
      const message = fromCommand('server', event)
      return message && hooks.terminal(message)
    },
    dispose: () => hooks.heard,
  }
  const finder = {
    description: FINDER.description,
    args: FINDER.properties,
    /** @type {(input: { names: unknown }, call: { sessionID: string }) => Promise<string>} */
    execute: async ({ names }, { sessionID }) => (await adapter.loop(sessionID)).trimming.load(names),
  }
  const guarded = Object.entries(unguarded).map(([name, hook]) => [name, adapter.guarded(hook)])
  return { ...Object.fromEntries(guarded), tool: { [FINDER.name]: finder } }
}
