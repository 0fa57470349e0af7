// The model and thinking level that Pi has selected. An extension cannot redirect one request, so a routed
// turn borrows the selection and gives it back. Pi's saved defaults are never written.

import { idOf, modelNamed } from './messages.js'

/** @import { Context, Pi } from './types.js' */
/** @typedef {{ model: string | undefined, level: string }} Choice */

const LOAN = 'farebox-loan'

export class Seat {
  /** @type {Choice} The user's. */
  own = { model: undefined, level: 'off' }
  /** As last set or seen; any difference from it is someone else's doing. */
  #known = this.own
  #borrowed = false
  #moving = false
  #pi

  /** @param {Pi} pi */
  constructor(pi) {
    this.#pi = pi
  }

  get isRouted() {
    return this.#known.model !== this.own.model
  }

  /**
   * Takes up a branch. One that ends in mid-turn, after a crash or a fork, has not given the selection back.
   *
   * @param {Context} ctx
   */
  async open(ctx) {
    this.own = this.#known = this.#selected(ctx)
    const loan = ctx.sessionManager.getBranch().findLast(entry => entry.customType === LOAN)?.data
    this.#borrowed = Boolean(loan)
    if (loan && loan.model === this.own.model) this.own = loan.own
    await this.giveBack(ctx)
  }

  /**
   * @param {Context} ctx
   * @param {Partial<Choice>} route what it leaves out is the user's
   */
  async borrow(ctx, { model = this.own.model, level = this.own.level }) {
    if (model === this.own.model && level === this.own.level) return this.giveBack(ctx)
    if (!this.#borrowed || model !== this.#known.model) this.#pi.appendEntry(LOAN, { model, own: this.own })
    this.#borrowed = true
    await this.#select(ctx, { model, level })
  }

  /** @param {Context} ctx */
  async giveBack(ctx) {
    if (!this.#borrowed) return
    await this.#select(ctx, this.own)
    this.#borrowed = false
    this.#pi.appendEntry(LOAN)
  }

  /**
   * Says what the user has changed, if anything, and keeps it as theirs.
   *
   * @param {Context} ctx
   */
  takeChange(ctx) {
    if (this.#moving) return undefined
    const [before, now] = [this.#known, this.#selected(ctx)]
    this.#known = now
    if (now.model !== before.model) {
      this.own = now
      return 'model'
    }
    if (now.level === before.level) return undefined
    this.own = { ...this.own, level: now.level }
    return 'level'
  }

  /** @param {Context} ctx */
  #selected(ctx) {
    return { model: idOf(ctx.model), level: this.#pi.getThinkingLevel() }
  }

  /**
   * @param {Context} ctx
   * @param {Choice} choice
   */
  async #select(ctx, { model, level }) {
    const other = model && model !== idOf(ctx.model) && modelNamed(ctx, model)
    this.#moving = true
    try {
      if (other) await this.#pi.setModel(other)
      this.#pi.setThinkingLevel(level) // after the model, which resets it
    } finally {
      this.#known = this.#selected(ctx)
      this.#moving = false
    }
  }
}
