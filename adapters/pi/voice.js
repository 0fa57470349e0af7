// One session's line to Farebox: what every event carries, and what any answer may ask for.

import { asSent, causeOf, modelNamed, spentOn } from './messages.js'
import { Link } from './shared/link.js'
import { textOf } from './shared/terms.js'

/** @import { Answer, Request, Result } from './shared/client.js' */
/** @import { Context, Handler, Pi } from './types.js' */

/**
 * @param {Context} ctx
 * @param {Request} request
 * @returns {Promise<Result>}
 */
async function complete(ctx, request) {
  const model = request.model ? modelNamed(ctx, request.model) : ctx.model
  if (!model) return { cause: `Pi has no model ${request.model}` }
  const { sessionManager: sessions } = ctx
  const past = request.continues ? sessions.buildSessionProjection().messages.flatMap(asSent) : []
  const messages = [...past, { role: 'user', content: request.prompt, timestamp: Date.now() }]
  const options = {
    maxTokens: request.max_tokens,
    reasoning: request.effort,
    sessionId: request.continues ? sessions.getSessionId() : undefined,
    signal: globalThis.AbortSignal.timeout(request.timeout_ms),
  }
  const context = { systemPrompt: request.system, messages }
  const response = await ctx.modelRegistry.streamSimple(model, context, options).result()
  if (response.stopReason === 'aborted') return { cause: 'no answer', ...spentOn(response) }
  if (response.stopReason === 'error') return { cause: causeOf(response), ...spentOn(response) }
  return { text: textOf(response.content), ...spentOn(response) }
}

export class Voice {
  #link = new Link('pi', message => this.#ctx?.ui.notify(`Farebox: ${message}`, 'warning'))
  /** @type {Context | undefined} */
  #ctx
  #pi
  #identity

  /**
   * @param {Pi} pi
   * @param {(ctx: Context) => Record<string, unknown>} identity
   */
  constructor(pi, identity) {
    this.#pi = pi
    this.#identity = identity
  }

  /**
   * @param {string} event Pi's
   * @param {Handler} handler
   */
  on(event, handler) {
    return this.#pi.on(event, this.failingOpen(handler))
  }

  /**
   * @template {unknown[]} A
   * @param {(...args: A) => unknown} work
   */
  failingOpen(work) {
    return this.#link.failingOpen(work)
  }

  /**
   * @param {Context} ctx
   * @param {string} event Farebox's
   * @param {Record<string, unknown>} [fields]
   * @returns {Promise<Answer>}
   */
  async tell(ctx, event, fields) {
    const { ui, cwd: folder } = (this.#ctx = ctx)
    const told = { event, folder, ...this.#identity(ctx), ...fields }
    const answer = await this.#link.tell(told, request => complete(ctx, request))
    for (const text of [answer.notice, answer.toast]) if (text && event !== 'command') ui.notify(text, 'info')
    return answer
  }

  close() {
    this.#ctx = undefined
    this.#link.close()
  }
}
