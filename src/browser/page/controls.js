// What one control is, and what it is called.
/* exported Kind, kindOf, labelsOf, nameOf, hintsOf, valueIn, optionLabel, optionsOf, formOf, addressOf,
   flagsOf, opensForm, COVERED, OPENS_FORM */

// As in ../tab.h and ../survey.c.
const Kind = { LINK: 0, BUTTON: 1, FIELD: 2, PASSWORD: 3, SELECT: 4, CHECKBOX: 5, RADIO: 6, FRAME: 7 }
const [SUBMITS, POSTS, CHOSEN, DISABLED, REQUIRED, INVALID, COVERED, OPENS_FORM] = [
  1, 2, 4, 8, 16, 32, 64, 128,
]

const INPUT_KINDS = new Map([
  ...['submit', 'button', 'reset', 'image', 'file'].map((type) => /** @type {const} */ ([type, Kind.BUTTON])),
  ['checkbox', Kind.CHECKBOX],
  ['radio', Kind.RADIO],
])
const ROLE_KINDS = new Map([
  ...['button', 'tab', 'menuitem', 'option', 'treeitem', 'combobox'].map(
    (role) => /** @type {const} */ ([role, Kind.BUTTON]),
  ),
  ['link', Kind.LINK],
  ['checkbox', Kind.CHECKBOX],
  ['switch', Kind.CHECKBOX],
  ['menuitemcheckbox', Kind.CHECKBOX],
  ['radio', Kind.RADIO],
  ['menuitemradio', Kind.RADIO],
])
const IS_CHOSEN =
  ':checked, [aria-checked=true], [aria-selected=true], [aria-expanded=true], [aria-pressed=true], ' +
  '[aria-current]:not([aria-current=false]), details[open] > summary'
const HINTING = ['placeholder', 'title', 'name', 'id', 'type', 'role', 'rel', 'autocomplete']

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement}
 */
function isField(element) {
  const tag = element.localName
  return (tag === 'input' || tag === 'textarea' || tag === 'select') && element instanceof HTMLElement
}

/** @param {Element} element @returns {element is HTMLButtonElement} */
function isButton(element) {
  return element.localName === 'button' && element instanceof HTMLElement
}

/** @param {HTMLInputElement} input */
function isPassword(input) {
  if (input.type === 'password' || /-password/.test(input.autocomplete)) notePassword(input)
  return wasPassword(input)
}

/** @param {Element} element @returns {number | undefined} */
function kindOf(element) {
  const tag = element.localName
  if (tag === 'input' && element instanceof HTMLInputElement)
    return INPUT_KINDS.get(element.type) ?? (isPassword(element) ? Kind.PASSWORD : Kind.FIELD)
  if (tag === 'textarea') return Kind.FIELD
  if (tag === 'select') return Kind.SELECT
  if (tag === 'iframe' || tag === 'frame') return Kind.FRAME
  if (element.hasAttribute('contenteditable') && element.matches(':read-write')) return Kind.FIELD
  const byRole = ROLE_KINDS.get(attribute(element, 'role'))
  if (byRole !== undefined) return byRole
  // An anchor that leads nowhere is there to run a script, which may do anything.
  if (tag === 'a' && element.hasAttribute('href'))
    return /^(#$|javascript:)/i.test(attribute(element, 'href')) ? Kind.BUTTON : Kind.LINK
  return tag === 'button' || tag === 'summary' ? Kind.BUTTON : undefined
}

/** @param {Element} element @returns {Element[]} */
function labelsOf(element) {
  return isField(element) || isButton(element) ? [...(element.labels ?? [])] : []
}

/** What stands beside a field that has no label. @param {Element} field */
function textBeside(field) {
  const follows = field.matches('[type=checkbox], [type=radio]')
  for (const start of [field, field.parentElement]) {
    let node = follows ? start?.nextSibling : start?.previousSibling
    for (; node; node = follows ? node.nextSibling : node.previousSibling) {
      if (node instanceof Element && (kindOf(node) !== undefined || node.querySelector('input, select')))
        return ''
      const text = node instanceof Element ? textOf(node) : node instanceof Text ? tidy(node.data) : ''
      if (text) return text.length < 60 ? text : ''
    }
  }
  return ''
}

/** @param {Element} element */
function borrowedName(element) {
  const ids = attribute(element, 'aria-labelledby')
  if (!ids) return ''
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode())
  const namers = ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? [])
  return namers.map((namer) => attribute(namer, 'aria-label') || textOf(namer)).join(' ').trim()
}

/** @param {HTMLInputElement} input */
function captionOf(input) {
  const unnamed = input.type === 'button' ? '' : input.type === 'reset' ? 'Reset' : 'Submit'
  return (input.type === 'image' && input.alt) || input.value || attribute(input, 'title') || unnamed
}

/** @param {Element} element @param {number} kind */
function nameOf(element, kind) {
  const given =
    borrowedName(element) ||
    attribute(element, 'aria-label').trim() ||
    labelsOf(element).map(textOf).join(' ')
  if (given.trim()) return tidy(given)
  const title = attribute(element, 'title')
  if (kind === Kind.BUTTON && element instanceof HTMLInputElement && element.type !== 'file')
    return tidy(captionOf(element))
  if (isField(element) || kind === Kind.FIELD)
    return tidy(title || attribute(element, 'placeholder') || textBeside(element))
  if (kind === Kind.FRAME) return tidy(title)
  const text = textOf(element)
  if (title && kind === Kind.BUTTON && !/[\p{L}\d]/u.test(text)) return tidy(title)
  return text || tidy(title || element.textContent || '')
}

/** @param {Element} element */
function hintsOf(element) {
  const present = element.getAttributeNames()
  const hints = HINTING.filter((name) => present.includes(name)).map((name) => attribute(element, name))
  return tidy(hints.join(' ') + (element.localName === 'textarea' ? ' textarea' : ''))
}

/**
 * Whether a button brings up a form, and does nothing by itself.
 * @param {Element} button @param {string} name
 */
function opensForm(button, name) {
  if (attribute(button, 'aria-haspopup') === 'dialog' || /(…|\.\.\.)$/.test(name)) return true
  const [verb = ''] = name.toLowerCase().split(' ')
  return [...document.getElementsByTagName('dialog')].some(
    (dialog) =>
      !dialog.open &&
      dialog.querySelector('input, select, textarea') &&
      (dialog === button.nextElementSibling ||
        `${attribute(dialog, 'aria-label')} ${dialog.textContent}`.toLowerCase().includes(verb)),
  )
}

/** @param {HTMLOptionElement} option */
function optionLabel(option) {
  return tidy(option.label)
}

/** Those that can be chosen. @param {Element} element */
function optionsOf(element) {
  if (!(element instanceof HTMLSelectElement)) return []
  return [...element.options].filter((option) => !option.disabled && !option.closest('optgroup[disabled]'))
}

/** @param {Element} element @param {number} kind */
function valueIn(element, kind) {
  const LONGEST = 4000
  if (kind === Kind.SELECT && element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map(optionLabel).join(', ')
  if (kind !== Kind.FIELD) return ''
  return (isField(element) ? element.value : (element.textContent ?? '')).slice(0, LONGEST)
}

/** @param {Element} element */
function formOf(element) {
  return isField(element) || isButton(element) ? element.form : null
}

/**
 * The control's own `formaction` or `formmethod`, or its form's.
 * @param {Element} element @param {string} name
 */
function formSetting(element, name) {
  const form = formOf(element)
  return form && (attribute(element, `form${name}`) || attribute(form, name))
}

/** @param {Element} element */
function addressOf(element) {
  if (element instanceof HTMLAnchorElement) return element.href
  const given = element.localName === 'a' ? attribute(element, 'href') : formSetting(element, 'action')
  try {
    return given === null ? '' : new URL(given || document.URL, document.baseURI).href
  } catch {
    return ''
  }
}

/** @param {Element} element @param {number} kind */
function flagsOf(element, kind) {
  if (element.localName === 'a' && !element.getAttributeNames().some((name) => name.startsWith('aria-')))
    return 0
  const submits = formOf(element) && 'type' in element && ['submit', 'image'].includes(String(element.type))
  const isFilled = kind === Kind.PASSWORD && isField(element) && element.value !== ''
  const isFixed = (kind === Kind.FIELD || kind === Kind.PASSWORD) && element.hasAttribute('readonly')
  return (
    (submits ? SUBMITS : 0) |
    (formSetting(element, 'method')?.toLowerCase() === 'post' ? POSTS : 0) |
    (isFilled || element.matches(IS_CHOSEN) ? CHOSEN : 0) |
    (isFixed || element.matches(':disabled, [aria-disabled=true]') ? DISABLED : 0) |
    (element.matches(':required, [aria-required=true]') ? REQUIRED : 0) |
    (element.matches(':user-invalid, [aria-invalid=true]') ? INVALID : 0)
  )
}
