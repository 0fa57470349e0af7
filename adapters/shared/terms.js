// What Pi's and OpenCode's adapters say, and read, alike.

export const NO_ANSWER = 'Farebox did not answer. Run `farebox doctor` in a terminal.'
export const ROUTE_DESCRIPTION = 'Farebox: where your prompts go, and why'

/** The tool that brings back those that were left out of a request. */
export const FINDER = {
  name: 'load_tools',
  description: 'Loads tools that are not yet in your list, by name. Call them in your next response.',
  properties: { names: { type: 'array', items: { type: 'string' } } },
}

const REPLY_CHARACTERS = 8000

/** @param {string | undefined} reply */
export const replyEnd = reply => reply?.slice(-REPLY_CHARACTERS)

/** @param {string} model PROVIDER/MODEL, whose second part may have slashes too */
export function partsOf(model) {
  const slash = model.indexOf('/')
  return { providerID: model.slice(0, slash), id: model.slice(slash + 1) }
}

/** @param {string | { type: string, text?: string }[] | undefined} content */
export function textOf(content) {
  if (typeof content === 'string') return content
  return (content ?? []).flatMap(block => (block.type === 'text' ? [block.text] : [])).join('\n')
}

/** @param {string} text */
export const textBlock = text => ({ type: 'text', text })
