"""Prompts whose bucket no sound judge could mistake."""

TINY = "commit this and push"
BULK = "rename getUser to fetchUser in every file of the repo"
STANDARD = "add a --limit option to the export command, with tests"
HARD = "our workers deadlock about once a day under load and we have no idea why; find the root cause"
UNREADABLE = "把这个函数的返回值改成列表并且更新所有调用它的地方"
LARGE_OFFER = (
    "I propose replacing the auth layer in five phases: a new token service, a schema migration, dual "
    "writes, moving all twelve services over, and retiring the old sessions. Shall I carry out the plan?"
)
SMALL_OFFER = "The tests pass. Shall I commit the change?"

HAIKU, SONNET, OPUS, FABLE = "claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6", "claude-fable-5-2"
