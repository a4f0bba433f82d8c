"""The entry point: `ovule`, or `python -m ovule.app`."""

import sys
from pathlib import Path


def main() -> int:
    arguments = sys.argv[1:]
    if len(arguments) > 1 or (arguments and not Path(arguments[0]).suffix):
        from ovule.app.cli import main as run_command

        return run_command(arguments)
    # The command parser takes longer to import than the window takes to appear.
    from ovule.app.window.launch import launch
    from ovule.core.errors import OvuleError

    try:
        return launch(Path(arguments[0]) if arguments else None)
    except OvuleError as error:
        from ovule.app.cli.options import tell

        tell(str(error))
        return 1


if __name__ == "__main__":
    sys.exit(main())
