// What the adapter asks of OpenCode 2, through a plugin's context.

import { choiceOf, partsOf } from './loop.js'
import { asJson } from './screen.js'
import { inTime } from './time.js'

export class Port2 {
  /** @type {{ events: { emit: (name: string, data: object) => Promise<void> } } | undefined} */
  channel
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

  /** @param {import('./shared/client.js').Request} request */
  complete = async ({ model, system, prompt, continues, timeout_ms }) => {
    if (!model || continues) return { cause: 'OpenCode cannot continue a conversation on the side' }
    const input = { model: partsOf(model), prompt: system ? `${system}\n\n${prompt}` : prompt }
    const reply = await inTime(timeout_ms, this.#context.generate.text(input))
    return reply ? { text: reply.text, model } : { cause: 'no answer' }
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
