// One of Farebox's turns: the requests that answer a prompt. (Pi calls each request a turn.)

import { randomUUID } from 'node:crypto'
import { causeOf, promptTokens, spentOn } from './messages.js'

/** @import { Seat } from './seat.js' */
/** @import { Context, Response } from './types.js' */
/** @import { Voice } from './voice.js' */

export class Turn {
  /** The model has given its last word, unless something sends it back. */
  isOver = false
  wasSentBack = false
  /** @type {string | undefined} Why the routed model failed, until the own one has been tried. */
  refusal
  #id = randomUUID()
  #steps = 0
  #wasRefused = false
  #voice
  #seat

  /**
   * @param {Voice} voice
   * @param {Seat} seat
   */
  constructor(voice, seat) {
    this.#voice = voice
    this.#seat = seat
  }

  /**
   * Selects the model and level for the next request.
   *
   * @param {Context} ctx
   * @param {boolean} tools_failed
   */
  async step(ctx, tools_failed) {
    if (this.#wasRefused) return
    const { own } = this.#seat
    const request = { turn: this.#id, step: this.#steps++, model: own.model, effort: own.level }
    const { model, effort } = await this.#voice.tell(ctx, 'step', { ...request, tools_failed })
    await this.#seat.borrow(ctx, { model, level: effort })
  }

  /**
   * @param {Context} ctx
   * @param {Response} response
   * @returns {Promise<string | undefined>} the trigger of a compaction to run before the next request
   */
  async hear(ctx, response) {
    const [turn, spent, routed] = [this.#id, spentOn(response), this.#seat.isRouted]
    const failed = response.stopReason === 'error'
    // If the conversation's own model fails too, the fault was not the routed one's.
    if (this.refusal && !failed && response.stopReason !== 'aborted')
      await this.#voice.tell(ctx, 'refused', { turn, model: spent.model, cause: this.refusal })
    this.refusal = failed && routed ? causeOf(response) : undefined
    this.isOver = response.stopReason === 'stop'
    if (this.refusal) {
      this.#wasRefused = true
      await this.#seat.giveBack(ctx)
    }
    if (!promptTokens(response.usage)) return undefined
    const goes_on = response.stopReason === 'toolUse'
    const fields = { turn, routed, goes_on, effort: response.thinkingLevel }
    return (await this.#voice.tell(ctx, 'usage', { ...spent, ...fields })).compact
  }
}
