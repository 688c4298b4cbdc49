"""Plays the runtime, which locks byte 0 of a profile while it changes the file's structure.

lock.py finish WHOLE FILE COMMAND...   FILE is half written until COMMAND has it open
lock.py hold FILE COMMAND...           the lock is never released
lock.py take FILE                      fails if FILE is locked
"""

import fcntl
import glob
import os
import struct
import subprocess
import sys
import time


def lock(path):
    file = open(path, "r+b", buffering=0)
    fcntl.fcntl(file, fcntl.F_OFD_SETLK, struct.pack("hhqqi", fcntl.F_WRLCK, os.SEEK_SET, 0, 1, 0))
    return file


def has_open(process, path):
    try:
        return any(os.path.samefile(link, path) for link in glob.glob(f"/proc/{process.pid}/fd/*"))
    except OSError:
        return False


def finish(whole, path, *command):
    with open(whole, "rb") as source:
        contents = source.read()
    with lock(path) as file:
        file.truncate(len(contents) // 2)
        reader = subprocess.Popen(command)
        while reader.poll() is None and not has_open(reader, path):
            time.sleep(0.001)
        file.write(contents)
    return reader.wait()


def hold(path, *command):
    with lock(path):
        return subprocess.call(command)


def take(path):
    lock(path).close()


sys.exit({"finish": finish, "hold": hold, "take": take}[sys.argv[1]](*sys.argv[2:]))
