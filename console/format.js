import { locale, t } from './language.js'

/** @type {Map<string, any>} */
const formats = new Map()

/** Making a format costs far more than using one.
 * @template F, O @param {new (locale: string, options: O) => F} Format @param {O} options @returns {F} */
function cached(Format, options) {
  const key = locale + JSON.stringify(options)
  if (!formats.has(key)) formats.set(key, new Format(locale, options))
  return formats.get(key)
}

/** @param {number} value @param {Intl.NumberFormatOptions} [options] */
export const number = (value, options = {}) => cached(Intl.NumberFormat, options).format(value)

/** @param {number} value */
export const compact = (value) => number(value, { notation: 'compact', maximumSignificantDigits: 3 })

/** @param {number | null | undefined} value */
export function usd(value) {
  if (typeof value !== 'number') return t('unpriced')
  const size = Math.abs(value)
  const cents = { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  const digits = size && size < 0.01 ? { maximumSignificantDigits: 2 } : cents
  return `${value < 0 ? '−' : ''}$${number(size, digits)}`
}

/** @param {number | null | undefined} share */
export const percent = (share) => (typeof share === 'number' ? number(share, { style: 'percent' }) : '–')

/** @param {number} at @param {Intl.DateTimeFormatOptions} options */
function date(at, options) {
  const isThisYear = new Date(at).getFullYear() === new Date().getFullYear()
  const year = options.month && !isThisYear && !('year' in options) ? { year: 'numeric' } : {}
  return cached(Intl.DateTimeFormat, /** @type {typeof options} */ ({ ...options, ...year })).format(at)
}

/** @type {Intl.DateTimeFormatOptions} */
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' }

/** @param {number} at */
export const moment = (at) => date(at, { month: 'short', day: 'numeric', ...CLOCK })
/** @param {number} at */
export const clock = (at) => date(at, CLOCK)
/** @param {number} at */
export const day = (at) => date(at, { month: 'short', day: 'numeric' })
/** @param {number} at */
export const shortDay = (at) => date(at, { month: 'short', day: 'numeric', year: undefined })

/** YYYY-MM-DD in the browser's time zone. @param {Date} at */
export const isoDay = (at) => new Date(+at - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
