// Turns the lines that Farebox lays out into Claude Code's elements.
/* global h */

/**
 * @typedef {import('./client.js').Span} Span
 *
 * @typedef {object} Actions
 * @property {(command: string) => unknown} run
 * @property {(text: string) => unknown} fill
 *
 * @typedef {ReturnType<import('claude-code').EngineInterface['ui']['resolve']>} Elements
 */

/** @type {Record<string, import('claude-code').TextProps>} In the theme's colours, light or dark. */
const TONES = {
  strong: { bold: true },
  dim: { dimColor: true },
  good: { color: 'success' },
  warning: { color: 'warning' },
  bad: { color: 'error' },
  accent: { color: 'claude' },
  blue: { color: 'suggestion' },
  teal: { color: 'planMode' },
  violet: { color: 'autoAccept' },
}

/**
 * @param {Elements} elements
 * @param {Span} span
 * @param {string} key
 * @param {Actions} actions
 */
function control(elements, { text, tone, run, fill, choose, choices, hotkey }, key, actions) {
  if (choices) {
    const { Text } = elements
    if (!('Select' in elements)) return h(Text, {}, text)
    const options = [...new Set([...choices, text])].map(value => ({ value }))
    const onSelect = (/** @type {string} */ value) => value !== text && actions.run(`${choose} ${value}`)
    return h(elements.Select, { key, options, value: text, onSelect })
  }
  return h(elements.Button, {
    key,
    label: text,
    onPress: () => (run ? actions.run(run) : actions.fill(fill ?? '')),
    ...(hotkey && { hotkey }),
    ...(tone === 'accent' && { variant: 'primary' }),
    ...(tone === 'dim' && { dimColor: true }),
  })
}

/**
 * @param {Elements} elements
 * @param {Span[][]} lines
 * @param {Actions} actions
 */
export function draw(elements, lines, actions) {
  const { Box, Text } = elements
  const keys = new Set()
  /** @param {Span} span */
  const piece = span => {
    if (!span.width) return h(Box, { flexShrink: 0 }, h(Text, TONES[span.tone ?? ''] ?? {}, span.text))
    // The focus finds a control again by its key, which must outlast a change of "on" to "off".
    let key = (span.run ?? span.choose ?? span.text).replace(/ (on|off)$|\p{Cc}/gu, '')
    while (keys.has(key)) key += '+'
    keys.add(key)
    return h(Box, { flexShrink: 0, minWidth: span.width }, control(elements, span, key, actions))
  }
  const rows = lines.map(spans => h(Box, { flexDirection: 'row', minHeight: 1 }, ...spans.map(piece)))
  return /** @type {import('claude-code').RenderElement} */ (h(Box, { flexDirection: 'column' }, ...rows))
}

/**
 * @param {Span[][]} lines
 * @returns {Span[][]} that look the same
 */
export function withoutControls(lines) {
  return lines.map(spans =>
    spans.map(({ text, tone, width }) => ({ text: width ? `[ ${text} ]` : text, tone })),
  )
}
