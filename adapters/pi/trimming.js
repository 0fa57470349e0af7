// Keeps the tools and skills' descriptions that Farebox names out of requests.

import { FINDER } from './shared/terms.js'

/** @import { Context, Pi, Skill } from './types.js' */
/** @import { Voice } from './voice.js' */

const FINDER_TOOL = {
  name: FINDER.name,
  label: 'Load tools',
  description: FINDER.description,
  parameters: { type: 'object', properties: FINDER.properties, required: ['names'] },
}

export class Toolbox {
  /** @type {string[]} */
  #deferred = []
  #pi

  /** @param {Pi} pi */
  constructor(pi) {
    this.#pi = pi
  }

  /** Those that the model could call, were none deferred. */
  list() {
    const names = new Set([...this.#pi.getActiveTools(), ...this.#deferred])
    const tools = this.#pi.getAllTools().filter(({ name }) => names.has(name) && name !== FINDER.name)
    return [...tools, FINDER].map(({ name, description }) => ({ name, description }))
  }

  /**
   * @param {Context} ctx
   * @param {string[] | undefined} names
   */
  defer(ctx, names) {
    if (!names || String(names) === String(this.#deferred)) return
    const all = [...this.#pi.getActiveTools(), ...this.#deferred]
    this.#deferred = names
    if (names.length) this.#pi.registerTool({ ...FINDER_TOOL, execute: this.#load })
    // Pi restores a resumed conversation's tools itself, with those that were loaded since.
    if (ctx.sessionManager.getBranch().some(({ message }) => message?.role === 'assistant')) return
    const kept = all.filter(name => !names.includes(name) && name !== FINDER.name)
    this.#pi.setActiveTools(names.length ? [...kept, FINDER.name] : kept)
  }

  /**
   * @param {string} _call
   * @param {{ names: string[] }} input
   */
  #load = async (_call, { names }) => {
    const found = this.#deferred.filter(name => names.includes(name))
    if (!found.length) throw new Error(`No such tool. These can be loaded: ${this.#deferred.join(', ')}.`)
    this.#pi.setActiveTools([...new Set([...this.#pi.getActiveTools(), ...found])])
    return { content: [{ type: 'text', text: `Loaded: ${found.join(', ')}.` }], details: {} }
  }
}

/**
 * @param {Voice} voice
 * @param {Context} ctx
 * @param {Skill[]} skills
 * @param {string} text the prompt
 * @returns {Promise<Skill[] | undefined>} those to list instead
 */
export async function trimSkills(voice, ctx, skills, text) {
  const offered = skills.filter(skill => !skill.disableModelInvocation)
  if (!offered.length) return undefined
  const all = JSON.stringify(offered, ['name', 'description'])
  const { listing } = await voice.tell(ctx, 'skills', { listing: all, text })
  if (!listing) return undefined
  /** @type {Skill[]} In the same order. */
  const trimmed = JSON.parse(listing)
  return offered.map((skill, at) => ({ ...skill, ...trimmed[at] }))
}
