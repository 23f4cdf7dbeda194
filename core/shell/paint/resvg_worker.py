"""The process in which resvg draws: `python resvg_worker.py BYTES FONT`.

No reading of an SVG file can tell that resvg will neither hang nor crash on it, so it runs where
that costs one picture. This file imports nothing of Prismcade, so that it starts at once.
"""

import ctypes
import faulthandler
import marshal
import struct
import sys


def _limit_memory(most: int) -> None:
    if sys.platform == "win32":
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with JOB_OBJECT_LIMIT_PROCESS_MEMORY.
        limits = struct.pack("<16xI92xQ24x", 0x100, most)
        kernel = ctypes.windll.kernel32
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, 9, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
    else:
        import resource

        # A crash is an answer here, and must leave no core file.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _serve(font: str) -> None:
    """Answer each text and size with a PNG file, or with why there is none."""
    import resvg_py

    while True:
        text, side, seconds = marshal.load(sys.stdin.buffer)
        # This timer needs no interpreter, which resvg holds, and no parent. It exits with 1.
        faulthandler.dump_traceback_later(seconds, exit=True)
        answer: bytes | str
        try:
            answer = resvg_py.svg_to_bytes(
                text,
                width=side,
                height=side,
                dpi=96,
                # No folder, so that no relative path leads anywhere.
                resources_dir=__file__,
                skip_system_fonts=True,
                font_files=[font],
                serif_family="FreeSans",
            )
        except BaseException as error:  # A panic in Rust is no Exception.
            answer = str(error)[:200]
        faulthandler.cancel_dump_traceback_later()
        marshal.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    try:
        _limit_memory(int(sys.argv[1]))
        _serve(sys.argv[2])
    except Exception as error:
        marshal.dump(f"resvg cannot run: {error}", sys.stdout.buffer)
