// Whether the page is still changing.
/* exported signs, watchRoot, notePassword, wasPassword, passwordNames */

const BUSY = '[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow]), .spinner'
const BUSY_WORDS =
  /^((please wait|(load|search|sav|send|fetch|process|prepar)ing)\b.{0,40}(…|\.\.\.)|loading|please wait)$/i

/** Fields whose "show password" has been pressed. @type {WeakSet<Node>} */
const formerPasswords = new WeakSet()
/** Some pages show a password by putting a new field in its place. @type {Set<string>} */
const passwordNames = new Set()
/** @type {Set<string>} */
const passwordIds = new Set()
/** @type {Set<Document | ShadowRoot>} */
const watchedRoots = new Set()
let changedAt = performance.now()
let timers = { short: 0, long: 0 }
let longTimerAt = 0

/** @param {Element} field */
function notePassword(field) {
  formerPasswords.add(field)
  if (field.id) passwordIds.add(field.id)
  if (attribute(field, 'name')) passwordNames.add(attribute(field, 'name'))
}

/** @param {Element} field */
function wasPassword(field) {
  const name = attribute(field, 'name')
  return formerPasswords.has(field) || passwordIds.has(field.id) || passwordNames.has(name)
}

const changeObserver = new MutationObserver((changes) => {
  for (const { attributeName, oldValue, target } of changes) {
    if (attributeName === 'type' && oldValue?.toLowerCase() === 'password' && isElement(target))
      notePassword(target)
  }
  changedAt = performance.now()
})

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  if (watchedRoots.has(root)) return
  watchedRoots.add(root)
  const everything = { subtree: true, childList: true, characterData: true, attributeOldValue: true }
  changeObserver.observe(root, everything)
}

/** @param {Document | ShadowRoot} root */
function showsBusy(root) {
  if ([...root.querySelectorAll(BUSY)].some(isShown)) return true
  const MOST_TEXTS = 2000
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  for (let i = 0, node; i < MOST_TEXTS && (node = texts.nextNode()); i++) {
    const parent = node.parentElement
    if (!parent || !BUSY_WORDS.test(node.nodeValue?.trim() ?? '')) continue
    const isSectionTitle = parent.matches('h2, h3, h4') && parent.querySelector('a[href^="#"]')
    if (isShown(parent) && !isSectionTitle && !parent.closest('a, code, pre, option')) return true
  }
  return false
}

/** A panel that is sliding in is not yet where it can be clicked. */
function isMoving() {
  const LONGEST_MS = 700
  return document.getAnimations().some((animation) => {
    const end = Number(animation.effect?.getComputedTiming().endTime)
    return animation.playState === 'running' && end <= LONGEST_MS && !isRecolouring(animation)
  })
}

/** @param {Animation} animation */
function isRecolouring(animation) {
  return animation instanceof CSSTransition && /color|shadow/.test(animation.transitionProperty)
}

/** If the page changed as it set the timeout, that is more likely there to hide a message. */
function putsOffSaving() {
  return timers.long > 0 && changedAt < longTimerAt
}

function signs() {
  return {
    quiet: performance.now() - changedAt,
    parsing: document.readyState === 'loading',
    busy: putsOffSaving() || [...watchedRoots].some(showsBusy),
    timers: timers.short > 0 || isMoving(),
  }
}

watchRoot(document)
addEventListener('farebox-timers', (event) => {
  const told = event instanceof CustomEvent ? event.detail : null
  if (told?.long > timers.long) longTimerAt = performance.now()
  timers = { short: Number(told?.short), long: Number(told?.long) }
})
