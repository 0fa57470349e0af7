// Claude refuses a thinking block once the tools, the system prompt or the messages before it have changed.

import { isClaude } from './shared/terms.js'

/** @import { Message, Model } from './types.js' */

/**
 * What would lead a request that ended at each message. Pi records every change of prompt or tools as a
 * system message, and folds into the front those that the model cannot take where they are.
 *
 * @param {Message[]} messages
 * @param {Model} model
 */
function frontsAt(messages, { compat }) {
  const foldsPrompt = !compat?.supportsMidConvoSystemMessages
  const foldsTools = foldsPrompt || !compat.supportsMidConvoToolChanges
  const [sections, tools] = [{}, new Set()]
  let front = ''
  return messages.map(message => {
    if (message.role !== 'system') return front
    if (foldsPrompt) Object.assign(sections, message.sections)
    for (const { name } of message.toolsRemoved ?? []) tools.delete(name)
    for (const { name } of message.toolsAdded ?? []) tools.add(name)
    return (front = JSON.stringify([sections, foldsTools && [...tools]]))
  })
}

/**
 * Leaves out the thinking that was done under another front, or before a compaction that kept it. The
 * transcript alone decides, so each later request and a resumed conversation leave out the same.
 *
 * @param {Message[]} messages with the system's
 * @param {Model | undefined} model
 */
export function withoutStaleThinking(messages, model) {
  if (!model || !isClaude(model.id)) return messages
  const fronts = frontsAt(messages, model)
  const compactedAt = messages.findLast(({ role }) => role === 'compactionSummary')?.timestamp ?? 0
  return messages.map((message, at) => {
    const { role, content, timestamp } = message
    const isStale = role === 'assistant' && (timestamp < compactedAt || fronts[at] !== fronts.at(-1))
    if (!isStale || !Array.isArray(content)) return message
    return { ...message, content: content.filter(({ type }) => type !== 'thinking') }
  })
}
