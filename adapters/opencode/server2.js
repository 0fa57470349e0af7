// OpenCode 2's hooks. A request goes to its session's model, which is switched for a turn and then put back.

import { setTimeout } from 'node:timers/promises'
import { Adapter, SET_ASIDE } from './adapter.js'
import { choiceOf, Refusal } from './loop.js'
import { fromVersion2 } from './messages.js'
import { Port2 } from './port2.js'
import { asJson, CHANNEL } from './screen.js'
import { FINDER, partsOf, textBlock, textOf } from './shared/terms.js'
import { inTime } from './time.js'

/**
 * @typedef {import('./loop.js').Loop} Loop
 * @typedef {import('./loop.js').Choice} Choice
 * @typedef {{ sessionID: string, id: string, tool: string, input: unknown }} Call
 *
 * @typedef {object} Request
 * @property {Choice} choice
 * @property {Promise<unknown>} counted
 * @property {(value?: unknown) => void} settle
 */

const EVENT_MS = 1000
const SUBAGENT_OPENING = 'You are a subagent spawned by another session.\n'
const ENDINGS = ['session.execution.failed', 'session.execution.interrupted']

/**
 * @param {Choice | undefined} one
 * @param {Choice | undefined} other
 */
const same = (one, other) => one?.model === other?.model && one?.effort === other?.effort

class Hooks {
  /** @type {WeakMap<Loop, Request>} The latest of each. */
  #requests = new WeakMap()
  /** @type {Map<string, string>} What to add to a result, by its call's id. */
  #contexts = new Map()
  #host

  /** @param {any} host the plugin's context */
  constructor(host) {
    this.#host = host
    this.port = new Port2(host)
    this.adapter = new Adapter(this.port)
  }

  /**
   * The switch is kept in OpenCode's storage, so that it is undone even after a crash.
   *
   * @param {string} sessionID
   * @returns {Promise<{ now?: Choice, own?: Choice, agent?: string }>}
   */
  async #selection(sessionID) {
    const { choice: now, agent } = await this.port.session(sessionID)
    const switched = await this.#host.storage.get(sessionID)
    return { now, agent, own: switched && same(switched.to, now) ? switched.from : now }
  }

  /**
   * @param {Loop} loop
   * @param {Choice | undefined} now
   * @param {Choice | undefined} to
   */
  async #select({ id: sessionID, own }, now, to) {
    if (!to || same(now, to)) return
    const { storage, session } = this.#host
    if (!same(to, own)) await storage.set(sessionID, asJson({ from: own, to }))
    const model = { ...partsOf(to.model), ...(to.effort && { variant: to.effort }) }
    await session.switchModel({ sessionID, model })
    if (same(to, own)) await storage.remove(sessionID)
  }

  /**
   * A model that the user has picked meanwhile stays.
   *
   * @param {Loop} loop
   */
  async #restore(loop) {
    const { now, own } = await this.#selection(loop.id)
    await this.#select(loop, now, own)
  }

  /** @param {{ sessionID: string, messageID: string, prompt: { text: string, files?: unknown[] } }} event */
  async prompt({ sessionID, messageID: id, prompt }) {
    const loop = await this.adapter.loop(sessionID)
    const { now, own, agent } = await this.#selection(sessionID)
    if (!own || !agent) return
    const text = loop.parent ? prompt.text.replace(SUBAGENT_OPENING, '') : prompt.text
    const attachments = Boolean(prompt.files?.length)
    const context = await loop.begin({ id, text, agent, choice: own, attachments })
    await this.#select(loop, now, loop.sent)
    if (context) prompt.text += `\n\n${context}`
  }

  /**
   * Events come a moment after the hooks that follow them.
   *
   * @param {Loop} loop
   */
  #counted(loop) {
    return inTime(EVENT_MS, this.#requests.get(loop)?.counted ?? Promise.resolve())
  }

  /** @param {{ sessionID: string, tools: Record<string, unknown>, system: { text: string }[] }} request */
  async trim(request) {
    const trimming = (await this.adapter.known(request.sessionID))?.trimming
    for (const name of trimming?.hiddenTools ?? [FINDER.name]) delete request.tools[name]
    if (!trimming) return
    request.system = request.system.map(part => ({ ...part, text: trimming.withFewerSkills(part.text) }))
  }

  /** @param {any} request */
  async request(request) {
    await this.trim(request)
    const loop = await this.adapter.loop(request.sessionID)
    const choice = choiceOf(request.model)
    await this.#counted(loop)
    const { promise: counted, resolve: settle } = Object(Promise).withResolvers()
    this.#requests.set(loop, { choice, counted, settle })
    const planned = loop.sent
    await loop.step()
    // This request's model is settled by now, so a change is for the next.
    if (same(choice, planned)) await this.#select(loop, choice, loop.sent)
  }

  /** @param {{ sessionID: string, model: any, error: any, decision: object }} failure */
  async retry(failure) {
    const loop = await this.adapter.loop(failure.sessionID)
    const choice = choiceOf(failure.model)
    this.#requests.get(loop)?.settle()
    if (!loop.isRouted || choice.model !== loop.sent?.model) return
    loop.fallBack(failure.error.status ?? failure.error.type)
    await this.#select(loop, choice, loop.own)
    failure.decision = { retry: true, delay: 0 }
  }

  /** @param {Call} call */
  async beforeTool({ sessionID, id, tool, input }) {
    const context = await (await this.adapter.loop(sessionID)).beforeTool(tool, input)
    if (context) this.#contexts.set(id, context)
  }

  /** @param {Call & { result?: any, error?: Error }} call */
  async afterTool({ sessionID, id, tool, input, result, error }) {
    const said = result?.content ?? []
    const content = typeof said === 'string' ? [textBlock(said)] : said
    const context = this.#contexts.get(id)
    if (context && result) result.content = [...content, textBlock(context)]
    this.#contexts.delete(id)
    const [output, failed] = [error?.message ?? textOf(content), Boolean(error ?? result?.metadata?.exit)]
    await (await this.adapter.loop(sessionID)).afterTool({ tool, input, output, failed })
  }

  /**
   * Ends what called this hook quietly, where an exception is shown as a failure with its stack.
   *
   * @param {Loop} loop
   */
  async #interrupt(loop) {
    await this.#host.session.interrupt({ sessionID: loop.id })
    await setTimeout(EVENT_MS)
  }

  /** @param {any} request */
  async compaction(request) {
    await this.trim(request)
    const loop = await this.adapter.loop(request.sessionID)
    const summary = await loop.compact(fromVersion2(request.messages)).catch(async refusal => {
      if (refusal instanceof Refusal) await this.#interrupt(loop)
      throw refusal
    })
    // OpenCode would add the newest messages, which the summary has already.
    if (summary) request.result = { summary, metadata: { keepID: null } }
  }

  /** @param {{ sessionID: string }} event */
  async idle({ sessionID }) {
    const loop = await this.adapter.loop(sessionID)
    await this.#counted(loop)
    const text = await loop.stop()
    if (text) await this.#host.session.synthetic({ sessionID, text, description: 'Sent back by Farebox' })
    else await this.#end(loop, false)
  }

  /**
   * @param {Loop} loop
   * @param {boolean} interrupted
   */
  async #end(loop, interrupted) {
    if (!loop.busy) return
    await this.#restore(loop)
    await loop.end(interrupted)
  }

  /** @param {{ type: string, data: any }} event */
  async event({ type, data }) {
    const loop = await this.adapter.known(data?.sessionID)
    if (!loop) return
    const request = this.#requests.get(loop)
    if (type === 'session.text.ended') loop.reply = data.text
    if (type === 'session.step.ended' && request) await loop.answered({ ...data, choice: request.choice })
    if (type === 'session.step.ended' || type === 'session.step.failed') request?.settle()
    if (ENDINGS.includes(type)) await this.#end(loop, true)
    if (type === 'session.deleted') this.adapter.forget(loop.id)
  }
}

/** @param {{ action: string, resources: string[], effect: string }} request */
function allowOriginals(request) {
  const areOriginals = request.resources.every(path => path.startsWith(`${SET_ASIDE}/`))
  if (request.action === 'external_directory' && areOriginals) request.effect = 'allow'
}

/** @param {any} host */
async function setup(host) {
  const hooks = new Hooks(host)
  const { adapter, port } = hooks
  /** @type {[domain: any, name: string, hook: (event: any) => unknown][]} */
  const table = [
    [host.session, 'prompt', event => hooks.prompt(event)],
    [host.session, 'context', event => hooks.request(event)],
    [host.session, 'generate', event => hooks.trim(event)],
    [host.session, 'retry', event => hooks.retry(event)],
    [host.session, 'compaction', event => hooks.compaction(event)],
    [host.session, 'experimental.idle', event => hooks.idle(event)],
    [host.tool, 'execute.before', event => hooks.beforeTool(event)],
    [host.tool, 'execute.after', event => hooks.afterTool(event)],
    [host.permission, 'evaluate', allowOriginals],
  ]
  for (const [domain, name, hook] of table) {
    await domain.hook(name, adapter.guarded((/** @type {any} */ event) => {
      const text = port.questions.get(event.sessionID)
      if (text === undefined) return hook(event)
      // Farebox's own question is no conversation, and needs neither the agent's prompt nor its tools.
      return name === 'context' && Object.assign(event, { system: [textBlock(text)], tools: {} })
    }))
  }

  const { name, description, properties } = FINDER
  /** @type {(input: { names: unknown }, call: { sessionID: string }) => Promise<object>} */
  const execute = async ({ names }, { sessionID }) => ({
    content: (await adapter.loop(sessionID)).trimming.load(names),
  })
  const input = { type: 'object', properties }
  const finder = { name, description, input, options: { codemode: false }, execute }
  await host.tool.transform((/** @type {any} */ tools) => tools.add(finder))

  const hear = adapter.guarded(message => adapter.hear(Object(message)))
  const say = (/** @type {object} */ message) => hear(message).then(() => ({}))
  port.channel = await host.rpc.register(CHANNEL, { say })

  const stop = new globalThis.AbortController()
  const take = adapter.guarded(event => hooks.event(Object(event)))
  void adapter.guarded(async () => {
    for await (const event of host.event.subscribe({ signal: stop.signal })) await take(event)
  })()
  return () => stop.abort()
}

export default { id: 'farebox', setup }
