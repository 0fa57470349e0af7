// What the server answers. Times are ms since 1970.

/**
 * @typedef {number | null} Usd Null where no price is known.
 * @typedef {Record<string, number | null>} Odds
 *
 * @typedef {object} Overview
 * @property {Usd} usd
 * @property {number} requests
 * @property {number} unpriced
 * @property {number} prompts
 * @property {number | null} cache_hit_rate
 * @property {{date: string, usd: Usd, models: {model: string, usd: Usd}[]}[]} days
 * @property {{model: string, usd: Usd, requests: number}[]} models
 * @property {Savings | null} savings
 * @property {{cause: string, count: number, usd: Usd}[]} rebuilds
 * @property {Prompt[]} dearest_prompts
 * @property {{name: string | null, runs: number, usd: Usd, average_usd: Usd}[]} commands
 * @property {string[]} hosts
 * @property {string[]} repositories
 *
 * @typedef {{usd: Usd, without_usd: Usd, paid_usd: Usd, levers: {lever: string, usd: Usd}[]}} Savings
 * @typedef {{at: number, usd: Usd, requests: number, host: string, session: string | null,
 *   repository: string | null, command: string | null, text: string | null}} Prompt
 * @typedef {{host: string, id: string, repository: string | null, first_at: number, last_at: number,
 *   usd: Usd, requests: number}} Conversation
 * @typedef {{at: number, context_tokens: number, usd: Usd, total_usd: Usd, model: string}} Point
 * @typedef {{at: number, kind: string, from?: string, to?: string, tokens_before?: number,
 *   tokens_after?: number, usd?: Usd, cause?: string}} Mark
 * @typedef {{host: string, id: string, repository: string | null, usd: Usd, requests: number,
 *   points: Point[], marks: Mark[]}} Timeline
 *
 * @typedef {{name: string, usd: Usd, saved: number | null, compactions: number}} Scenario
 * @typedef {{preset: string, baseline_usd: Usd, routed_usd: Usd, billed_usd: Usd, unpriced_requests: number,
 *   scenarios?: Scenario[], saved_usd?: Record<string, Usd>}} Replay
 *
 * @typedef {Record<'host' | 'session' | 'agent' | 'route' | 'task' | 'judge' | 'bucket' | 'tier' |
 *   'own_model' | 'model' | 'effort' | 'reason' | 'trouble' | 'fallback' | 'failure' | 'run' | 'outcome',
 *   string | null> & {id: number, at: number, applied: boolean, confidence: number | null, delay_ms: number,
 *   probabilities: Odds, candidates: {model: string, probability?: number}[],
 *   options: {model: string, move: string, usd: Usd}[]}} Decision
 *
 * @typedef {{key: string, type: string, choices?: string[], least?: number, most?: number,
 *   about: string}} SettingRow
 * @typedef {object} Settings
 * @property {string} revision
 * @property {object} values
 * @property {object} defaults
 * @property {SettingRow[]} keys
 * @property {{name: string, about: string}[]} presets
 * @property {{name: string, model: string, effort: string}[]} routes
 * @property {Record<string, {id: string, input: Usd, output: Usd, listed: boolean}[]>} models
 * @property {{name: string, url: string | null, model: string | null, needs_key: boolean,
 *   has_key: boolean}[]} judges
 * @property {string} [error]
 *
 * @typedef {object} Visit What a page is given.
 * @property {string[]} parts The address after the page's name.
 * @property {URLSearchParams} query
 * @property {(changes: Record<string, string>) => void} go Draws the page again with another query.
 * @property {() => void} redraw
 *
 * @typedef {(visit: Visit) => Child} Page
 * @typedef {import('./dom.js').Child} Child
 */
export {}
