// The only script that runs in the page's own world. It counts short timeouts, such as a search box's
// pause, so that a reading can wait for them. A page that tampers with it changes only how long that is.
{
  const LONGEST_MS = 700
  // A page may put off saving a changed value for longer.
  const LONGEST_SAVE_MS = 2500
  // A timeout that is set by a timeout set by a timeout is most likely a loop.
  const DEEPEST = 2
  const { setTimeout: set, clearTimeout: clear, CustomEvent: Report } = window
  const dispatch = window.dispatchEvent.bind(window)
  /** The length of each. @type {Map<number | undefined, number>} */
  const pending = new Map()
  let depth = 0
  const report = () => {
    const short = [...pending.values()].filter((ms) => ms <= LONGEST_MS).length
    dispatch(new Report('farebox-timers', { detail: { short, long: pending.size - short } }))
  }

  window.setTimeout = (handler, ms = 0, ...rest) => {
    if (typeof handler !== 'function') return set(handler, ms, ...rest)
    const level = depth + 1
    const id = set(() => {
      depth = level
      try {
        handler.apply(window, rest)
      } finally {
        depth = 0
        if (pending.delete(id)) report()
      }
    }, ms)
    const followsChange = window.event?.type === 'change' || window.event?.type === 'input'
    if (ms <= (followsChange ? LONGEST_SAVE_MS : LONGEST_MS) && level <= DEEPEST) {
      pending.set(id, ms)
      report()
    }
    return id
  }
  // Either of these clears either kind of timer.
  window.clearTimeout = window.clearInterval = (/** @type {number | undefined} */ id) => {
    clear(id)
    if (pending.delete(id)) report()
  }
}
