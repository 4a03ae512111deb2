# For the scripts that build and run CUDA programs. $COOPCC is the driver, and nvcc is on the PATH.
. "$(dirname "$0")/../support/harness.sh"
export XDG_CACHE_HOME="$scratch/cache"
unset COOP_IGNORE COOP_STRICT COOP_KERNELS COOP_LAUNCHES COOP_REPORT COOP_MULTIPROCESSORS COOP_SEED

# ends STATUS ERRORS WARNINGS COMMAND...: it has that status, and its last line has those counts.
ends() {
    wanted=$1 counts="coop: $2 errors, $3 warnings"
    shift 3
    status=0
    "$@" >output 2>&1 || status=$?
    [ "$status $(tail -n 1 output)" = "$wanted $counts" ] ||
        fail "$* gave status $status, for $wanted and '$counts': $(cat output)"
}

is_clean() { ends 0 0 0 "$@"; }

# line TAG: "file:line" for the line of $source that ends with the comment "// TAG".
line() { echo "$(basename "$source"):$(grep -n -e "// $1\$" "$source" | cut -d: -f1)"; }
