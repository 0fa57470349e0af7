// What the adapter asks of OpenCode 1, through its HTTP client.

import { NO_CONTINUING, QUESTION } from './adapter.js'
import { choiceOf } from './loop.js'
import { usageOf } from './messages.js'
import { asCommand } from './screen.js'
import { partsOf, textBlock, textOf } from './shared/terms.js'
import { inTime } from './time.js'

/** A hidden agent with no tools, for Farebox's own questions to a model. */
export const SIDE_AGENT = 'farebox-question'

/** @param {string} model */
export function modelOf(model) {
  const { providerID, id } = partsOf(model)
  return { providerID, modelID: id }
}

export class Port1 {
  /** @type {any} OpenCode's merged settings. */
  config = {}
  #client

  /** @param {{ client: any, directory: string }} input */
  constructor({ client, directory }) {
    this.#client = client
    this.folder = directory
  }

  /**
   * The client that a plugin is given has no method for several of the routes.
   *
   * @param {'get' | 'post' | 'delete'} method
   * @param {string} url
   * @param {{ body?: object, query?: object }} [options]
   */
  async call(method, url, options) {
    const { data, error } = await this.#client._client[method]({ url, ...options })
    if (error) throw new Error(`${url}: ${error.data?.message ?? JSON.stringify(error)}`)
    return data
  }

  /** @param {string} id */
  async session(id) {
    const { parentID: parent, title, agent, model } = await this.call('get', `/session/${id}`)
    const description = title.replace(/ \(@\S+ subagent\)$/, '')
    return { id, parent, agent, title: description, choice: model && choiceOf(model) }
  }

  /** @param {string} id of a session */
  async lastMessage(id) {
    return (await this.call('get', `/session/${id}/message`, { query: { limit: 1 } }))[0]
  }

  async models() {
    /** @type {{ providers: any[] }} */
    const { providers } = await this.call('get', '/config/providers')
    return providers
      .flatMap(provider => /** @type {any[]} */ (Object.values(provider.models)))
      .filter(model => model.capabilities.toolcall)
      .map(({ id, providerID, cost, limit, variants }) => ({
        offer: {
          id: `${providerID}/${id}`,
          input: cost.input,
          output: cost.output,
          ...cost.cache,
          window: limit.input || limit.context,
          listed: this.config.provider?.[providerID]?.whitelist?.includes(id),
        },
        efforts: Object.keys(variants ?? {}),
      }))
  }

  async skills() {
    /** @type {any[]} */
    const skills = await this.call('get', '/skill')
    return skills.map(({ name, description }) => ({ name, description }))
  }

  /** @param {import('./loop.js').Choice} choice */
  async tools(choice) {
    const { providerID: provider, id: model } = partsOf(choice.model)
    /** @type {any[]} */
    const tools = await this.call('get', '/experimental/tool', { query: { provider, model } })
    return tools.map(({ id, description }) => ({ name: id, description }))
  }

  /** @param {string} agent */
  async namesModel(agent) {
    return Boolean(this.config.agent?.[agent]?.model)
  }

  /**
   * The session is deleted afterwards, so the request is counted from this answer alone.
   *
   * @param {import('./shared/client.js').Request} request
   */
  complete = async ({ model, system, prompt, continues, timeout_ms }) => {
    if (!model || continues) return { cause: NO_CONTINUING }
    const { id } = await this.call('post', '/session', { body: { title: QUESTION.title } })
    try {
      const body = { agent: SIDE_AGENT, model: modelOf(model), system, parts: [textBlock(prompt)] }
      const reply = await inTime(timeout_ms, this.call('post', `/session/${id}/message`, { body }))
      if (!reply) return { cause: 'no answer' }
      const { error, tokens } = reply.info
      if (error) return { cause: String(error.data?.statusCode ?? error.name) }
      return { text: textOf(reply.parts), usage: usageOf(tokens), model }
    } finally {
      await this.call('post', `/session/${id}/abort`)
      await this.call('delete', `/session/${id}`)
    }
  }

  /** @param {import('./loop.js').Loop} loop */
  async compact({ id, own }) {
    try {
      await this.call('post', `/session/${id}/summarize`, { body: modelOf(own?.model ?? '') })
    } catch (error) {
      // The request for a compaction is a message, and would be taken up again with the next prompt.
      const { info, parts } = await this.lastMessage(id)
      if (parts[0]?.type === 'compaction') await this.call('delete', `/session/${id}/message/${info.id}`)
      throw error
    }
  }

  /** @param {import('./screen.js').Message} message */
  show = message => {
    this.call('post', '/tui/publish', { body: asCommand('terminal', message) }).catch(() => {})
  }
}
