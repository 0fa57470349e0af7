// `farebox init` writes the installed copy of this file, with the real folder.
export const INBOX = ''
