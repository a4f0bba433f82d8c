"""The entry point: `ovule`, or `python -m ovule.app`."""

import glob
import os
import sys
from pathlib import Path


def main() -> int:
    # Or numpy's idle threads would keep every core busy for a tenth of a second after its import.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    arguments = sys.argv[1:]
    if sys.platform == "win32":  # Its shells leave wildcards to each program.
        arguments = with_wildcards_expanded(arguments)
    if len(arguments) > 1 or (arguments and not Path(arguments[0]).suffix):
        from ovule.app.cli import main as run_command

        return run_command(arguments)
    # The command parser takes longer to import than the window takes to appear.
    from ovule.app.widgets.settings import data_folder
    from ovule.app.window.warming import start_compilers

    if not os.path.exists(data_folder()):  # noqa: PTH110
        start_compilers()  # A newcomer. To ask the cache itself would take half a second.
    from ovule.app.window.launch import launch
    from ovule.core.errors import OvuleError

    try:
        return launch(Path(arguments[0]) if arguments else None)
    except OvuleError as error:
        from ovule.app.cli.options import tell

        tell(str(error))
        return 1


def with_wildcards_expanded(arguments: list[str]) -> list[str]:
    """With the files that match * and ?, in order. Brackets are plain characters on Windows."""
    expanded = []
    for argument in arguments:
        is_pattern = "*" in argument or "?" in argument
        matches = glob.glob(argument.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        expanded += sorted(matches) or [argument]
    return expanded


if __name__ == "__main__":
    sys.exit(main())
