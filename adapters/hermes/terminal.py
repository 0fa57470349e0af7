"""Shows things in Hermes's interactive command line. Anywhere else there is nobody to show them to."""

from typing import Any

from .client import Json

STYLES = {
    "strong": "bold",
    "dim": "fg:ansibrightblack",
    "good": "fg:ansigreen",
    "warning": "fg:ansiyellow",
    "bad": "fg:ansired",
    "accent": "fg:ansicyan",
    "blue": "fg:ansiblue",
    "teal": "fg:ansicyan",
    "violet": "fg:ansimagenta",
}


class Terminal:
    def __init__(self, context: Any) -> None:
        self._context = context
        self._status: list[tuple[str, str]] = []
        self._has_row = False

    @property
    def cli(self) -> Any:
        return self._context._manager._cli_ref

    @property
    def attended(self) -> bool:
        return getattr(self.cli, "_app", None) is not None

    @property
    def columns(self) -> int:
        return int(self.cli._app.output.get_size().columns)

    @property
    def busy(self) -> bool:
        return bool(self.cli._agent_running or self.cli._app.current_buffer.text)

    def say(self, text: str) -> None:
        if self.attended:
            from cli import _cprint

            _cprint(f"\033[2m  farebox: {text}\033[0m")

    def compact(self) -> None:
        self._context.inject_message("/compress")

    def show_status(self, lines: list[list[Json]]) -> None:
        """Hermes has no place for a plugin's status, so a row is added below its layout."""
        from prompt_toolkit.layout import FormattedTextControl, Window

        self._status = [
            (STYLES.get(span.get("tone", ""), ""), span["text"]) for line in lines[:1] for span in line
        ]
        if self._status and not self._has_row:
            self._has_row = True
            row = Window(FormattedTextControl(lambda: self._status), height=1)
            self.cli._app.layout.container.children.append(row)
        self.cli._app.invalidate()
