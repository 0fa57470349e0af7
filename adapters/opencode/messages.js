// OpenCode's messages and token counts, in the Messages API's shape.

import { textBlock, textOf } from './shared/terms.js'

/** @typedef {{ input: number, output: number, reasoning: number, cache: Record<string, number> }} Tokens */

/** @param {Tokens} tokens whose output leaves the reasoning out */
export function usageOf({ input, output, reasoning, cache }) {
  return {
    input_tokens: input,
    output_tokens: output + reasoning,
    cache_read_input_tokens: cache.read,
    cache_creation_input_tokens: cache.write,
  }
}

/** @param {any} part */
const textBlocks = part => (part.type === 'text' && part.text && !part.ignored ? [textBlock(part.text)] : [])

/**
 * @param {string} role
 * @param {object[]} content
 */
const unlessEmpty = (role, content) => (content.length ? [{ role, content }] : [])

/** @param {any} state of a tool part in version 1 */
function outputOf(state) {
  if (state.status !== 'completed') return state.error ?? '[interrupted]'
  return state.time.compacted ? '[cleared]' : state.output
}

/**
 * Version 1 keeps a call and its result in one part.
 *
 * @param {{ info: { role: string }, parts: any[] }} message
 */
export function fromVersion1({ info, parts }) {
  const said = parts.flatMap(part => {
    if (part.type === 'file') return [textBlock(`[attached: ${part.filename ?? part.mime}]`)]
    if (part.type !== 'tool') return textBlocks(part)
    return [Object({ type: 'tool_use', id: part.callID, name: part.tool, input: part.state.input })]
  })
  const results = parts.filter(part => part.type === 'tool').map(({ callID, state }) => ({
    type: 'tool_result',
    tool_use_id: callID,
    content: outputOf(state),
    is_error: state.status !== 'completed' || Boolean(state.metadata?.exit),
  }))
  return [...unlessEmpty(info.role, said), ...unlessEmpty('user', results)]
}

/** @param {any} part */
function blocksOfVersion2(part) {
  const { type, id, name, input, result } = part
  if (type === 'tool-call') return [{ type: 'tool_use', id, name, input }]
  if (type === 'media') return [textBlock('[an attachment]')]
  if (type !== 'tool-result') return textBlocks(part)
  const value = result.type === 'content' ? textOf(result.value) : result.value
  const content = typeof value === 'string' ? value : JSON.stringify(value)
  return [{ type: 'tool_result', tool_use_id: id, content, is_error: result.type === 'error' }]
}

/**
 * Version 2 gives each result a message. Its system messages are updates that a compaction supersedes.
 *
 * @param {{ role: string, content: any[] }[]} messages
 */
export function fromVersion2(messages) {
  /** @type {{ role: string, content: object[] }[]} */
  const converted = []
  let previous
  for (const { role, content } of messages.filter(each => each.role !== 'system')) {
    const blocks = content.flatMap(part => /** @type {object[]} */ (blocksOfVersion2(part)))
    if (role === 'tool' && previous === 'tool') converted.at(-1)?.content.push(...blocks)
    else converted.push(...unlessEmpty(role === 'tool' ? 'user' : role, blocks))
    previous = role
  }
  return converted
}
