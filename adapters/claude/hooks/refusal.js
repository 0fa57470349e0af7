// Tells a refused request from one that is being answered, while streaming it.
//
// A refusal that Claude Code will not retry is one opaque chunk and then the end. One that it will
// retry, for minutes, shows in the HTTP status. Versions that keep the status from a mod give it away
// by their retry markers: single opaque chunks with silence between, where an answer's come in bursts.

import { LATE, within } from './client.js'

/**
 * @typedef {import('claude-code').TurnStepChunk} Chunk
 * @typedef {import('claude-code').TurnStepResult} Result
 * @typedef {{ result: Result, refusal?: undefined } | { result?: Result, refusal: string }} Outcome
 */

const SILENCE_MS = 300
const LONGEST_FIRST_WAIT_MS = 8000
const MARKERS_OF_A_REFUSAL = 3

/** One request to a routed model. */
export class Attempt {
  /** @type {number | undefined} */
  #failedWith
  #giveUp = () => {}
  /** @type {Promise<undefined>} */
  #givenUp = new Promise(resolve => { this.#giveUp = () => resolve(undefined) })

  /** @param {string} model an alias or an id */
  constructor(model) {
    this.model = model
  }

  /** @param {number} status of a try that failed */
  fail(status) {
    this.#failedWith = status
    // Others end the stream, or are mended at once by Claude Code, as an expired token is.
    if (status === 429 || status >= 500) this.#giveUp()
  }

  /**
   * Yields the chunks of an answer, but not the error message of a refusal.
   *
   * @param {Pick<import('./client.js').Host, 'after'>} host
   * @param {AsyncGenerator<Chunk, Result>} stream
   * @returns {AsyncGenerator<Chunk, Outcome>}
   */
  async *follow(host, stream) {
    /** @type {Chunk | undefined} It may turn out to be that message. */
    let held
    let answering = false
    let afterSilence = true
    let markers = 0
    try {
      for (;;) {
        const pending = Promise.race([this.#givenUp, stream.next()])
        const silent = held !== undefined && (await within(host, SILENCE_MS, pending)) === LATE
        if (silent && afterSilence) {
          markers++
          const stuck = markers === 1 && (await within(host, LONGEST_FIRST_WAIT_MS, pending)) === LATE
          if (stuck || markers === MARKERS_OF_A_REFUSAL) return { refusal: 'no answer' }
        }
        if (held) afterSilence = silent
        if (held && silent) yield held
        if (silent) held = undefined

        const next = await pending
        if (!next) return { refusal: String(this.#failedWith) }
        if (next.done && !answering && next.value.stopReason === null) {
          return { result: next.value, refusal: String(this.#failedWith ?? 'rejected') }
        }
        if (held) yield held
        if (next.done) return { result: next.value }
        answering ||= next.value.kind !== 'engine'
        held = answering ? undefined : next.value
        if (answering) yield next.value
      }
    } finally {
      // @ts-expect-error: nobody reads the result of an abandoned stream
      stream.return().catch(() => {})
    }
  }
}
