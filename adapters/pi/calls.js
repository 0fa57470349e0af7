// Tool calls, in a conversation or a subagent: the checks before them, and their results.

import { textOf } from './shared/terms.js'

/** @import { Context, ToolCall } from './types.js' */
/** @import { Voice } from './voice.js' */

/** @param {ToolCall} call */
const callOf = ({ toolName: tool, input }) => ({ tool, input })

/**
 * @param {Voice} voice
 * @returns {() => boolean} whether every call since it was last asked has failed
 */
export function checkCalls(voice) {
  /** @type {Map<string, string>} By call. */
  const remarks = new Map()
  /** @type {boolean | undefined} */
  let allFailed

  voice.on('tool_call', async (/** @type {ToolCall} */ e, /** @type {Context} */ ctx) => {
    const { deny, confirm, context } = await voice.tell(ctx, 'tool', callOf(e))
    if (deny) return { block: true, reason: deny }
    if (confirm && !(await ctx.ui.confirm(`Allow this ${e.toolName}?`, confirm)))
      return { block: true, reason: 'The user did not allow this call.' }
    if (context) remarks.set(e.toolCallId, context)
    return undefined
  })

  // A call that was blocked has no such event, and says nothing of the model.
  voice.on('tool_result', async (e, ctx) => {
    allFailed = e.isError && allFailed !== false
    await voice.tell(ctx, 'tool_done', { ...callOf(e), output: textOf(e.content), failed: e.isError })
    const text = remarks.get(e.toolCallId)
    if (!remarks.delete(e.toolCallId)) return undefined
    return { content: [...e.content, { type: 'text', text }], structuredContent: e.structuredContent }
  })

  return () => {
    const failed = allFailed === true
    allFailed = undefined
    return failed
  }
}
