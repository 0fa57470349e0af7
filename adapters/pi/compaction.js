// Pi takes a text in place of the older messages, and keeps the recent ones itself.

import { apiMessages } from './messages.js'

/** @import { Context, Message, ProjectedEntry } from './types.js' */
/** @import { Voice } from './voice.js' */

export class Compactor {
  /** @type {string | undefined} Of the compaction that Farebox has asked for. */
  #trigger
  #voice

  /** @param {Voice} voice */
  constructor(voice) {
    this.#voice = voice
    voice.on('session_before_compact', async ({ preparation, reason, customInstructions }, ctx) => {
      const { previousSummary, messagesToSummarize, turnPrefixMessages } = preparation
      const earlier = previousSummary ? [{ role: 'user', content: previousSummary }] : []
      const ours = reason === 'manual' && this.#trigger
      const trigger = ours || (reason === 'manual' ? 'asked' : 'host')
      const messages = [...earlier, ...messagesToSummarize, ...turnPrefixMessages]
      const summary = await this.#recite(ctx, trigger, messages, customInstructions)
      if (!summary) return ours ? { cancel: true } : undefined
      const { firstKeptEntryId, tokensBefore } = preparation
      return { compaction: { summary, firstKeptEntryId, tokensBefore } }
    })
    voice.on('session_compact', (_, ctx) => voice.tell(ctx, 'compacted'))
  }

  /**
   * @param {Context} ctx
   * @param {string} trigger
   */
  async betweenTurns(ctx, trigger) {
    this.#trigger = trigger
    await new Promise(ended => ctx.compact({ onComplete: ended, onError: ended }))
    this.#trigger = undefined
  }

  /**
   * Asking Pi to compact would abort the turn, so the entry is added once the response's calls have ended.
   * The handler is there only for that, as Pi rebuilds the whole context for each one.
   *
   * @param {string} trigger
   */
  beforeNextRequest(trigger) {
    const stop = this.#voice.on('turn_end', async (e, ctx) => {
      stop()
      /** @type {ProjectedEntry[]} */
      const entries = e.context.contextEntries
      const cut = entries.findLastIndex(({ sourceEntry }) => sourceEntry.id === e.messageEntryId)
      const summary = await this.#recite(ctx, trigger, entries.slice(0, cut).flatMap(each => each.messages))
      if (!summary) return undefined
      return { entries: [...e.entries, { type: 'compaction', summary, firstKeptEntryId: e.messageEntryId }] }
    })
  }

  /**
   * @param {Context} ctx
   * @param {string} trigger
   * @param {Message[]} older
   * @param {string} [text]
   */
  async #recite(ctx, trigger, older, text) {
    const messages = apiMessages(older)
    return (await this.#voice.tell(ctx, 'compact', { trigger, text, messages, as_text: true })).summary
  }
}
