import en from './words/en.js'
import zh from './words/zh.js'

let words = en
export let locale = 'en'

/** @param {string} choice `auto` follows the browser. */
export function speak(choice) {
  const browser = navigator.language
  const isChinese = choice === 'zh' || (choice !== 'en' && browser.startsWith('zh'))
  words = isChinese ? zh : en
  locale = isChinese ? 'zh-CN' : /^en(-[A-Z]{2})?$/.test(browser) ? browser : 'en'
  document.documentElement.lang = isChinese ? 'zh-Hans' : 'en'
}

/** @param {string} key */
export const knows = (key) => Object.hasOwn(words, key)

/** @param {string} key @param {Record<string, string | number>} [values] What fills each {name}. */
export function t(key, values = {}) {
  return (words[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => `${values[name] ?? ''}`)
}

/** A name from the data, such as a reason, or the name itself if it is not one of ours.
 * @param {string} kind @param {string | null | undefined} name */
export function term(kind, name) {
  return knows(`${kind}.${name}`) ? t(`${kind}.${name}`) : (name ?? '')
}

/** @param {string} wording */
function patternOf(wording) {
  const literal = wording.replace(/[$()*+.?[\\\]^|]/g, '\\$&')
  return new RegExp(`^${literal.replace(/\{(\w+)\}/g, '(?<$1>.+)')}$`)
}

/** The server speaks English, with a colon between causes. Those listed as `server.*` are translated.
 * @param {string} sentence */
export function translated(sentence) {
  const translate = (/** @type {string} */ cause) => {
    for (const name of namesOf('server')) {
      const found = patternOf(en[`server.${name}`] ?? '').exec(cause)
      if (found) return t(`server.${name}`, found.groups)
    }
    return cause
  }
  return sentence.split(': ').map(translate).join(t('colon'))
}

/** Every name of one kind. @param {string} kind */
export function namesOf(kind) {
  return Object.keys(words)
    .filter((key) => key.startsWith(`${kind}.`))
    .map((key) => key.slice(kind.length + 1))
}
