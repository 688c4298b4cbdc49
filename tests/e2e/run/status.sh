# The command's exit status and signals are passed on.
# Labels: asan
source "${0%/*}/../../lib.sh"
source "$TESTS/e2e/report/support/build.sh"

need python3
build_sign
assert_status 7 proftally run --fail-under-lines=100 -- sh -c './sign; exit 7'
assert_contains stdout '4 of 8'
assert_status 2 proftally run --fail-under-lines=100 -- ./sign
assert_status 7 proftally run -- sh -c 'exit 7'
assert_status 127 proftally run -- no-such-command
assert_contains stderr 'no-such-command: command not found'
assert_status 126 proftally run -- ./sign.c

assert_fails 'sign is instrumented; check that the command runs it' proftally run -- true
(mkdir plain && cd plain && assert_fails '-fprofile-instr-generate -fcoverage-mapping' proftally run -- true)
assert_fails 'from 0 to 100' proftally run --fail-under-lines=200 -- touch started
assert_fails 'missing.diff' proftally run --diff=missing.diff -- touch started
test ! -e started

if on_windows; then exit; fi # it has no signals; platforms/windows_run.sh has what it has instead
python3 - <<'PYTHON'
import signal
import subprocess

def start(script):
    command = ["proftally", "run", "--", "sh", "-c", script]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

run = start("./sign; kill -KILL $$")
assert "4 of 8" in run.stdout.read()
assert run.wait() == -signal.SIGKILL

for script, status in [("", -signal.SIGTERM), ("trap 'exit 9' TERM;", 9)]:
    run = start(script + "echo ready; read never")
    run.stdout.readline()
    run.terminate()
    assert run.wait(timeout=60) == status
PYTHON
