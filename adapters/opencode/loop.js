// One of OpenCode's sessions, a conversation's or a subagent's, in the protocol's terms. It decides nothing.

import { usageOf } from './messages.js'
import { replyEnd } from './shared/terms.js'
import { Trimming } from './trimming.js'

/**
 * @typedef {import('./shared/client.js').Answer} Answer
 * @typedef {import('./messages.js').Tokens} Tokens
 * @typedef {{ model: string, effort?: string }} Choice `model` is PROVIDER/MODEL, and `effort` a variant.
 * @typedef {{ id: string, text: string, agent: string, choice: Choice, attachments: boolean }} Prompt
 */

const NEEDING_MODELS = ['start', 'prompt', 'spawn', 'model_changed']
// A call that was not allowed to run says nothing of the model.
const NOT_ALLOWED = /\[farebox\]|rejected permission|specified a rule|Permission (denied:|\w+ needs)/

/** Thrown through a hook on purpose: it is OpenCode's way to refuse a call, a prompt or a compaction. */
export class Refusal extends Error {}

/**
 * @param {{ providerID: string, id?: string, modelID?: string, variant?: string }} model
 * @returns {Choice}
 */
export function choiceOf({ providerID, id, modelID, variant }) {
  return { model: `${providerID}/${id ?? modelID}`, effort: variant === 'default' ? undefined : variant }
}

export class Loop {
  trimming = new Trimming()
  /** @type {Choice | undefined} What the latest request was to be sent with. */
  sent
  /** @type {string | undefined} */
  reply
  /** @type {Map<unknown, string>} The models that calls to subagents have named, by their description. */
  calledModels = new Map()
  attended = false
  busy = false
  #adapter
  #started = false
  #turn = ''
  #step = 0
  #sentBack = false
  /** @type {boolean | undefined} */
  #toolsFailed
  /** @type {string | undefined} Why the routed model failed, until the own one has answered. */
  #refusal
  /** @type {string | undefined} Of the compaction that Farebox has asked for. */
  #trigger
  /** @type {ReturnType<typeof globalThis.setTimeout> | undefined} */
  #idleTimer

  /**
   * @param {import('./adapter.js').Adapter} adapter
   * @param {import('./adapter.js').Session} session
   * @param {Loop} [parent]
   */
  constructor(adapter, { id, title, agent, choice }, parent) {
    this.#adapter = adapter
    this.id = id
    this.title = title
    this.agent = agent
    /** What it would use without Farebox. */
    this.own = choice
    this.parent = parent
    /** @type {Loop} */
    this.root = parent?.root ?? this
  }

  get isRouted() {
    return this.sent !== undefined && this.sent.model !== this.own?.model
  }

  /**
   * @param {string} event
   * @param {Record<string, unknown>} [fields]
   */
  async tell(event, fields) {
    const { root } = this
    const answer = await this.#adapter.tell(this, {
      event,
      session: root.id,
      own_model: root.own?.model,
      attended: root.attended,
      display: root.attended ? 'toast' : undefined,
      agent: this.parent && this.id,
      type: this.agent,
      models: NEEDING_MODELS.includes(event) ? await this.#adapter.offers(root.own) : undefined,
      ...fields,
    })
    if (answer.defer && !this.parent) this.trimming.deferred = answer.defer
    return answer
  }

  /**
   * Begins a turn, whose first request is then to go with `sent`.
   *
   * @param {Prompt} prompt
   * @returns {Promise<string>} what to give the model beside the prompt
   */
  async begin(prompt) {
    globalThis.clearTimeout(this.#idleTimer)
    const context = this.parent ? await this.#brief(prompt, this.parent) : await this.#submit(prompt)
    this.busy = true
    this.#turn = prompt.id
    this.#step = 0
    this.#sentBack = false
    this.#toolsFailed = this.#refusal = undefined
    await this.#plan()
    return context
  }

  /** @param {Prompt} prompt */
  async #submit({ text, agent, choice, attachments }) {
    const [before, isFirst, sameAgent] = [this.own, !this.#started, agent === this.agent]
    this.own = choice
    this.agent = agent
    this.#started = true
    // An agent may bring its own model, which is not the user's choosing.
    if (isFirst) await this.tell('start', { text })
    else if (choice.model !== before?.model) await this.tell('model_changed', { by_user: sameAgent })
    else if (choice.effort !== before.effort && sameAgent)
      await this.tell('effort_changed', { effort: choice.effort ?? 'auto' })

    const prompt = { text, previous_reply: replyEnd(this.reply), plan_mode: agent === 'plan' }
    if (text && !this.busy) await this.#guardSend({ ...prompt, attachments })
    const { port } = this.#adapter
    const listing = isFirst && JSON.stringify(await port.skills())
    // Hints need the skills before the prompt, and only the prompt settles whether they are trimmed.
    if (listing) await this.tell('skills', { listing })
    const { context, pick } = await this.tell('prompt', prompt)
    const picked = pick ? await this.tell('pick', { ...prompt, tools: await port.tools(choice) }) : {}
    if (listing) this.trimming.takeListing((await this.tell('skills', { listing, text })).listing)
    return [context, picked.context].filter(Boolean).join('\n')
  }

  /** @param {{ text: string, attachments: boolean }} prompt */
  async #guardSend(prompt) {
    const { hold, compact } = await this.tell('send', prompt)
    if (!hold) return
    this.#adapter.port.show({ kind: 'held', session: this.id, text: prompt.text, reason: hold })
    if (compact) void this.#compactUnasked(compact)
    throw new Refusal(hold)
  }

  /**
   * @param {Prompt} prompt
   * @param {Loop} parent
   */
  async #brief({ text, agent, choice }, parent) {
    const named = parent.calledModels.has(this.title) || (await this.#adapter.port.namesModel(agent))
    // Left alone, it would inherit what its parent was routed to.
    const inherits = !named && choice.model === (parent.sent ?? parent.own)?.model
    this.own = inherits ? parent.own : choice
    this.agent = agent
    const spawn = {
      description: this.title,
      parent: parent.parent && parent.id,
      model: this.own?.model,
      called_model: inherits ? undefined : choice.model,
      called_effort: inherits ? undefined : choice.effort,
    }
    await (this.#started ? this.tell('prompt', { text }) : this.tell('spawn', { text, ...spawn }))
    this.#started = true
    return ''
  }

  async #plan() {
    const { own } = this
    if (!own) return
    const request = { turn: this.#turn, step: this.#step, ...own, tools_failed: this.#toolsFailed }
    this.#toolsFailed = undefined
    const { model = own.model, effort = own.effort } = await this.tell('step', request)
    const isOwn = model === own.model && effort === own.effort
    this.sent = isOwn ? own : await this.#adapter.available({ model, effort }, own)
  }

  /** Before each request. The first was planned with its prompt. */
  async step() {
    if (this.busy && this.#step > 0 && !this.#refusal) await this.#plan()
    this.#step++
  }

  /**
   * @param {{ choice: Choice, tokens: Tokens, cost: number, finish?: string }} response
   */
  async answered({ choice, tokens, cost, finish }) {
    const [cause, turn] = [this.#refusal, this.#turn]
    const routed = this.busy && choice.model !== this.own?.model
    const facts = { usage: usageOf(tokens), usd: cost, goes_on: finish === 'tool-calls' }
    this.#refusal = undefined
    const told = [cause && this.tell('refused', { turn, model: choice.model, cause })]
    await Promise.all([...told, this.tell('usage', { turn, ...choice, routed, ...facts })])
  }

  /**
   * The routed model has failed. It is blamed only if the own one then answers.
   *
   * @param {unknown} cause
   */
  fallBack(cause) {
    this.#refusal = String(cause)
    this.sent = this.own
  }

  /**
   * @param {string} tool
   * @param {any} input
   * @returns {Promise<string | undefined>} what to give the model beside the result
   */
  async beforeTool(tool, input) {
    const { deny, confirm, context } = await this.tell('tool', { tool, input })
    if (deny) throw new Refusal(deny)
    if (confirm && !(await this.#adapter.confirm(this, confirm)))
      throw new Refusal(`[farebox] The user did not allow this call. ${confirm}`)
    if (tool === 'subagent' && input.model) this.calledModels.set(input.description, input.model)
    return context
  }

  /** @param {{ tool: string, input: unknown, output: string, failed: boolean }} call */
  async afterTool(call) {
    if (call.failed && NOT_ALLOWED.test(call.output)) return void (this.#toolsFailed = false)
    this.#toolsFailed = call.failed && this.#toolsFailed !== false
    await this.tell('tool_done', call)
  }

  /** @returns {Promise<string | undefined>} why the turn must go on */
  async stop() {
    if (this.parent || !this.busy) return undefined
    const { deny } = await this.tell('stop', { text: this.reply, sent_back: this.#sentBack })
    this.#sentBack ||= Boolean(deny)
    return deny
  }

  /** @param {boolean} interrupted */
  async end(interrupted) {
    if (!this.busy) return
    this.busy = false
    this.sent = undefined
    if (!this.parent) this.#awaitIdle(await this.tell('reply', { text: this.reply, interrupted }))
  }

  /** @param {Answer} answer */
  #awaitIdle({ wake_ms }) {
    if (!wake_ms || this.busy) return
    const turn = this.#turn
    this.#idleTimer = globalThis.setTimeout(async () => {
      const answer = await this.tell('idle', { busy: await this.#adapter.isOccupied(this) })
      if (answer.compact && turn === this.#turn) await this.#compactUnasked(answer.compact)
      if (turn === this.#turn) this.#awaitIdle(answer)
    }, wake_ms)
    this.#idleTimer.unref()
  }

  /** @param {string} trigger */
  async #compactUnasked(trigger) {
    this.#trigger = trigger
    await this.#adapter.port.compact(this).catch(() => (this.#trigger = undefined))
  }

  /**
   * @param {object[]} messages in the Messages API's shape
   * @returns {Promise<string | undefined>} undefined leaves the summary to OpenCode
   */
  async compact(messages) {
    const ours = !this.busy && this.#trigger
    this.#trigger = undefined
    const trigger = ours || (this.busy ? 'host' : 'asked')
    const models = await this.#adapter.offers(this.root.own)
    const { summary, skip } = await this.tell('compact', { trigger, messages, models, as_text: true })
    if (ours && !summary) throw new Refusal(`Farebox compacted nothing: ${skip ?? 'it did not answer'}`)
    if (!summary) await this.tell('compacted')
    return summary
  }
}
