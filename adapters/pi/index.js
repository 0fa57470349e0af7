// Translates Pi's events for Farebox and applies its answers. It decides nothing.

import process from 'node:process'
import { checkCalls } from './calls.js'
import attendChild from './child.js'
import { Compactor } from './compaction.js'
import { enabledModels, promptTokens } from './messages.js'
import { Pause } from './pause.js'
import { Screen } from './screen.js'
import { Seat } from './seat.js'
import { replyEnd, textOf } from './shared/terms.js'
import { followChildren, routeSubagents, TOOL } from './subagents.js'
import { Toolbox, trimSkills } from './trimming.js'
import { Turn } from './turn.js'
import { Voice } from './voice.js'

/** @import { Context, Pi, ProjectedEntry } from './types.js' */

const USUAL_RESERVE_TOKENS = 16_384

/** Pi overwrites its command line, where Farebox would look for these. */
function launchArguments() {
  const all = process.argv.slice(2)
  const end = all.includes('--') ? all.indexOf('--') : all.length
  const flags = all.slice(0, end).flatMap((flag, at) =>
    flag === '--model' || flag === '--thinking' ? all.slice(at, at + 2) : [])
  return process.env.FAREBOX_START ? [...flags, ...all.slice(end)] : flags
}

/** @param {string} text */
const noteOf = text => ({ customType: 'farebox', content: text, display: false })

/** @param {Pi} pi */
function attendConversation(pi) {
  const launch = { arguments: launchArguments() }
  const seat = new Seat(pi)
  const toolbox = new Toolbox(pi)
  const voice = new Voice(pi, ({ mode, sessionManager: sessions }) => ({
    ...{ session: sessions.getSessionId(), transcript: sessions.getSessionFile(), own_model: seat.own.model },
    ...{ attended: mode === 'tui', display: mode === 'tui' ? 'toast' : undefined, facts: launch },
  }))
  let turn = new Turn(voice, seat)
  /** The run's first prompt and step are told before Pi announces them. */
  const told = { prompt: false, step: false }
  let lastReply = ''

  // A child inherits the selected model, which must be the user's.
  voice.on('tool_call', async ({ toolName }, ctx) => {
    if (toolName.startsWith(TOOL)) await seat.giveBack(ctx)
  })
  const toolsFailed = checkCalls(voice)
  const agentsRun = routeSubagents(pi, voice, ctx => ({ session: ctx.sessionManager.getSessionId() }))
  followChildren(pi, voice)
  const compactor = new Compactor(voice)
  const pause = new Pause(voice, compactor, ctx => {
    const facts = factsOf(ctx)
    const busy = agentsRun() || !ctx.isIdle() || Boolean(ctx.ui.getEditorText())
    return { facts, context_tokens: facts.tokens, previous_reply: replyEnd(lastReply), busy }
  })
  const screen = new Screen(pi, voice, factsOf, ctx => pause.reconsider(ctx))

  /** @param {Context} ctx */
  function factsOf(ctx) {
    const { enabled = true, reserveTokens = USUAL_RESERVE_TOKENS } = pi.getSettings().compaction ?? {}
    const { tokens, contextWindow } = ctx.getContextUsage() ?? {}
    return { ...launch, tokens, contextWindow, reserveTokens: enabled ? reserveTokens : undefined }
  }

  /**
   * @param {Context} ctx
   * @param {string} text
   */
  async function tellPrompt(ctx, text) {
    const fields = { text, previous_reply: replyEnd(lastReply), models: enabledModels(ctx) }
    const answer = await voice.tell(ctx, 'prompt', fields)
    toolbox.defer(ctx, answer.defer)
    return answer
  }

  /** @param {Context} ctx */
  function beginTurn(ctx) {
    turn = new Turn(voice, seat)
    toolsFailed()
    return turn.step(ctx, false)
  }

  /** @param {Context} ctx */
  async function takeUpBranch(ctx) {
    await seat.open(ctx)
    const last = ctx.sessionManager.getBranch().findLast(({ message }) =>
      message?.role === 'assistant' && promptTokens(message.usage))?.message
    lastReply = textOf(last?.content)
    return last && { context_tokens: promptTokens(last.usage), idle_ms: Date.now() - last.timestamp }
  }

  /**
   * @param {{ source?: string }} e
   * @param {Context} ctx
   */
  async function tellChoice({ source }, ctx) {
    const changed = seat.takeChange(ctx)
    if (changed === 'level') await voice.tell(ctx, 'effort_changed', { effort: seat.own.level })
    if (changed === 'model')
      await voice.tell(ctx, 'model_changed', { by_user: source !== 'restore', models: enabledModels(ctx) })
    if (changed) screen.redraw(ctx)
  }

  voice.on('session_start', async (_, ctx) => {
    const past = await takeUpBranch(ctx)
    toolbox.defer(ctx, (await voice.tell(ctx, 'start', { ...past, models: enabledModels(ctx) })).defer)
    screen.redraw(ctx)
  })
  voice.on('session_tree', (_, ctx) => takeUpBranch(ctx).then(() => undefined))
  voice.on('session_compact', (_, ctx) => screen.redraw(ctx))
  voice.on('model_select', tellChoice)
  voice.on('thinking_level_select', tellChoice)

  voice.on('before_agent_start', async ({ prompt: text = '', messageType, systemPromptOptions }, ctx) => {
    told.prompt = messageType !== 'custom'
    told.step = true
    const { context, pick } = await tellPrompt(ctx, text)
    const skills = await trimSkills(voice, ctx, systemPromptOptions.skills, text)
    if (skills) systemPromptOptions.skills = skills
    const picked = pick
      ? await voice.tell(ctx, 'pick', { text, previous_reply: replyEnd(lastReply), tools: toolbox.list() })
      : {}
    toolbox.defer(ctx, picked.defer)
    await beginTurn(ctx)
    // The system prompt tells the model its name.
    if (seat.isRouted && ctx.model) {
      const { id, name, provider } = ctx.model
      systemPromptOptions.model = { id, name, provider }
    }
    const note = [context, picked.context].filter(Boolean).join('\n')
    return note ? { message: noteOf(note) } : undefined
  })

  voice.on('turn_start', async (_, ctx) => {
    if (!told.step && !turn.isOver) await turn.step(ctx, toolsFailed())
    told.step = false
  })

  voice.on('message_end', async ({ message }, ctx) => {
    if (message.role === 'assistant') {
      lastReply = textOf(message.content)
      const trigger = await turn.hear(ctx, message)
      if (trigger) compactor.beforeNextRequest(trigger)
      return screen.redraw(ctx)
    }
    if (message.role !== 'user') return undefined
    // A prompt that was typed while Pi was busy joins the run here.
    if (!told.prompt) await tellPrompt(ctx, textOf(message.content))
    told.prompt = false
    return turn.isOver ? beginTurn(ctx) : undefined
  })

  voice.on('agent_before_settle', async ({ outcome, entries, context }, ctx) => {
    if (outcome === 'error' && turn.refusal) {
      /** @type {ProjectedEntry} */
      const failed = context.contextEntries.findLast((/** @type {ProjectedEntry} */ { messages }) =>
        messages[0]?.role === 'assistant')
      const omission = { type: 'context_edit', targetId: failed.sourceEntry.id, replacement: null }
      return { entries: [...entries, omission], continue: true }
    }
    if (outcome !== 'completed') return undefined
    const { deny } = await voice.tell(ctx, 'stop', { text: lastReply, sent_back: turn.wasSentBack })
    if (!deny) return undefined
    turn.wasSentBack = true
    turn.isOver = false
    const reason = { type: 'custom_message', ...noteOf(deny), display: true }
    return { entries: [...entries, reason], continue: true }
  })

  voice.on('agent_settled', async ({ aborted }, ctx) => {
    await seat.giveBack(ctx)
    const interrupted = aborted || !turn.isOver
    pause.begin(ctx, await voice.tell(ctx, 'reply', { text: lastReply, interrupted, facts: factsOf(ctx) }))
    screen.redraw(ctx)
  })

  voice.on('session_shutdown', async (_, ctx) => {
    await seat.giveBack(ctx)
    await voice.tell(ctx, 'end')
    voice.close()
  })
}

/** @param {Pi} pi */
export default function farebox(pi) {
  if (process.env.PI_SUBAGENT_CHILD === '1') attendChild(pi)
  else attendConversation(pi)
}
