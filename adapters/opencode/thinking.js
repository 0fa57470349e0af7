// Claude refuses a thinking block once the tools or the messages before it have changed. Only a request's
// messages decide what is left out, so each later request and a resumed conversation leave out the same.

import { resultText } from './messages.js'
import { isClaude } from './shared/terms.js'
import { toolsLoadedBy } from './trimming.js'

/** @param {any[]} parts */
const withoutReasoning = parts => parts.filter(({ type }) => type !== 'reasoning')

/** @param {{ parts: any[] }} message of version 1 */
export const toolsLoadedIn = ({ parts }) =>
  parts.flatMap(part => toolsLoadedBy(part.tool, part.state?.output))

/**
 * Version 1 also keeps the newest turns through a compaction, with their thinking.
 *
 * @param {{ info: any, parts: any[] }[]} messages changed in place
 */
export function dropStaleThinking1(messages) {
  const loadedAt = messages.findLastIndex(message => toolsLoadedIn(message).length)
  const summary = messages.findLast(({ info }) => info.summary === true && info.finish && !info.error)
  messages.forEach(({ info, parts }, at) => {
    const isStale = at <= loadedAt || info.time.created <= summary?.info.time.created
    if (isStale && isClaude(info.modelID)) messages[at] = { info, parts: withoutReasoning(parts) }
  })
}

/**
 * @param {{ model: { id: string }, messages: { content: any[] }[] }} request of version 2, changed in place
 */
export function dropStaleThinking2(request) {
  if (!isClaude(request.model.id)) return
  const loadedAt = request.messages.findLastIndex(({ content }) =>
    content.some(part => part.type === 'tool-result' && toolsLoadedBy(part.name, resultText(part)).length))
  request.messages = request.messages.flatMap((message, at) => {
    if (at > loadedAt) return [message]
    const content = withoutReasoning(message.content)
    return content.length ? [{ ...message, content }] : []
  })
}
