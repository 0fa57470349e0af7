// Translates Claude Code's events for Farebox and applies its answers. It decides nothing.
//
// Claude Code checks this source before loading it: `$` may be passed only to functions of this
// file, and an event that a version does not know stops the whole mod.

import { Client, within } from './client.js'
import { INBOX } from './paths.js'
import { unlessRefused } from './refusal.js'

/**
 * @typedef {import('claude-code').EngineInterface} Engine
 * @typedef {import('claude-code').TurnStepInput} Step
 * @typedef {import('./client.js').Answer} Answer
 */

const COMMAND_DEADLINE_MS = 15_000
const PROBE_DEADLINE_MS = 2000
const SPAWN_DEADLINE_MS = 2000
const TYPED_BY_USER = ['composer', 'bridge', 'sdk']

const client = new Client()
/** @type {Record<string, string | undefined>} What every event carries. */
const conversation = { host: 'claude' }
/** @type {Set<Promise<unknown>>} An agent's first request can come before its spawn has returned its id. */
const spawning = new Set()
/** @type {Set<string>} Agents whose first turn is over. */
const rested = new Set()
/** @type {{ restored_model: string, own_model: string } | undefined} Kept here to outlast /clear. */
let correction
let justForked = false
let failures = 0

/**
 * @param {Engine} $
 * @returns {Promise<import('./client.js').Child>}
 */
async function startChild($) {
  const argv = [`${$.plugin.root}/farebox`, 'serve']
  let token
  try {
    ;({ token } = await $.process.open({ argv }))
  } catch (error) {
    if (!(error instanceof TypeError)) throw error
    // Older versions cannot keep a child, so each event gets its own.
    return {
      exchange: async stdin => (await $.process.run(argv, { stdin, timeoutMs: COMMAND_DEADLINE_MS })).stdout,
      stop: () => {},
    }
  }
  return {
    async exchange(text) {
      await $.process.send({ token, text })
      let line = ''
      while (!line.endsWith('\n')) {
        const piece = await $.process.read({ token })
        if ('exit' in piece) throw new Error(`it ended (${piece.exit.signal ?? piece.exit.code})`)
        if ('text' in piece && piece.stream === 'stdout') line += piece.text
      }
      return line
    },
    stop: () => void $.process.close({ token }).catch(() => {}),
  }
}

/**
 * @param {Engine} $
 * @param {string} detail
 */
function reportFailure($, detail) {
  const { host, session } = conversation
  const note = { at: Date.now(), host, session, kind: 'adapter', detail }
  $.fs.write(`${INBOX}/${note.at}-${failures}.json`, JSON.stringify(note)).catch(() => {})
  if (failures++ === 0) $.ui.log(`${detail}. Requests go unchanged meanwhile; see \`farebox doctor\`.`)
}

/**
 * @param {Engine} $
 * @returns {import('./client.js').Host}
 */
function hostOf($) {
  return {
    start: () => startChild($),
    after: (ms, then) => $.clock.after(ms, then),
    report: detail => reportFailure($, detail),
  }
}

/**
 * @param {Engine} $
 * @param {string} event
 * @param {Record<string, unknown>} [fields]
 * @param {number} [deadlineMs]
 */
async function tell($, event, fields, deadlineMs) {
  conversation.host_version ??= (await $.session.version()).version
  const [session, own_model] = await Promise.all([$.session.id(), $.session.model()])
  conversation.session = session
  if (correction?.restored_model !== own_model) correction = undefined
  const message = { event, ...conversation, own_model, ...correction, ...fields }
  const answer = await client.ask(hostOf($), message, deadlineMs)
  if (answer.own_model) correction = { restored_model: own_model, own_model: answer.own_model }
  if (answer.notice) $.ui.log(answer.notice)
  return answer
}

/** @param {{ cwd: string, transcript_path: string }} payload */
function noteWhere(payload) {
  conversation.folder = payload.cwd
  conversation.transcript = payload.transcript_path
}

/**
 * A fork's transcript is not written until its first prompt has gone.
 *
 * @param {Engine} $
 */
async function tellLastReply($) {
  justForked = false
  const messages = await $.session.messages()
  await tell($, 'reply', { text: messages.findLast(({ role, text }) => role === 'assistant' && text)?.text })
}

/**
 * @param {Engine} $
 * @param {string} model
 */
async function probeRefusal($, model) {
  const reply = await $.model.complete({ model, prompt: '.', maxTokens: 1, timeoutMs: PROBE_DEADLINE_MS })
  if (reply.isAnswered || reply.reason === 'empty-reply') {
    await tell($, 'usage', { model, usage: reply.usage, purpose: 'probe' })
    return undefined
  }
  return reply.reason === 'api-error' ? String(reply.status ?? reply.error) : 'no answer'
}

/**
 * @param {Engine} $
 * @param {import('claude-code').AgentSpawnInput} e
 * @param {import('claude-code').AgentSpawnResult} started
 */
async function tellSpawn($, e, started) {
  if (!started.agentId || e.resume) return
  const listed = (await $.agent.list()).find(agent => agent.id === started.agentId)
  await tell($, 'spawn', {
    agent: started.agentId,
    kind: (e.fork && 'fork') || (e.workflow && 'workflow') || (e.isTeammate && 'teammate') || 'subagent',
    type: e.subagentType,
    parent: e.parentAgentId,
    description: e.description,
    text: e.prompt,
    model: started.model,
    called_model: e.model,
    called_effort: listed?.effort,
  })
}

/**
 * @param {Engine} $
 * @param {Step} step as it was sent
 * @param {import('claude-code').TurnStepResult} result
 * @param {boolean} routed
 */
async function tellUsage($, step, { usage, toolUses }, routed) {
  if (!usage) return
  const background = toolUses.some(({ input }) => Object(input).run_in_background === true)
  const { turnId: turn, agentId: agent, effort } = step
  await tell($, 'usage', { turn, agent, model: usage.model, effort, usage, routed, background })
}

/** @param {import('claude-code').On} on */
export const register = on => {
  on('session.start', async ($, e, next) => {
    await $.command.register({
      name: 'route',
      description: 'Farebox: where your prompts go, and why',
      argumentHint: '[status | on | off | preset NAME | set ROUTE MODEL [EFFORT] | resume | help]',
    })
    return next(e)
  })

  on('classic.SessionStart', async ($, e, next) => {
    noteWhere(e)
    await tell($, e.source === 'compact' ? 'compacted' : 'start', {
      session: e.session_id,
      agent: e.agent_id,
      context_tokens: e.context_tokens,
      idle_ms: (e.seconds_since_last_response ?? 0) * 1000,
    })
    justForked = e.source === 'fork'
    return next(e)
  })

  // This runs just before the command hooks, which is how Farebox knows that they need not act.
  on('classic.UserPromptSubmit', async ($, e, next) => {
    noteWhere(e)
    if (justForked) await tellLastReply($)
    const { context } = await tell($, 'prompt', { text: e.prompt, plan_mode: e.permission_mode === 'plan' })
    const result = await next(e)
    return context ? { ...result, additionalContext: [...(result.additionalContext ?? []), context] } : result
  })

  on('agent.spawn', async ($, e, next) => {
    const started = next(e)
    const told = started.then(agent => tellSpawn($, e, agent)).catch(() => {})
    spawning.add(told)
    await told
    spawning.delete(told)
    return started
  })

  on('turn.start', async ($, e, next) => {
    if (e.agentId && rested.has(e.agentId)) await tell($, 'prompt', { agent: e.agentId, text: e.text })
    return next(e)
  })

  on('turn.step', async function* ($, e, next) {
    const host = hostOf($)
    const where = { turn: e.turnId, agent: e.agentId }
    if (e.agentId && e.index === 0) await within(host, SPAWN_DEADLINE_MS, Promise.all(spawning))
    const answer = await tell($, 'step', { ...where, step: e.index, model: e.model, effort: e.effort })
    const { model, effort } = answer
    const own = answer.own_model ? { ...e, model: answer.own_model } : e
    const step = { ...own, ...(model && { model }), ...(effort && { effort }) }
    /** @type {import('./refusal.js').Outcome} */
    const outcome = model
      ? yield* unlessRefused(host, next(step), () => probeRefusal($, model).catch(() => 'not allowed'))
      : { result: yield* next(step) }
    if (outcome.refusal === undefined) {
      await tellUsage($, step, outcome.result, Boolean(model))
      return outcome.result
    }
    const result = yield* next(own)
    // If the conversation's own model fails too, the fault was not the routed one's.
    if (result.stopReason) await tell($, 'refused', { ...where, model: own.model, cause: outcome.refusal })
    await tellUsage($, own, result, false)
    return result
  })

  on('turn.complete', async ($, e, next) => {
    if (e.agentId) rested.add(e.agentId)
    else await tell($, 'reply', { text: e.answer })
    return next(e)
  })

  on('classic.PostModelSwitch', async ($, e, next) => {
    await tell($, 'model_changed', { by_user: e.source !== 'auto' && e.source !== 'resume' })
    return next(e)
  })

  // Naming the model that the conversation already has raises no switch, yet it is the user's word.
  on('command.run', { command: 'model' }, async ($, e, next) => {
    const result = await next(e)
    if (!e.args.trim()) return result
    correction = undefined
    await tell($, 'model_changed', { by_user: true })
    return result
  })

  on('command.run', { command: 'effort' }, async ($, e, next) => {
    const result = await next(e)
    if (e.args.trim()) await tell($, 'effort_changed', { effort: e.args.trim().toLowerCase() })
    return result
  })

  on('command.run', { command: 'route' }, async ($, e) => {
    client.wake()
    const by_user = TYPED_BY_USER.includes(e.origin.kind)
    const fields = { text: e.args, folder: await $.session.cwd(), by_user }
    const { text, failed } = await tell($, 'command', fields, COMMAND_DEADLINE_MS)
    return {
      text: text ?? 'Farebox did not answer. Run `farebox doctor` in a terminal.',
      isTextDisplayOnly: true,
      exitCode: failed === false ? 0 : 1,
    }
  })
}
