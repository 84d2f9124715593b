#!/usr/bin/env python3
"""Read web pages as Markdown. The work is in fetchlib, beside this file."""

import gc
import os
import sys

# Any Python can run this far.
if sys.version_info < (3, 9):  # noqa: UP036
    sys.stderr.write("web_fetch: this needs Python 3.9 or newer. Run it with a newer python3.\n")
    sys.exit(69)

gc.disable()  # loading makes no garbage, and most runs end before a collection would pay
HERE = os.path.dirname(os.path.realpath(__file__))
if sys.path[0] != HERE:  # python3 -I leaves it out, and a second copy would slow every import
    sys.path.insert(0, HERE)

from importlib import import_module

from fetchlib.commands import COMMANDS, arguments, terminal
from fetchlib.errors import CANNOT_WRITE, UNREADABLE, Failure

INTERRUPTED = 130
OUT_OF_MEMORY = b"web_fetch: the work is over this machine's memory limit. Ask for less at once.\n"


def run() -> int:
    options = arguments.parse(sys.argv[1:])
    chosen = [command.module for command in COMMANDS if options.has(command.name)]
    module = import_module("fetchlib.commands." + (chosen[0] if chosen else "read"))
    return int(module.run(options))


def main() -> None:
    terminal.use_utf8()
    sys.unraisablehook = id  # without memory, even closing a generator fails; this hook needs none
    try:
        code = run()
    except Failure as failure:
        terminal.say(str(failure), failure.quoted)
        code = failure.code
    except MemoryError:
        os.write(2, OUT_OF_MEMORY)
        code = UNREADABLE
    except KeyboardInterrupt:
        code = INTERRUPTED
    except BrokenPipeError:
        code = 0
    except OSError as error:
        terminal.say("cannot write the output: " + str(error.strerror) + ". Send it elsewhere.")
        code = CANNOT_WRITE
    os._exit(code)  # at once: a thread may still wait on a server, and freeing a tree takes time


if __name__ == "__main__":
    main()
