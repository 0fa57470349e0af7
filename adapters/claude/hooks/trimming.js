// What the hooks that shorten a request must remember. Farebox has chosen; this only keeps its answers.

export class Trimming {
  /** @type {string[]} */
  #deferred = []
  /** @type {Map<string | undefined, string>} The latest prompt or brief of each loop, by agent id. */
  requests = new Map()

  /**
   * @param {string[] | undefined} names undefined leaves them as they are
   * @returns {boolean} whether they have changed
   */
  defer(names) {
    if (!names || names.join() === this.#deferred.join()) return false
    this.#deferred = names
    return true
  }

  /**
   * @param {string} tool
   * @param {import('claude-code').ToolDescribeResult} description
   */
  place(tool, description) {
    return this.#deferred.includes(tool) ? { ...description, isDeferred: true } : description
  }
}
