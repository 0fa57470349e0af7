# `farebox init` writes the installed copy of this file, with the real paths.
PROGRAM = ""
INBOX = ""
