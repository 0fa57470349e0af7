// Tells a refused request from one that is being answered, while streaming it.
//
// Claude Code shows a mod no status. A refusal that it will not retry is one opaque chunk and then
// the end. One that it will retry, for minutes, is one opaque chunk and then silence, whereas an
// answer opens with two chunks at once. So a lone chunk is checked with a one-token request.

import { LATE, within } from './client.js'

/**
 * @typedef {import('claude-code').TurnStepChunk} Chunk
 * @typedef {import('claude-code').TurnStepResult} Result
 * @typedef {{ result: Result, refusal?: undefined } | { refusal: string }} Outcome
 */

const SILENCE_MS = 300

/**
 * Yields the chunks of an answer, but nothing of a refusal.
 *
 * @param {Pick<import('./client.js').Host, 'after'>} host
 * @param {AsyncGenerator<Chunk, Result>} stream
 * @param {() => Promise<string | undefined>} probe gives the cause, if the model refuses that too
 * @returns {AsyncGenerator<Chunk, Outcome>}
 */
export async function* unlessRefused(host, stream, probe) {
  /** @type {Chunk | undefined} It may turn out to be the error message. */
  let held
  let answering = false
  try {
    for (let received = 0; ; received++) {
      const pending = stream.next()
      if (held && (await within(host, SILENCE_MS, pending)) === LATE) {
        const refusal = received === 1 ? await probe() : undefined
        if (refusal && !(await isAnswer(host, pending))) return { refusal }
        yield held
        held = undefined
      }
      const next = await pending
      if (next.done && !answering && next.value.stopReason === null) return { refusal: 'rejected' }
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

/**
 * @param {Pick<import('./client.js').Host, 'after'>} host
 * @param {Promise<IteratorResult<Chunk, Result>>} pending
 */
async function isAnswer(host, pending) {
  const next = await within(host, 0, pending)
  return next !== LATE && !next.done && next.value.kind !== 'engine'
}
