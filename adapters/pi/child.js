// The adapter inside a subagent, whose model is already chosen: rule checks, compaction and usage.

import process from 'node:process'
import { checkCalls } from './calls.js'
import { Compactor } from './compaction.js'
import { causeOf, promptTokens, spentOn } from './messages.js'
import { BINDING, routeSubagents } from './subagents.js'
import { Voice } from './voice.js'

/** @import { Context, Pi } from './types.js' */

const CLAIM = 'farebox:child'
/** A child's file lies in a folder that is named after the conversation's. */
const CONVERSATION_FOLDER = /\/\d{4}-\d\d-\d\dT[\d-]{12}Z_([^/]+)\//

/**
 * A background child loads this twice: as an installed extension, and as a required one.
 *
 * @param {Pi} pi
 */
function isFirstCopy(pi) {
  const claim = { taken: false }
  pi.events.emit(CLAIM, claim)
  pi.events.on(CLAIM, later => { later.taken = true })
  return !claim.taken
}

/** @param {Pi} pi */
export default function attendChild(pi) {
  if (!isFirstCopy(pi)) return
  const binding = JSON.parse(process.env.PI_SUBAGENT_EXTENSION_BINDINGS ?? '{}')[BINDING] ?? {}

  /** @param {Context} ctx */
  function identity({ sessionManager: sessions }) {
    const conversation = CONVERSATION_FOLDER.exec(sessions.getSessionFile() ?? '')?.[1]
    const own = sessions.getSessionId()
    return { session: binding.session ?? conversation ?? own, agent: binding.agent ?? own }
  }

  const voice = new Voice(pi, identity)
  checkCalls(voice)
  routeSubagents(pi, voice, identity)
  new Compactor(voice)
  voice.on('message_end', async ({ message }, ctx) => {
    if (message.role !== 'assistant') return
    const fields = { ...spentOn(message), effort: message.thinkingLevel, routed: binding.routed }
    if (promptTokens(message.usage)) await voice.tell(ctx, 'usage', fields)
    else if (message.stopReason === 'error') await voice.tell(ctx, 'refused', { cause: causeOf(message) })
  })
  voice.on('session_shutdown', () => voice.close())
}
