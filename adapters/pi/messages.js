// Pi's models, messages and usage in the protocol's terms.

import { partsOf, textBlock, textOf } from './shared/terms.js'

/** @import { Block, Context, Message, Model, Response, Usage } from './types.js' */

const SENT_AS_THEY_ARE = ['system', 'user', 'assistant', 'toolResult']

/** @param {Model | undefined} model */
export const idOf = model => model && `${model.provider}/${model.id}`

/**
 * @param {Context} ctx
 * @param {string} id
 */
export function modelNamed(ctx, id) {
  const { providerID, id: name } = partsOf(id)
  return ctx.modelRegistry.find(providerID, name)
}

/** @param {Context} ctx */
export function enabledModels(ctx) {
  const listed = ctx.scopedModels.length > 0
  const models = listed ? ctx.scopedModels.map(({ model }) => model) : ctx.modelRegistry.getAvailable()
  return models.filter(({ api }) => api !== 'pi-virtual').map(model => {
    const { input, output, cacheRead: read, cacheWrite: write } = model.cost
    return { id: idOf(model), input, output, read, write, window: model.contextWindow, listed }
  })
}

/** @param {Usage} usage */
export const promptTokens = usage => usage.input + usage.cacheRead + usage.cacheWrite

/** @param {Response} response */
export function spentOn({ provider, model, usage }) {
  const hour = usage.cacheWrite1h ?? 0
  return {
    model: `${provider}/${model}`,
    usd: usage.cost.total,
    usage: {
      input_tokens: usage.input,
      output_tokens: usage.output,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      cache_creation: { ephemeral_5m_input_tokens: usage.cacheWrite - hour, ephemeral_1h_input_tokens: hour },
    },
  }
}

/**
 * The HTTP status, which providers put near the start of their message.
 *
 * @param {Response} response
 */
export const causeOf = response => /^\D{0,40}\b([45]\d\d)\b/.exec(response.errorMessage)?.[1] ?? 'rejected'

/**
 * Pi keeps summaries, shell commands and extensions' notes under roles of their own, and sends them as the
 * user's.
 *
 * @param {Message} message
 * @returns {Message[]}
 */
export function asSent(message) {
  if (SENT_AS_THEY_ARE.includes(message.role)) return [message]
  if (message.excludeFromContext) return []
  const content = message.content ?? message.summary ?? `Ran \`${message.command}\`\n${message.output}`
  return [{ role: 'user', content, timestamp: message.timestamp }]
}

/**
 * @param {Block} block
 * @returns {object[]}
 */
function apiBlocks({ type, text, id, name, arguments: input }) {
  if (type === 'toolCall') return [{ type: 'tool_use', id, name, input }]
  return type === 'thinking' ? [] : [{ type: 'text', text: type === 'text' ? text : `[${type}]` }]
}

/**
 * In the Messages API's shape, where the results of one response share a message.
 *
 * @param {Message[]} messages
 */
export function apiMessages(messages) {
  /** @type {{ role: string, content: object[] }[]} */
  const all = []
  /** @type {object[] | undefined} */
  let results
  for (const { role, content = '', toolCallId, isError, stopReason } of messages.flatMap(asSent)) {
    // Pi does not send a response that broke off.
    if (role === 'system' || stopReason === 'error' || stopReason === 'aborted') continue
    if (role === 'toolResult') {
      if (!results) all.push({ role: 'user', content: (results = []) })
      const result = { tool_use_id: toolCallId, content: textOf(content), is_error: isError }
      results.push({ type: 'tool_result', ...result })
      continue
    }
    results = undefined
    const blocks = typeof content === 'string' ? [textBlock(content)] : content
    all.push({ role, content: blocks.flatMap(apiBlocks) })
  }
  return all
}
