# For test scripts. Each runs in a scratch folder of its own, and stops at its first failure.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM
cd "$scratch"
unset COOP_BACKEND MAKEFLAGS MAKELEVEL MFLAGS

fail() {
    printf 'failed: %s\n' "$*"
    exit 1
}

skip() {
    printf 'skipped: %s\n' "$*"
    exit 77
}

has() { grep -qF -e "$1" "$2" || fail "$2 lacks '$1', and starts: $(head -c 2000 "$2")"; }
lacks() { ! grep -qF -e "$1" "$2" || fail "$2 has '$1'"; }

# succeeds COMMAND...: it ends well. What it printed is in the file `output`.
succeeds() { "$@" >"$scratch/output" 2>&1 || fail "$*: $(cat "$scratch/output")"; }

# prints TEXT COMMAND...: it ends well, and prints the text.
prints() {
    text=$1
    shift
    succeeds "$@"
    has "$text" "$scratch/output"
}

# refuses TEXT COMMAND...: it fails, and prints the text.
refuses() {
    text=$1
    shift
    ! "$@" >"$scratch/output" 2>&1 || fail "$* succeeded"
    has "$text" "$scratch/output"
}

is_empty() { [ -z "$(ls -A "$1")" ] || fail "files were left in $1: $(ls -A "$1")"; }

# kernel 'TYPE *NAME' BODY [DEFINITIONS]: prints a source file whose kernel, k, has that one parameter.
kernel() {
    printf '#include <coop/coop.h>\ntypedef COOP_SHAPE(block(32), grid(1)) shape;\n%s\n' "${3-}"
    printf 'COOP_KERNEL(k, shape, (%s*, %s))\n{\n    %s\n}\n' "${1%\**}" "${1##*\*}" "$2"
}
