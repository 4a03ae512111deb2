#!/bin/sh
# gdb.sh PROGRAM SOURCE: gdb stops in one thread of a kernel, after a barrier, and shows its locals and its callers.
set -eu
skip() {
    echo "skipped: $1"
    exit 77
}
command -v gdb >/dev/null || skip "there is no gdb"

line=$(grep -n 'break here' "$2" | cut -d: -f1)
session=$(gdb -nx -batch -ex "break debugged.c:$line if id == 100" -ex run -ex 'info locals' -ex backtrace \
    -ex continue "$1" 2>&1) || true
printf '%s\n' "$session"
case $session in *"ptrace: Operation not permitted"*) skip "this system does not let gdb trace a process" ;; esac

for wanted in '^id = 100$' '^square = 10000$' '^#0 .*squares' 'exited normally'; do
    printf '%s\n' "$session" | grep -q "$wanted" || {
        echo "failed: gdb did not show $wanted"
        exit 1
    }
done
if printf '%s\n' "$session" | grep -q '^#.* in ?? '; then
    echo "failed: the backtrace runs off the thread's stack"
    exit 1
fi
