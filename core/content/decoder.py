"""Decodes a stranger's files in another process, where a hang or a crash costs only that file."""

import atexit
import contextlib
import marshal
import subprocess
import sys
from pathlib import Path

from prismcade.core.content.files import MB, FileError, size_text

DECODER_MEMORY = 1024 * MB


class Decoder:
    """Keeps one process, and starts another when a file has ended it. For one thread at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            script = Path(__file__).with_name("decoder_process.py")
            self._process = subprocess.Popen(
                [sys.executable, "-P", script, str(DECODER_MEMORY)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            atexit.register(self._process.kill)
        return self._process

    def run(self, file: Path, seconds: float, job: str, *arguments: str | int) -> bytes:
        """Call a function of decoder_process.py on a file's behalf. Raises FileError."""
        try:
            process = self.start()
        except OSError as error:
            raise FileError(file, f"No decoder can be started: {error.strerror}.") from None
        assert process.stdin and process.stdout
        try:
            marshal.dump((seconds, job, arguments), process.stdin)
            process.stdin.flush()
            answer: bytes | str = marshal.load(process.stdout)
        except (EOFError, OSError):
            self.close()
            if process.returncode == 1:
                answer = f"It takes over the limit of {seconds:g} s to decode"
            else:
                answer = f"It needs over {size_text(DECODER_MEMORY)}, or crashes the decoder"
        if isinstance(answer, str):
            raise FileError(file, f"{answer.rstrip('.')}.")
        return answer

    def close(self) -> None:
        if process := self._process:
            self._process = None
            atexit.unregister(process.kill)
            # It ends when its input does.
            with contextlib.suppress(OSError), process:
                pass
