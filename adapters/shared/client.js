// Talks to `farebox serve` (docs/protocol.md). It knows nothing of the host, and never throws:
// a child that is missing, dead or slow gives an empty answer, so the host carries on as it was.

/**
 * @typedef {object} Request
 * @property {string} [model]
 * @property {boolean} [continues]
 * @property {Answer['effort']} [effort]
 * @property {string} [system]
 * @property {string} prompt
 * @property {number} [max_tokens]
 * @property {number} timeout_ms
 *
 * @typedef {{ event: string } & Record<string, unknown>} Event
 * @typedef {{ text?: string, cause?: string, usage?: object, model?: string }} Result
 *
 * @typedef {object} Kept
 * @property {number} source
 * @property {{ role: 'user' | 'assistant', content: string | object[] }} [message]
 *
 * @typedef {object} Span
 * @property {string} text
 * @property {string} [tone]
 * @property {number} [width]
 * @property {string} [run]
 * @property {string} [fill]
 * @property {string} [choose]
 * @property {string[]} [choices]
 * @property {string} [hotkey]
 *
 * @typedef {object} Answer
 * @property {Request[]} [ask]
 * @property {string} [model]
 * @property {'low' | 'medium' | 'high' | 'xhigh' | 'max'} [effort]
 * @property {string} [own_model]
 * @property {string} [context]
 * @property {boolean} [pick]
 * @property {string[]} [defer]
 * @property {string} [listing]
 * @property {string} [notice]
 * @property {string} [deny]
 * @property {string} [confirm]
 * @property {Kept[]} [messages]
 * @property {string} [summary]
 * @property {string} [skip]
 * @property {string} [compact]
 * @property {string} [hold]
 * @property {boolean} [refill]
 * @property {number} [wake_ms]
 * @property {string} [text]
 * @property {boolean} [failed]
 * @property {string} [toast]
 * @property {{ id: string, title: string, view: string }} [pane]
 * @property {Span[][]} [lines]
 * @property {number} [redraw_ms]
 *
 * @typedef {object} Child
 * @property {(line: string, limitMs: number) => Promise<string>} exchange
 * @property {() => void} stop
 *
 * @typedef {object} Host
 * @property {() => Promise<Child>} start
 * @property {(ms: number, then: () => void) => { cancel: () => void }} after
 * @property {(detail: string) => void} report
 * @property {(request: Request) => Promise<Result>} complete
 */

const PROTOCOL = 1
const DEADLINE_MS = 1500
/** @type {Record<string, number>} These may wait on an outside judge, or carry a whole conversation. */
const LONGER_DEADLINES_MS = {
  prompt: 5000,
  pick: 5000,
  send: 5000,
  spawn: 5000,
  tool: 5000,
  compact: 10_000,
  command: 15_000,
  scoring: 600_000,
}
const REQUESTS_AT_ONCE = 4
const FIRST_PAUSE_MS = 10_000
const LONGEST_PAUSE_MS = 300_000

export const LATE = Symbol('late')

/**
 * @template T
 * @param {Pick<Host, 'after'>} host
 * @param {number} ms
 * @param {Promise<T>} work
 * @returns {Promise<T | typeof LATE>}
 */
export async function within(host, ms, work) {
  /** @type {{ cancel: () => void } | undefined} */
  let timer
  /** @type {Promise<typeof LATE>} */
  const late = new Promise(resolve => { timer = host.after(ms, () => resolve(LATE)) })
  try {
    return await Promise.race([work, late])
  } finally {
    timer?.cancel()
  }
}

/**
 * @param {Host} host
 * @param {Request} request
 */
async function timed(host, request) {
  const started = Date.now()
  const result = await host.complete(request).catch(() => ({ cause: 'the host does not allow the request' }))
  return { ...result, delay_ms: Date.now() - started }
}

export class Client {
  /** @type {Promise<Child> | undefined} */
  #child
  /** @type {Promise<unknown>} Agents run in parallel, and the pipe takes one event at a time. */
  #queue = Promise.resolve()
  #pauseMs = 0
  #pausedUntil = 0

  /**
   * Sends an event, making whatever requests to the host's model its answer needs.
   *
   * @param {Host} host
   * @param {Event} event
   * @returns {Promise<Answer>}
   */
  async ask(host, event) {
    const first = await this.#enqueue(host, event)
    if (!Array.isArray(first.ask)) return first
    const results = []
    for (let at = 0; at < first.ask.length; at += REQUESTS_AT_ONCE) {
      const batch = first.ask.slice(at, at + REQUESTS_AT_ONCE)
      results.push(...(await Promise.all(batch.map(request => timed(host, request)))))
    }
    return { ...first, ...(await this.#enqueue(host, { ...event, results })) }
  }

  /**
   * @param {Host} host
   * @param {Event} event
   * @returns {Promise<Answer>}
   */
  #enqueue(host, event) {
    const scoring = event.event === 'command' && String(event.text).includes('--cases')
    const deadlineMs = LONGER_DEADLINES_MS[scoring ? 'scoring' : event.event] ?? DEADLINE_MS
    const answer = this.#queue.then(() => this.#deliver(host, event, deadlineMs)).catch(() => ({}))
    this.#queue = answer
    return answer
  }

  /** Ends a pause, so that the next event is tried. */
  wake() {
    this.#pausedUntil = 0
  }

  /**
   * @param {Host} host
   * @param {Event} event
   * @param {number} deadlineMs
   * @returns {Promise<Answer>}
   */
  async #deliver(host, event, deadlineMs) {
    if (Date.now() < this.#pausedUntil) return {}
    const line = JSON.stringify({ v: PROTOCOL, ...event }) + '\n'
    const wasRunning = this.#child !== undefined
    const child = (this.#child ??= host.start())
    let reply
    try {
      reply = await within(host, deadlineMs, child.then(started => started.exchange(line, deadlineMs)))
      if (reply === LATE) throw new Error(`no answer in ${deadlineMs} ms`)
      const answer = JSON.parse(reply)
      if (Object(answer) !== answer) throw new Error('its answer is not an object')
      this.#pauseMs = 0
      return answer
    } catch (error) {
      this.#child = undefined
      child.then(started => started.stop()).catch(() => {})
      const cause = error instanceof Error ? error.message : String(error)
      // The user interrupted the exchange. The child goes only because its answer is unread.
      if (/\baborted\b/i.test(cause)) return {}
      host.report(`farebox serve failed: ${cause}`)
      // A child that died between events is replaced at once. Anything else would hold up every request.
      if (wasRunning && reply !== LATE) return this.#deliver(host, event, deadlineMs)
      this.#pauseMs = Math.min(this.#pauseMs * 2 || FIRST_PAUSE_MS, LONGEST_PAUSE_MS)
      this.#pausedUntil = Date.now() + this.#pauseMs
      return {}
    }
  }
}
