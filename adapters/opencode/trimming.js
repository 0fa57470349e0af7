// Leaves out of a request what Farebox has chosen to, and lets the agent get tools back.

import { FINDER } from './shared/terms.js'

/**
 * @param {string | undefined} tool
 * @param {string | undefined} output
 * @returns {string[]} those that the call added to the list
 */
export function toolsLoadedBy(tool, output) {
  return (tool === FINDER.name && /^Loaded: (.*)\./.exec(output ?? '')?.[1]?.split(', ')) || []
}

export class Trimming {
  /** @type {string[]} */
  deferred = []
  /** @type {Set<string>} */
  loaded = new Set()
  /** @type {Set<string>} */
  #undescribedSkills = new Set()

  /** The finder is always registered, so it is hidden wherever it has nothing to find. */
  get hiddenTools() {
    return this.deferred.length ? this.deferred.filter(name => !this.loaded.has(name)) : [FINDER.name]
  }

  /** @param {unknown} names as the model gave them */
  load(names) {
    const found = this.deferred.filter(name => [names].flat().includes(name))
    const added = found.filter(name => !this.loaded.has(name))
    for (const name of added) this.loaded.add(name)
    if (added.length) return `Loaded: ${added.join(', ')}.`
    if (found.length) return `Already in your list: ${found.join(', ')}.`
    return `No such tool is waiting. These are: ${this.hiddenTools.join(', ')}.`
  }

  /** @param {string | undefined} listing Farebox's answer to `skills` */
  takeListing(listing) {
    /** @type {import('./adapter.js').Entry[]} */
    const skills = JSON.parse(listing ?? '[]')
    this.#undescribedSkills = new Set(skills.filter(each => !each.description).map(each => each.name))
  }

  /** @param {string} text a part of the system prompt */
  withFewerSkills(text) {
    if (!this.#undescribedSkills.size) return text
    return text.replace(/<skill>[^]*?<\/skill>/g, skill => {
      const name = /<(?:id|name)>([^<]*)/.exec(skill)?.[1] ?? ''
      if (!this.#undescribedSkills.has(name)) return skill
      return skill.replace(/\s*<description>[^]*<\/description>/, '')
    })
  }
}
