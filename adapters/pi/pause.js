// The time between turns: the idle timer, and the guard on a prompt that would go to a cold cache.

import { clearTimeout, setTimeout } from 'node:timers'

/** @import { Compactor } from './compaction.js' */
/** @import { Answer } from './shared/client.js' */
/** @import { Context } from './types.js' */
/** @import { Voice } from './voice.js' */

const RECONSIDER_MS = 1000

export class Pause {
  /** @type {NodeJS.Timeout | undefined} */
  #timer
  #paused = false
  #voice
  #compactor
  #describe

  /**
   * @param {Voice} voice
   * @param {Compactor} compactor
   * @param {(ctx: Context) => { busy: boolean }} describe what `idle` and `send` say of the conversation
   */
  constructor(voice, compactor, describe) {
    this.#voice = voice
    this.#compactor = compactor
    this.#describe = describe
    voice.on('before_agent_start', () => this.#end())
    voice.on('session_shutdown', () => this.#end())
    voice.on('input', async ({ text, images, source, streamingBehavior }, ctx) => {
      if (source === 'extension' || streamingBehavior) return undefined
      const fields = { text, remote: ctx.mode !== 'tui', attachments: Boolean(images?.length) }
      const { hold, compact } = await voice.tell(ctx, 'send', { ...describe(ctx), ...fields })
      if (!hold) return undefined
      this.#end()
      ctx.ui.notify(hold, 'warning')
      ctx.ui.setEditorText(text)
      if (compact) await compactor.betweenTurns(ctx, compact)
      return { action: 'handled' }
    })
  }

  /**
   * @param {Context} ctx
   * @param {Answer} answer
   */
  begin(ctx, { wake_ms }) {
    this.#end()
    this.#paused = true
    if (wake_ms) this.#timer = setTimeout(this.#voice.failingOpen(() => this.#wake(ctx)), wake_ms).unref()
  }

  /**
   * A setting may have changed what is due.
   *
   * @param {Context} ctx
   */
  reconsider(ctx) {
    if (this.#paused) this.begin(ctx, { wake_ms: RECONSIDER_MS })
  }

  /** @param {Context} ctx */
  async #wake(ctx) {
    const timer = this.#timer
    const answer = await this.#voice.tell(ctx, 'idle', this.#describe(ctx))
    if (this.#timer === timer && answer.compact && ctx.isIdle())
      await this.#compactor.betweenTurns(ctx, answer.compact)
    if (this.#timer === timer) this.begin(ctx, answer)
  }

  #end() {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#paused = false
  }
}
