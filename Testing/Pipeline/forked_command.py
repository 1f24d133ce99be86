"""Runs sluice commands, each in a fork of this pvpython, so that ParaView starts only once.

A line of input has a command's folder, its arguments, and files for its output and its errors.
The answer is a line with its exit status.
"""

import json
import os
import sys
import traceback

sys.path.insert(0, sys.argv[1])

from sluice import load_plugin
from sluice.command.main import main


def run(folder, arguments, outputs):
    os.chdir(folder)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), descriptor)
    try:
        return main(arguments)
    except SystemExit as end:
        return end.code
    except BaseException:
        traceback.print_exc()
        return os.EX_SOFTWARE


def serve():
    load_plugin()
    for line in sys.__stdin__:
        if (child := os.fork()) == 0:
            os._exit(run(*json.loads(line)))
        os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


serve()
