// Translates between the rows that Claude Code compacts and the Messages API's shape, which Farebox reads.

/**
 * @typedef {import('claude-code').SessionMessage} Row
 * @typedef {import('./client.js').Kept} Kept
 * @typedef {Record<string, any>} Block
 */

const TYPED_IN_MID_TURN = 'The user sent a new message while you were working'

/**
 * Claude Code rearranges what precedes the rows when it compacts, so no thinking block stays valid.
 *
 * @param {readonly Row[]} rows
 */
export function withoutThinking(rows) {
  return rows.filter(({ role, text, toolUses }) => role === 'user' || text || toolUses.length)
}

/** @param {Row} row */
export function messageOf({ role, text, toolUses, toolResults = [] }) {
  const content = [
    ...toolResults.map(({ tool_use_id, text: content, isError: is_error }) => (
      { type: 'tool_result', tool_use_id, content, is_error }
    )),
    ...(text ? [{ type: 'text', text }] : []),
    ...toolUses.map(({ tool_use_id: id, tool: name, input }) => ({ type: 'tool_use', id, name, input })),
  ]
  // A row does not show its pictures, and a prompt may be nothing else.
  return { role, content: content.length ? content : [{ type: 'image' }] }
}

/**
 * @param {string | Block[] | undefined} content
 * @param {string} type
 * @returns {Block[]}
 */
function blocksIn(content = [], type) {
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content
  return blocks.filter(block => block.type === type)
}

/** @param {string | Block[] | undefined} content */
function textIn(content) {
  return blocksIn(content, 'text').map(({ text }) => text).join('\n')
}

/**
 * @param {NonNullable<Kept['message']>} message
 * @returns {Row}
 */
function rowOf({ role, content }) {
  const toolUses = blocksIn(content, 'tool_use').map(({ id, name, input }) => (
    { tool_use_id: id, tool: name, input }
  ))
  const toolResults = blocksIn(content, 'tool_result').map(({ tool_use_id, content, is_error }) => (
    { tool_use_id, text: textIn(content), isError: is_error === true }
  ))
  return { role, text: textIn(content), toolUses, ...(toolResults.length && { toolResults }) }
}

/**
 * What the user types during a turn has no row. It travels with the tool results before it, and only
 * while those are Claude Code's own.
 *
 * @param {readonly { content?: any }[]} sent the conversation as the API gets it
 * @returns {Set<string>} the ids of those calls
 */
export function callsCarryingPrompts(sent) {
  const results = sent
    .filter(({ content }) => JSON.stringify(content ?? '').includes(TYPED_IN_MID_TURN))
    .flatMap(({ content }) => blocksIn(content, 'tool_result'))
  return new Set(results.map(block => block.tool_use_id))
}

/**
 * Builds each reply anew, as one row. One that kept its id would, when the conversation is resumed,
 * bring back the thinking and the results that were set aside with it.
 *
 * @param {Row[]} rows
 */
function withNewReplies(rows) {
  /** @type {Row[]} */
  const built = []
  /** @type {Row | undefined} Its later calls can follow the results of its first. */
  let reply
  /** @type {Row[]} Nothing may stand between a call and its result. */
  const waiting = []
  const answered = new Set(rows.flatMap(row => row.toolResults ?? []).map(result => result.tool_use_id))
  const unanswered = new Set()
  for (const row of rows) {
    if (row.role === 'assistant') {
      // Texts stay apart where they can, as a later compaction finds a stub only at the end of one.
      if (!reply || (row.text && !reply.toolUses.length)) {
        built.push((reply = { role: 'assistant', text: '', toolUses: [] }))
      }
      reply.text = [reply.text, row.text].filter(Boolean).join('\n\n')
      reply.toolUses.push(...row.toolUses)
      for (const call of row.toolUses) if (answered.has(call.tool_use_id)) unanswered.add(call.tool_use_id)
      continue
    }
    for (const result of row.toolResults ?? []) unanswered.delete(result.tool_use_id)
    if (row.toolResults?.length) built.push(row)
    else waiting.push(row)
    if (unanswered.size) continue
    built.push(...waiting.splice(0))
    reply = undefined
  }
  return built
}

/**
 * @param {readonly Row[]} rows
 * @param {Kept[]} kept
 * @param {Set<string>} wholeCalls ids of the calls that stay as they are, with their results
 */
export function compactedRows(rows, kept, wholeCalls) {
  /** @type {Kept['message'][][]} */
  const keptOf = rows.map(() => [])
  for (const { source, message } of kept) keptOf[source]?.push(message)
  const compacted = rows.flatMap((row, index) => {
    const remains = (keptOf[index] ?? []).map(message => (message ? rowOf(message) : row))
    const parts = [...row.toolUses, ...(row.toolResults ?? [])]
    if (!parts.some(part => wholeCalls.has(part.tool_use_id))) return remains
    return [row, ...remains.filter(({ role, toolResults }) => role === 'user' && !toolResults)]
  })
  return withNewReplies(compacted)
}
