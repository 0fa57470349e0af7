// The calls that start subagents, through pi-subagents.

import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { fileURLToPath, pathToFileURL, URL } from 'node:url'
import { enabledModels, idOf } from './messages.js'

/** @import { Context, Pi, ToolCall } from './types.js' */
/** @import { Voice } from './voice.js' */

export const TOOL = 'subagent'
/** Under this name a child is told which of Farebox's agents it is. */
export const BINDING = 'farebox/1'

/** A call with bindings fails where the user has turned them off. */
async function takesBindings() {
  const config = await readFile(new URL('../subagent/config.json', import.meta.url), 'utf8').catch(() => '')
  return !config.includes('"extension-bindings"')
}

/**
 * Has every child load the adapter: one that runs in the foreground loads no installed extension.
 *
 * @param {Pi} pi
 * @param {Voice} voice
 */
export function followChildren(pi, voice) {
  /** @type {{ dispose(): void } | undefined} */
  let registration
  // A session has one such list. This comes after every session_start, so another extension's goes first.
  voice.on('resources_discover', async (_, ctx) => {
    const source = pi.getAllTools().find(({ name }) => name === TOOL)?.sourceInfo.path
    if (registration || !source?.includes('pi-subagents')) return
    const api = createRequire(source).resolve('pi-subagents/required-child-extensions')
    const { registerRequiredChildExtensions } = await import(pathToFileURL(api).href)
    const extensions = [{ id: 'farebox', path: fileURLToPath(new URL('child.js', import.meta.url)) }]
    const sessionId = ctx.sessionManager.getSessionId()
    registration = registerRequiredChildExtensions({ sessionId, extensions })
  })
  voice.on('session_shutdown', () => registration?.dispose())
}

/**
 * @param {Pi} pi
 * @param {Voice} voice
 * @param {(ctx: Context) => { session: string, agent?: string }} caller
 * @returns {() => boolean} whether a subagent is running in the background
 */
export function routeSubagents(pi, voice, caller) {
  /** @type {Set<string>} Calls that have no result yet. */
  const calls = new Set()
  /** @type {Map<string, { ctx: Context, agent: string }>} By run. */
  const running = new Map()
  /** @type {Promise<boolean> | undefined} */
  let canBind

  voice.on('tool_call', async (/** @type {ToolCall} */ { toolName: tool, toolCallId: agent, input }, ctx) => {
    if (tool !== TOOL) return undefined
    const { session, agent: parent } = caller(ctx)
    const own = idOf(ctx.model)
    const { deny, model, effort } = await voice.tell(ctx, 'spawn', {
      ...{ agent, parent, tool, input, type: input.agent, text: input.task, called_model: input.model },
      ...{ at_once: true, model: own, effort: pi.getThinkingLevel(), models: enabledModels(ctx) },
    })
    if (deny) return { block: true, reason: deny }
    calls.add(agent)
    if (!model && !effort) return undefined
    input.model = `${model ?? own}${effort ? `:${effort}` : ''}`
    if (await (canBind ??= takesBindings())) {
      const holder = input.extensionBindings ? input : (input.options ??= {})
      const binding = { session, agent, routed: Boolean(model) }
      holder.extensionBindings = { ...holder.extensionBindings, [BINDING]: binding }
    }
    return undefined
  })

  voice.on('tool_result', async ({ toolCallId: agent, details, isError }, ctx) => {
    if (!calls.delete(agent)) return
    const run = details?.asyncId ?? details?.runId
    /** @type {{ exitCode?: number, detached?: boolean }[]} */
    const results = details?.results ?? []
    const goesOn = !isError && (details?.asyncId || results.some(({ detached }) => detached))
    const failed = isError || results.some(({ exitCode }) => exitCode)
    if (goesOn) running.set(run, { ctx, agent })
    const outcome = goesOn ? 'accepted' : failed ? 'failed' : 'finished'
    await voice.tell(ctx, 'dispatched', { agent, run, outcome })
  })

  pi.events.on('subagent:async-complete', voice.failingOpen(async ({ runId: run, success }) => {
    const started = running.get(run)
    if (!started) return
    running.delete(run)
    const outcome = success ? 'finished' : 'failed'
    await voice.tell(started.ctx, 'dispatched', { agent: started.agent, run, outcome })
  }))
  voice.on('session_shutdown', () => running.clear())

  return () => running.size > 0
}
