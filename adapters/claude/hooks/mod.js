// Translates Claude Code's events for Farebox and applies its answers. It decides nothing.
//
// Claude Code checks this source before loading it: `$` may be passed only to functions of this
// file, and an event that a version does not know stops the whole mod.

import { Client, within } from './client.js'
import { draw, withoutControls } from './drawing.js'
import { INBOX } from './paths.js'
import { Attempt } from './refusal.js'
import { callsCarryingPrompts, compactedRows, messageOf, withoutThinking } from './rows.js'
import { Trimming } from './trimming.js'

/**
 * @typedef {import('claude-code').EngineInterface} Engine
 * @typedef {import('claude-code').TurnStepInput} Step
 * @typedef {import('./client.js').Answer} Answer
 * @typedef {{ view: string, columns?: number, lines?: import('./drawing.js').Span[][] }} Screen
 */

const SPAWN_DEADLINE_MS = 6000
const PANE = /** @type {const} */ ({ rows: 40, closeOnEscape: true })
const OUTPUT_INDENT = 5
const BAND_REST_MS = 120
const NO_ANSWER = 'Farebox did not answer. Run `farebox doctor` in a terminal.'
const LESSON_MS = 20_000
const REFILL_MS = 50
const RECONSIDER_MS = 1000
const REPLY_CHARACTERS = 8000
// A call that was not allowed to run says nothing of the model.
const NOT_ALLOWED =
  /requested permissions|requires? approval|Permission to use|doesn't want to proceed|was blocked|hook error/
const TYPED_BY_USER = ['composer', 'bridge', 'sdk']
const NEVER_ASKING = ['dontAsk', 'bypassPermissions']
const UNSEEN_EVENTS = ['command', 'step', 'tool', 'tool_done', 'stop', 'send', 'pick', 'skills']
const TRIGGERS = { manual: 'asked', plugin: 'asked', auto: 'host', precompute: 'ahead' }

const client = new Client()
const trimming = new Trimming()
/** @type {Record<string, unknown>} What every event carries. */
const conversation = { host: 'claude', can_ask: true }
/** @type {Set<Promise<unknown>>} An agent's first request can come before its spawn has returned its id. */
const spawning = new Set()
/** @type {Set<string>} Agents whose first turn is over. */
const rested = new Set()
/** @type {Map<string | undefined, Attempt>} The routed request of each loop, by agent id. */
const attempts = new Map()
/** @type {Map<string | undefined, boolean>} Whether all of each loop's latest tool calls failed. */
const toolsFailed = new Map()
/** @type {Record<string, unknown>[]} Usage from interrupted hooks, which can reach nothing. */
const untold = []
/** @type {string | undefined} */
let clearedSession
/** @type {string | undefined} */
let lastReply
/** @type {{ cancel: () => void } | undefined} Set only while the conversation is idle. */
let idleTimer
/** @type {string | undefined} Of the compaction that Farebox has asked for. */
let ownTrigger
/** @type {{ window: string | undefined } | undefined} The user's own setting, while ours replaces it. */
let lowered
/** @type {Map<string, Screen>} The band and the open panes, as last laid out. */
const screens = new Map([['band', { view: 'band' }]])
/** @type {{ cancel: () => void } | undefined} */
let redrawTimer
let bandRests = false
let paused = false
let permissionMode = 'default'
let justForked = false
let tasksRunning = false
let ownsHandoff = false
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
      exchange: async (stdin, timeoutMs) => (await $.process.run(argv, { stdin, timeoutMs })).stdout,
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
 * @param {import('./client.js').Request} request
 * @returns {Promise<import('./client.js').Result>}
 */
async function complete($, request) {
  const { model, effort, system, prompt, max_tokens: maxTokens, timeout_ms: timeoutMs } = request
  const start = request.continues ? { from: {}, effort } : { system, maxTokens }
  const reply = model
    ? await $.model.complete({ model, prompt, timeoutMs, ...start })
    : await $.model.fork({ prompt, effort })
  if (!('usage' in reply)) return { cause: 'the conversation has sent nothing yet; try /farebox:handoff' }
  const spent = { usage: reply.usage, model: Object(reply).model ?? model }
  if (reply.isAnswered) return { text: reply.text, ...spent }
  if (reply.reason === 'api-error') return { cause: String(reply.status ?? reply.error), ...spent }
  return reply.reason === 'aborted' ? { cause: 'no answer', ...spent } : { text: '', ...spent }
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
    complete: request => complete($, request),
  }
}

/**
 * @param {Engine} $
 * @param {string} event
 * @param {Record<string, unknown>} [fields]
 */
async function tell($, event, fields) {
  conversation.host_version ??= (await $.session.version()).version
  conversation.session = await $.session.id()
  conversation.own_model = await $.session.model()
  for (const usage of untold.splice(0)) await client.ask(hostOf($), { event: 'usage', ...usage })
  const answer = await client.ask(hostOf($), { event, ...conversation, ...fields })
  if (trimming.defer(answer.defer)) $.ui.invalidate('tool.describe')
  if (answer.notice) $.ui.log(answer.notice)
  if (answer.toast && event !== 'command') $.ui.toast(answer.toast, { timeoutMs: LESSON_MS })
  if (!UNSEEN_EVENTS.includes(event)) redrawSoon($)
  return answer
}

/**
 * @template {{ additionalContext?: string[] }} T
 * @param {T} result
 * @param {string | undefined} context
 * @returns {T}
 */
function withContext(result, context) {
  return context ? { ...result, additionalContext: [...(result.additionalContext ?? []), context] } : result
}

/** @param {{ cwd: string, transcript_path: string, permission_mode?: string }} payload */
function noteWhere(payload) {
  permissionMode = payload.permission_mode ?? permissionMode
  conversation.folder = payload.cwd
  conversation.transcript = payload.transcript_path
}

/**
 * A fork's transcript is not written until its first prompt has gone.
 *
 * @param {Engine} $
 */
async function recallLastReply($) {
  justForked = false
  const messages = await $.session.messages()
  lastReply = messages.findLast(({ role, text }) => role === 'assistant' && text)?.text
}

/**
 * @param {Engine} $
 * @param {import('claude-code').AgentSpawnInput} e
 * @param {import('claude-code').AgentSpawnResult} started
 */
async function tellSpawn($, e, started) {
  if (!started.agentId || e.resume) return
  trimming.requests.set(started.agentId, e.prompt)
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
 * In mid-turn only Claude Code can start a compaction, and it does when the context nears its window.
 *
 * @param {Engine} $
 * @param {string} trigger
 */
async function lowerWindow($, trigger) {
  const { tokens } = (await $.session.usage()).context
  lowered ??= { window: await $.env.get('CLAUDE_CODE_AUTO_COMPACT_WINDOW') }
  ownTrigger = trigger
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', String(tokens))
}

/** @param {Engine} $ */
async function restoreWindow($) {
  if (!lowered) return
  await $.env.set('CLAUDE_CODE_AUTO_COMPACT_WINDOW', lowered.window)
  lowered = ownTrigger = undefined
}

/**
 * @param {Engine} $
 * @param {Step} step as it was sent
 * @param {import('claude-code').TurnStepResult} result
 * @param {boolean} routed
 * @param {AbortSignal} signal
 */
async function tellUsage($, step, { usage, toolUses }, routed, signal) {
  if (!usage) return
  const background = toolUses.some(({ input }) => Object(input).run_in_background === true)
  const { turnId: turn, agentId: agent, effort } = step
  const fields = { turn, agent, model: usage.model, effort, usage, routed, background }
  if (signal.aborted) return void untold.push({ ...conversation, ...fields })
  const { compact } = await tell($, 'usage', { ...fields, goes_on: toolUses.length > 0 })
  if (compact) await lowerWindow($, compact)
}

/**
 * @param {import('claude-code').HttpInit | undefined} request one of Claude Code's own
 * @param {number} status
 */
function noteFailedRequest(request, status) {
  const attempt = attempts.get(request?.headers?.['x-claude-code-agent-id'])
  const body = request?.body
  // Titles and other side calls go out at the same time, without tools.
  if (!attempt || typeof body !== 'string' || !body.includes('"input_schema"')) return
  if (/"model":"([^"]*)"/.exec(body)?.[1]?.includes(attempt.model) ?? true) attempt.fail(status)
}

/**
 * The breakdown takes Claude Code about 15 ms to work out.
 *
 * @param {Engine} $
 * @param {boolean} withBreakdown
 */
function factsOf($, withBreakdown) {
  return $.session.usage(withBreakdown ? { breakdown: 'summary' } : undefined).catch(() => undefined)
}

/** @param {Engine} $ */
async function redraw($) {
  redrawTimer = undefined
  // Only the breakdown has the compaction point, which Farebox remembers from the first reply on.
  const facts = await factsOf($, screens.size > 1 || lastReply === undefined)
  const folder = await $.session.cwd()
  let soonest = Infinity
  for (const screen of screens.values()) {
    const { view: text, columns } = screen
    if (!columns) continue
    const { lines, redraw_ms } = await tell($, 'command', { text, columns, folder, facts })
    screen.lines = lines ?? (text === 'band' ? [] : [[{ text: NO_ANSWER, tone: 'bad' }]])
    soonest = Math.min(soonest, redraw_ms ?? Infinity)
  }
  $.ui.invalidate('ui.render')
  if (soonest < Infinity) redrawTimer ??= $.clock.after(soonest, () => redraw($))
}

/**
 * From a timer, so that no request waits for it and a burst of events is drawn once.
 *
 * @param {Engine} $
 */
function redrawSoon($) {
  if (![...screens.values()].some(({ columns }) => columns)) return
  redrawTimer?.cancel()
  redrawTimer = $.clock.after(0, () => redraw($))
}

/**
 * @param {Engine} $
 * @param {string} text what follows /route
 * @param {boolean} by_user
 * @returns {Promise<Answer>} with `pane` only if that is now open
 */
async function runCommand($, text, by_user) {
  client.wake()
  const [folder, facts] = [await $.session.cwd(), await factsOf($, true)]
  const text_columns = (screens.get('band')?.columns ?? 0) - OUTPUT_INDENT
  const { pane, ...answer } = await tell($, 'command', { text, folder, facts, by_user, text_columns })
  redrawSoon($)
  // A setting may have changed what is due in this pause.
  if (by_user && paused) awaitIdle($, { wake_ms: RECONSIDER_MS })
  if (!pane) return answer
  const { id, title, view } = pane
  const shown = screens.get(id)
  screens.set(id, { ...shown, view })
  const focus = by_user || undefined
  const opened = await $.ui.open({ ...PANE, id, title, focus })
  if (shown && shown.view !== view) $.ui.scroll({ to: 'start', in: id }).catch(() => {})
  if (opened?.isPlaced !== false) return { ...answer, pane }
  if (!shown) screens.delete(id)
  return answer
}

/**
 * No pane gets the keyboard while the band holds it, and the band lets go only when it has no buttons.
 *
 * @param {Engine} $
 * @param {{ id: string, title: string }} pane
 */
function handKeysTo($, { id, title }) {
  bandRests = true
  $.ui.invalidate('ui.render')
  $.clock.after(BAND_REST_MS, async () => {
    if (screens.has(id)) await $.ui.open({ ...PANE, id, title, focus: true }).catch(() => {})
    bandRests = false
    $.ui.invalidate('ui.render')
  })
}

/**
 * @param {Engine} $
 * @param {string} command what follows /route
 * @param {string} origin
 * @returns {Promise<import('claude-code').CommandRunResult>}
 */
async function answerCommand($, command, origin) {
  const { text, failed, pane } = await runCommand($, command, TYPED_BY_USER.includes(origin))
  if (pane) return {}
  return {
    text: text ?? NO_ANSWER,
    isTextDisplayOnly: true,
    exitCode: failed === false ? 0 : 1,
  }
}

/**
 * @param {Engine} $
 * @param {Screen} screen
 * @param {import('./drawing.js').Elements} elements
 * @param {number} columns
 */
function drawScreen($, screen, elements, columns) {
  if (screen.columns !== columns) {
    screen.columns = columns
    redrawSoon($)
  }
  const lines = screen.lines ?? []
  return draw(elements, bandRests && screen.view === 'band' ? withoutControls(lines) : lines, {
    fill: text => $.prompt.fill({ text }),
    async run(command) {
      const { text, failed, toast, pane } = await runCommand($, command, true)
      if (failed !== false || toast) $.ui.toast(toast ?? (text || NO_ANSWER))
      if (pane && screen.view === 'band') handKeysTo($, pane)
    },
  })
}

/**
 * @param {Engine} $
 * @param {string} text
 */
async function refillBox($, text) {
  if (!(await $.prompt.read()).text) await $.prompt.fill({ text })
}

function replyEnd() {
  return lastReply?.slice(-REPLY_CHARACTERS)
}

function endPause() {
  paused = false
  idleTimer?.cancel()
  idleTimer = undefined
}

/**
 * @param {Engine} $
 * @param {'idle' | 'send'} event
 * @param {Record<string, unknown>} [fields]
 */
async function tellPause($, event, fields) {
  const facts = await factsOf($, false)
  return tell($, event, { context_tokens: facts?.context?.tokens, facts, ...fields })
}

/**
 * Only the command reaches this mod's own hook, and only from outside any hook.
 *
 * @param {Engine} $
 * @param {string} trigger
 */
async function startCompaction($, trigger) {
  ownTrigger = trigger
  await $.command.run({ command: 'compact', args: '' }).catch(() => {})
  ownTrigger = undefined
}

/**
 * @param {Engine} $
 * @param {Answer} answer
 */
function awaitIdle($, { wake_ms }) {
  endPause()
  paused = true
  if (!wake_ms) return
  const timer = $.clock.after(wake_ms, async () => {
    const busy = tasksRunning || (await $.prompt.read()).text !== ''
    const answer = await tellPause($, 'idle', { busy })
    if (idleTimer !== timer) return
    if (answer.compact) await startCompaction($, answer.compact)
    if (idleTimer === timer) awaitIdle($, answer)
  })
  idleTimer = timer
}

/** @param {import('claude-code').On} on */
export const register = on => {
  on('session.start', async ($, e, next) => {
    conversation.attended = conversation.can_draw = e.isInteractive
    await $.command.register({
      name: 'route',
      description: 'Farebox: where your prompts go, and why',
      argumentHint: '[status | why | on | off | preset NAME | set ROUTE MODEL [EFFORT] | resume | help]',
    })
    ownsHandoff = !(await $.command.list()).some(({ name }) => name === 'handoff')
    const description = 'Farebox: save where the work stands, for a fresh conversation'
    if (ownsHandoff) await $.command.register({ name: 'handoff', description, argumentHint: '[focus]' })
    return next(e)
  })

  on('classic.SessionStart', async ($, e, next) => {
    noteWhere(e)
    if (e.source !== 'compact' && trimming.defer([])) $.ui.invalidate('tool.describe')
    await tell($, e.source === 'compact' ? 'compacted' : 'start', {
      session: e.session_id,
      cleared_session: e.source === 'clear' ? clearedSession : undefined,
      agent: e.agent_id,
      context_tokens: e.context_tokens,
      idle_ms: (e.seconds_since_last_response ?? 0) * 1000,
    })
    justForked = e.source === 'fork'
    if (e.source !== 'compact') lastReply = undefined
    return next(e)
  })

  on('session.end', ($, e, next) => {
    clearedSession = e.sessionId
    endPause()
    return next(e)
  })

  on('session.compact', async ($, e, next) => {
    const { agentId } = e
    if (agentId && lowered) return { skip: 'the window is lowered for the conversation alone' }
    const ours = !agentId && e.trigger === (lowered ? 'auto' : 'manual') && ownTrigger
    const trigger = ours || TRIGGERS[e.trigger]
    if (ours) await restoreWindow($)
    const rows = withoutThinking(e.messages)
    const messages = trigger === 'ahead' ? undefined : rows.map(messageOf)
    const sent = messages && (await $.session.messages({ as: 'api', agentId }))
    const answer = await tell($, 'compact', { agent: agentId, trigger, text: e.instructions, messages })
    if (answer.skip) return { skip: answer.skip }
    if (!answer.messages) return ours ? { skip: 'Farebox did not answer' } : next(e)
    const wholeCalls = callsCarryingPrompts(Array.isArray(sent) ? sent : [])
    return { messages: compactedRows(rows, answer.messages, wholeCalls) }
  })

  on('prompt.submit', async ($, e, next) => {
    if (!TYPED_BY_USER.includes(e.origin.kind) || e.turnId) return next(e)
    const { hold, refill, compact } = await tellPause($, 'send', {
      text: e.text,
      previous_reply: replyEnd(),
      remote: e.origin.kind !== 'composer',
      attachments: Boolean(e.attachments?.length),
    })
    if (!hold) return next(e)
    endPause()
    if (refill) $.clock.after(REFILL_MS, () => refillBox($, e.text))
    if (compact) $.clock.after(0, () => startCompaction($, compact))
    return { drop: hold }
  })

  // This runs just before the command hooks, which is how Farebox knows that they need not act.
  on('classic.UserPromptSubmit', async ($, e, next) => {
    noteWhere(e)
    if (justForked) await recallLastReply($)
    const prompt = { text: e.prompt, previous_reply: replyEnd(), plan_mode: e.permission_mode === 'plan' }
    trimming.requests.set(undefined, e.prompt)
    const { context, pick } = await tell($, 'prompt', prompt)
    const picked = pick ? await tell($, 'pick', { ...prompt, tools: await $.tool.list() }) : {}
    return withContext(withContext(await next(e), context), picked.context)
  })

  on('tool.describe', async ($, e, next) => trimming.place(e.tool, await next(e)))

  on('prompt.attachment', { type: 'skill_listing' }, async ($, e, next) => {
    const { agentId: agent } = e
    if (agent) await within(hostOf($), SPAWN_DEADLINE_MS, Promise.all(spawning))
    const text = trimming.requests.get(agent)
    const { listing } = await tell($, 'skills', { agent, listing: e.text, text })
    return next(listing ? { ...e, text: listing } : e)
  })

  on('classic.PreToolUse', async ($, e, next) => {
    const { tool, ...input } = e
    const attended = conversation.attended && !NEVER_ASKING.includes(permissionMode)
    const folder = await $.session.cwd()
    const { deny, confirm, context } = await tell($, 'tool', { tool, input, folder, attended })
    if (deny) return { deny }
    const result = withContext(await next(e), context)
    return confirm && !result.deny ? { ...result, allow: undefined, deny: undefined, ask: confirm } : result
  })

  on('classic.PostToolUse', async ($, e, next) => {
    const { agent_id: agent, tool_name: tool, tool_input: input, tool_response: output } = e
    await tell($, 'tool_done', { agent, tool, input, output })
    return next(e)
  })

  on('classic.Stop', async ($, e, next) => {
    tasksRunning = Boolean(e.background_tasks?.length)
    const { deny } = await tell($, 'stop', { text: e.last_assistant_message, sent_back: e.stop_hook_active })
    const result = await next(e)
    return deny ? { ...result, block: result.block ?? deny } : result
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
    if (!e.agentId) endPause()
    if (e.agentId && rested.has(e.agentId)) await tell($, 'prompt', { agent: e.agentId, text: e.text })
    return next(e)
  })

  on('turn.step', async function* ($, e, next) {
    const host = hostOf($)
    const where = { turn: e.turnId, agent: e.agentId }
    await restoreWindow($)
    if (e.agentId && e.index === 0) await within(host, SPAWN_DEADLINE_MS, Promise.all(spawning))
    const request = { step: e.index, model: e.model, effort: e.effort }
    const tools_failed = toolsFailed.get(e.agentId)
    toolsFailed.delete(e.agentId)
    const answer = await tell($, 'step', { ...where, ...request, tools_failed })
    const { model, effort } = answer
    const own = answer.own_model ? { ...e, model: answer.own_model } : e
    const step = { ...own, ...(model && { model }), ...(effort && { effort }) }
    let cause
    if (model) {
      const attempt = new Attempt(model)
      attempts.set(e.agentId, attempt)
      const outcome = yield* attempt.follow(host, next(step))
      attempts.delete(e.agentId)
      if (outcome.result && (!outcome.refusal || next.signal.aborted)) {
        await tellUsage($, step, outcome.result, true, next.signal)
        return outcome.result
      }
      cause = outcome.refusal
    }
    const sent = cause ? own : step
    const result = yield* next(sent)
    // If the conversation's own model fails too, the fault was not the routed one's.
    if (cause && result.stopReason) await tell($, 'refused', { ...where, model: own.model, cause })
    await tellUsage($, sent, result, false, next.signal)
    return result
  })

  on('session.append', { door: 'tool-result' }, ($, e, next) => {
    for (const block of e.message.content) {
      if (block.type !== 'tool_result') continue
      const failed = block.is_error === true && !NOT_ALLOWED.test(JSON.stringify(block.content))
      toolsFailed.set(e.agentId, failed && toolsFailed.get(e.agentId) !== false)
    }
    return next(e)
  })

  // Only the status is read. The request and the response go on untouched.
  on('http.fetch', async ($, e, next) => {
    const response = await next(e)
    const status = response.value?.status ?? 0
    if (status >= 400 && next.origin.plugin === 'engine') noteFailedRequest(e.init, status)
    return response
  })

  on('turn.complete', async ($, e, next) => {
    const interrupted = e.reason !== 'answer'
    if (!e.agentId) await restoreWindow($)
    if (e.agentId) rested.add(e.agentId)
    if (e.agentId) return next(e)
    if ((await $.session.surfaces()).length) conversation.display ??= 'toast'
    const facts = await factsOf($, conversation.attended === true)
    awaitIdle($, await tell($, 'reply', { text: (lastReply = e.answer), interrupted, facts }))
    return next(e)
  })

  on('classic.PostModelSwitch', async ($, e, next) => {
    await tell($, 'model_changed', { by_user: e.source !== 'auto' && e.source !== 'resume' })
    return next(e)
  })

  // Only a command's output says whether the user chose or backed out, and choosing the model that the
  // conversation already has raises no switch.
  on('session.append', { door: 'command' }, async ($, e, next) => {
    const output = JSON.stringify(e.message.content)
    const effort = /stdout>(?:Set effort level|Effort level set) to (\w+)/.exec(output)?.[1]
    if (effort) await tell($, 'effort_changed', { effort })
    if (output.includes('stdout>Set model to')) await tell($, 'model_changed', { by_user: true })
    redrawSoon($) // /mcp and /plugin change what is loaded
    return next(e)
  })

  on('ui.render', { component: 'AbovePrompt' }, ($, e, next) => {
    conversation.display = 'band'
    const band = /** @type {Screen} */ (screens.get('band'))
    const drawn = drawScreen($, band, $.ui.resolve(e), e.props.bodyColumns)
    return band.lines?.length && !e.props.hasSurvey ? drawn : next(e)
  })

  on('ui.render', { component: 'Pane' }, ($, e, next) => {
    const pane = screens.get(e.requestId)
    return pane ? drawScreen($, pane, $.ui.resolve(e), e.props.bodyColumns) : next(e)
  })

  on('ui.close', async ($, e, next) => {
    const result = await next(e)
    if (e.id !== 'band') screens.delete(e.id)
    return result
  })

  on('command.run', { command: 'route' }, ($, e) => answerCommand($, e.args, e.origin.kind))

  on('command.run', { command: 'handoff' }, ($, e, next) =>
    ownsHandoff ? answerCommand($, `handoff -- ${e.args}`, e.origin.kind) : next(e),
  )
}
