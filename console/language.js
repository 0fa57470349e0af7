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

/** Every name of one kind. @param {string} kind */
export function namesOf(kind) {
  return Object.keys(words)
    .filter((key) => key.startsWith(`${kind}.`))
    .map((key) => key.slice(kind.length + 1))
}
