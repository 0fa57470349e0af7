// What the adapter asks of OpenCode 2, through a plugin's context.

import { NO_CONTINUING, QUESTION } from './adapter.js'
import { choiceOf } from './loop.js'
import { usageOf } from './messages.js'
import { asJson } from './screen.js'
import { partsOf, textOf } from './shared/terms.js'
import { inTime } from './time.js'

export class Port2 {
  /** @type {{ events: { emit: (name: string, data: object) => Promise<void> } } | undefined} */
  channel
  /** @type {Map<string, string>} The system prompts of Farebox's own questions, by their sessions. */
  questions = new Map()
  #context

  /** @param {any} context */
  constructor(context) {
    this.#context = context
    /** @type {string} */
    this.folder = context.location.directory
  }

  /**
   * A session has no agent or model until someone picks one.
   *
   * @param {string} id
   */
  async session(id) {
    const { session, agent: agents, model: models } = this.#context
    const { parentID: parent, title, agent: picked, model } = await session.get({ sessionID: id })
    const agent = picked ?? (await agents.list()).data[0].id
    const used = model ?? (await models.default()).data
    return { id, parent, title, agent, choice: used && choiceOf(used) }
  }

  async models() {
    /** @type {{ data: any[] }} */
    const { data } = await this.#context.model.list()
    return data
      .filter(model => model.enabled && model.capabilities.tools)
      .map(({ id, providerID, cost: [cost], limit, variants }) => ({
        offer: {
          id: `${providerID}/${id}`,
          input: cost?.input,
          output: cost?.output,
          ...cost?.cache,
          window: limit.input || limit.context,
        },
        efforts: variants.map((/** @type {{ id: string }} */ variant) => variant.id),
      }))
  }

  async skills() {
    /** @type {{ data: any[] }} */
    const { data } = await this.#context.skill.list()
    return data.map(({ id, description }) => ({ name: id, description }))
  }

  /** The others are behind Code Mode, and have no schema in a request. */
  async tools() {
    /** @type {any[]} */
    const tools = await this.#context.tool.list()
    return tools
      .filter(tool => tool.options?.codemode === false)
      .map(({ id, description }) => ({ name: id, description }))
  }

  /** @param {string} agentID */
  async namesModel(agentID) {
    return Boolean((await this.#context.agent.get({ agentID })).data.model)
  }

  /**
   * `generate.text` gives no usage, so a question has a session. That is deleted afterwards, so the request
   * is counted from this answer alone.
   *
   * @param {import('./shared/client.js').Request} request
   */
  complete = async ({ model, system, prompt, continues, timeout_ms }) => {
    if (!model || continues) return { cause: NO_CONTINUING }
    const { session } = this.#context
    const location = { directory: this.folder }
    const { id: sessionID } = await session.create({ title: QUESTION.title, model: partsOf(model), location })
    this.questions.set(sessionID, system ?? QUESTION.system)
    try {
      await session.prompt({ sessionID, text: prompt })
      await inTime(timeout_ms, session.wait({ sessionID }))
      /** @type {any[]} */
      const messages = await session.context({ sessionID })
      const { error, tokens, content } = messages.findLast(({ type }) => type === 'assistant') ?? {}
      if (error || !tokens) return { cause: String(error?.status ?? error?.type ?? 'no answer') }
      return { text: textOf(content), usage: usageOf(tokens), model }
    } finally {
      await session.remove({ sessionID })
      this.questions.delete(sessionID)
    }
  }

  /** @param {import('./loop.js').Loop} loop */
  compact(loop) {
    return this.#context.session.compact({ sessionID: loop.id })
  }

  /** @param {import('./screen.js').Message} message */
  show = message => {
    this.channel?.events.emit('said', asJson(message)).catch(() => {})
  }
}
