// The client, for hosts that have Node's modules. The child never keeps the host from exiting.

import { spawn } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { clearTimeout, setTimeout } from 'node:timers'
import { Client } from './client.js'
import { INBOX, PROGRAM } from './paths.js'

/** @typedef {import('./client.js').Answer} Answer */

/** @returns {Promise<import('./client.js').Child & { finish: () => void }>} */
async function startChild() {
  const child = spawn(PROGRAM, ['serve'], { stdio: ['pipe', 'pipe', 'ignore'] })
  /** @type {{ resolve: (line: string) => void, reject: (cause: Error) => void } | undefined} */
  let waiting
  /** @type {Error | undefined} */
  let ended
  let line = ''
  /** @param {Error} cause */
  const end = cause => {
    ended ??= cause
    waiting?.reject(ended)
  }
  child.on('error', end).on('close', (code, signal) => end(new Error(`it ended (${signal ?? code})`)))
  child.stdin.on('error', () => {}) // the child's end says why
  child.stdout.setEncoding('utf8').on('data', text => {
    line += text
    if (!line.endsWith('\n')) return
    waiting?.resolve(line)
    line = ''
  })
  for (const handle of [child, child.stdin, child.stdout]) Object(handle).unref?.()
  return {
    exchange: text => new Promise((resolve, reject) => {
      if (ended) return reject(ended)
      waiting = { resolve, reject }
      child.stdin.write(text)
    }),
    stop: () => void child.kill('SIGKILL'),
    finish: () => void child.stdin.end(),
  }
}

export class Link {
  #client = new Client()
  /** @type {ReturnType<typeof startChild> | undefined} */
  #child
  #failures = 0
  #host
  #warn

  /**
   * @param {string} host
   * @param {(message: string) => void} warn Shows the user the first failure.
   */
  constructor(host, warn) {
    this.#host = host
    this.#warn = warn
  }

  /**
   * Never throws. With `complete`, Farebox may ask the host's small model.
   *
   * @param {import('./client.js').Event} event
   * @param {import('./client.js').Host['complete']} [complete]
   * @returns {Promise<Answer>}
   */
  tell(event, complete) {
    /** @type {import('./client.js').Host} */
    const host = {
      start: () => (this.#child = startChild()),
      after(ms, then) {
        const timer = setTimeout(then, ms)
        return { cancel: () => clearTimeout(timer) }
      },
      report: detail => this.report(detail, event.session),
      complete: complete ?? (async () => ({ cause: 'the host has no such call' })),
    }
    if (event.event === 'command' && event.by_user) this.#client.wake()
    return this.#client.ask(host, { host: this.#host, can_ask: Boolean(complete), ...event })
  }

  /** Lets the child finish, in a host that outlives its use of this link. */
  close() {
    this.#child?.then(child => child.finish()).catch(() => {})
  }

  /**
   * Leaves a failure for `farebox status`.
   *
   * @param {string} detail
   * @param {unknown} [session]
   */
  report(detail, session) {
    const note = { at: Date.now(), host: this.#host, session, kind: 'adapter', detail }
    try {
      if (this.#failures++ === 0) this.#warn(`${detail}. Requests go unchanged; see \`farebox doctor\`.`)
      mkdirSync(INBOX, { recursive: true, mode: 0o700 })
      writeFileSync(`${INBOX}/${note.at}-${this.#failures}.json`, JSON.stringify(note), { mode: 0o600 })
    } catch {
      // There is nowhere left to say it.
    }
  }

  /**
   * Wraps a hook so that a fault in it changes nothing. In a hook before a tool, one would block the tool.
   *
   * @template {unknown[]} A
   * @template R
   * @param {(...args: A) => R | Promise<R>} hook
   * @returns {(...args: A) => Promise<R | undefined>}
   */
  failingOpen(hook) {
    return async (...args) => {
      try {
        return await hook(...args)
      } catch (error) {
        this.report(`the adapter failed: ${error instanceof Error ? error.message : error}`)
        return undefined
      }
    }
  }
}
