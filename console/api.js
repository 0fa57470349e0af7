// Addresses are relative, because the token is the first part of the page's own.

/** A browser refuses to keep more than 64 KiB of requests alive. */
const MOST_KEPT_ALIVE = 60_000

export class ApiError extends Error {
  /** @param {string} message @param {number} status Zero if the server is gone. */
  constructor(message, status) {
    super(message)
    this.status = status
  }
}

export const server = { isGone: false, onChange() {} }

/** @param {boolean} isGone */
function noteServer(isGone) {
  if (server.isGone === isGone) return
  server.isGone = isGone
  server.onChange()
}

/** @param {string} path @param {RequestInit} [options] @returns {Promise<any>} */
async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => null)
  options?.signal?.throwIfAborted()
  noteServer(!response)
  if (!response) throw new ApiError('', 0)
  const body = await response.json().catch(() => ({}))
  if (!response.ok) throw new ApiError(body.error ?? response.statusText, response.status)
  return body
}

/** Leaves out what is empty. @param {Record<string, string | null | undefined>} options */
export function queryOf(options) {
  const pairs = Object.entries(options).filter(([, value]) => value)
  return pairs.map(([name, value], i) => `${i ? '&' : '?'}${name}=${encodeURIComponent(`${value}`)}`).join('')
}

/** @param {string} name @param {Record<string, string | null | undefined>} [options]
 * @param {AbortSignal} [signal] */
export const get = (name, options = {}, signal) => request(name + queryOf(options), { signal })

/** @param {string} name @param {object} [body] @param {boolean} [outlivesTab] */
export function post(name, body = {}, outlivesTab = false) {
  const headers = { 'Content-Type': 'application/json' }
  const text = JSON.stringify(body)
  const keepalive = outlivesTab && new Blob([text]).size <= MOST_KEPT_ALIVE
  return request(name, { method: 'POST', headers, body: text, keepalive })
}
