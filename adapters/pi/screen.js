// The status line and /route.

import process from 'node:process'
import { clearTimeout, setTimeout } from 'node:timers'
import { enabledModels } from './messages.js'
import { NO_ANSWER, ROUTE_DESCRIPTION } from './shared/terms.js'

/** @import { Span } from './shared/client.js' */
/** @import { Context, Pi } from './types.js' */
/** @import { Voice } from './voice.js' */

const VERBS = ['status', 'why', 'on', 'off', 'preset', 'set', 'resume', 'cost', 'rules', 'handoff', 'help']
const USUAL_COLUMNS = 120
const MARGIN = 2
/** @type {Record<string, string>} The theme's colour for each tone. */
const COLOURS = {
  strong: 'text',
  good: 'success',
  warning: 'warning',
  bad: 'error',
  accent: 'accent',
  blue: 'border',
  teal: 'accent',
  violet: 'customMessageLabel',
}

const columns = () => process.stdout.columns || USUAL_COLUMNS

/**
 * @param {Context} ctx
 * @param {Span[]} line
 */
function painted({ mode, ui }, line) {
  const paint = (/** @type {Span} */ { text, tone = '' }) => ui.theme.fg(COLOURS[tone] ?? 'dim', text)
  return line.map(span => (mode === 'tui' ? paint(span) : span.text)).join('')
}

export class Screen {
  /** @type {NodeJS.Timeout | undefined} */
  #timer
  #closed = false
  #voice
  #facts

  /**
   * @param {Pi} pi
   * @param {Voice} voice
   * @param {(ctx: Context) => object} facts
   * @param {(ctx: Context) => void} afterCommand
   */
  constructor(pi, voice, facts, afterCommand) {
    this.#voice = voice
    this.#facts = facts
    pi.registerCommand('route', {
      description: ROUTE_DESCRIPTION,
      getArgumentCompletions: (/** @type {string} */ typed) =>
        VERBS.filter(verb => verb.startsWith(typed) && verb !== typed)
          .map(value => ({ value, label: value })),
      handler: voice.failingOpen(async (/** @type {string} */ text, /** @type {Context} */ ctx) => {
        await this.#run(ctx, text)
        afterCommand(ctx)
      }),
    })
    voice.on('session_shutdown', () => {
      this.#closed = true
      clearTimeout(this.#timer)
    })
  }

  /**
   * From a timer, so that no request waits for it and a burst of events is drawn once.
   *
   * @param {Context} ctx
   */
  redraw(ctx, delayMs = 0) {
    if (this.#closed || !ctx.hasUI) return
    clearTimeout(this.#timer)
    this.#timer = setTimeout(this.#voice.failingOpen(() => this.#draw(ctx)), delayMs).unref()
  }

  /** @param {Context} ctx */
  async #draw(ctx) {
    const timer = this.#timer
    const fields = { text: 'statusline', columns: columns(), facts: this.#facts(ctx) }
    const { lines, redraw_ms } = await this.#voice.tell(ctx, 'command', fields)
    if (this.#closed) return
    ctx.ui.setStatus('farebox', lines?.map(line => painted(ctx, line)).join(' ') || undefined)
    if (redraw_ms && timer === this.#timer) this.redraw(ctx, redraw_ms)
  }

  /**
   * @param {Context} ctx
   * @param {string} command
   */
  async #run(ctx, command) {
    const { text = NO_ANSWER, failed } = await this.#voice.tell(ctx, 'command', {
      ...{ text: command, by_user: true, text_columns: columns() - MARGIN },
      ...{ facts: this.#facts(ctx), models: enabledModels(ctx) },
    })
    if (ctx.hasUI) ctx.ui.notify(text, failed === false ? 'info' : 'error')
    else process.stderr.write(`${text}\n`)
    this.redraw(ctx)
  }
}
