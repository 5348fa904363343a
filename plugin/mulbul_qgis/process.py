"""Runs a command, and passes on its notes and progress as they come."""

import json
import os
import re
import select
import signal
import subprocess
import tempfile
from typing import Any

from qgis.core import QgsProcessingException, QgsProcessingFeedback

NOTE = b"mulbul: note: "
BAR = re.compile(rb"\r(?:\[[# ]*\] +(\d+)% ([^\r]*?))?\x1b\[K")


class Listener:
    """Reads standard error, which may come in any pieces."""

    def __init__(self, feedback: QgsProcessingFeedback) -> None:
        self.feedback = feedback
        self.pending = b""
        self.stage: bytes | int = b""
        self.errors: list[str] = []

    def take(self, piece: bytes) -> None:
        *lines, self.pending = BAR.sub(self.show, self.pending + piece).split(b"\n")
        for line in lines:
            text = line.removeprefix(NOTE).decode(errors="replace").rstrip("\r")
            if line.startswith(NOTE):
                self.feedback.pushWarning(text)
            else:
                self.errors.append(text)

    def show(self, bar: re.Match[bytes]) -> bytes:
        if bar[1]:
            self.feedback.setProgress(int(bar[1]))
            # QGIS logs each text. A simulation's is its clock, which is logged once a tenth.
            stage = int(bar[1]) // 10 if bar[2][:1].isdigit() else bar[2]
            if stage != self.stage:
                self.feedback.setProgressText(bar[2].decode(errors="replace"))
                self.stage = stage
        return b""


def follow(process: "subprocess.Popen[bytes]", terminal: int, listener: Listener) -> None:
    """Until the process closes its end."""
    while True:
        if listener.feedback.isCanceled():
            process.terminate()  # It removes what it has half written.
        if not select.select([terminal], [], [], 0.1)[0]:
            continue
        try:
            piece = os.read(terminal, 65536)
        except OSError:  # How a terminal ends, on Linux.
            return
        if not piece:
            return
        listener.take(piece)


def run(words: list[str], feedback: QgsProcessingFeedback) -> dict[str, Any]:
    """The JSON that `words` print. Raises the command's own error if it fails."""
    listener = Listener(feedback)
    terminal, their_end = os.openpty()  # The progress bar shows only on a terminal.
    with open(terminal, "rb", buffering=0), tempfile.TemporaryFile() as printed:
        try:
            process = subprocess.Popen(
                words, stdin=subprocess.DEVNULL, stdout=printed, stderr=their_end
            )
        except (OSError, ValueError) as error:
            raise QgsProcessingException(f"{words[0]} cannot be run: {error}") from error
        finally:
            os.close(their_end)
        with process:
            try:
                follow(process, terminal, listener)
            except BaseException:
                process.terminate()
                raise
        if process.returncode == 0:
            for line in listener.errors:
                feedback.pushWarning(line)
            printed.seek(0)
            summary: dict[str, Any] = json.load(printed)
            return summary
    if feedback.isCanceled():
        raise QgsProcessingException("Cancelled")
    if process.returncode < 0:
        listener.errors.append(f"mulbul was stopped: {signal.strsignal(-process.returncode)}")
    raise QgsProcessingException("\n".join(listener.errors))
