#!/bin/sh
# Tells the user, once for each step, what is left to do. The hooks that do Farebox's work are in the plugin
# that `farebox init` writes, as they must be of the program's own version.
set -eu
[ ! -x "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/skills/farebox/farebox" ] || exit 0

if command -v farebox >/dev/null; then
    step=init
    message="Farebox is installed but not set up. Run 'farebox init' in a terminal, and start a new conversation."
else
    step=install
    message="Farebox's program is not installed. Install its .deb, npm or Homebrew package and run 'farebox init',"
    message="$message or run './dev init' in a clone of its repository; docs/install.md there has the details."
fi

# Making a folder succeeds only once, even for conversations that start together.
mkdir -p "$CLAUDE_PLUGIN_DATA"
mkdir "$CLAUDE_PLUGIN_DATA/said-$step"
printf '{"systemMessage": "%s"}\n' "$message"
