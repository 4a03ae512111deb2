# compile.sh COMPILER ARCHITECTURES SOURCE [folded|one_barrier|syntax]
# Compiles a file's kernels to PTX, checks that if asked, and assembles it. COMPILER is a path, nvrtc or single_header.
# With `syntax`, only NVRTC's front end runs.
. "$(dirname "$0")/../../support/harness.sh"
compiler=$1 architectures=$2 source=$3 expectation=${4-}

nvrtc() { "$NVRTC_COMPILE" "$source" code.ptx -I "$here/../../../include" -I "$here/../.." "$@"; }

if [ "$expectation" = syntax ]; then
    succeeds nvrtc -arch="compute_$architectures" --fdevice-syntax-only
    exit
fi

to_ptx() {
    case $compiler in
    nvrtc) nvrtc -arch="compute_$1" ;;
    single_header) "$NVRTC_COMPILE" "$source" code.ptx -arch="compute_$1" -I "$SINGLE_HEADER_ROOT" ;;
    *) "$COOPCC" --gpu-compiler="$compiler" --gpu-arch="$1" --emit-ptx -I "$here/../.." "$source" -o code.ptx ;;
    esac
}

count() { grep -cE "$1" code.ptx || true; }

for architecture in $architectures; do
    succeeds to_ptx "$architecture"
    [ -z "$expectation" ] || [ ! -s output ] || fail "warnings: $(cat output)"
    case $expectation in
    folded)
        [ "$(count '\.entry ')" -eq "$(grep -c '^COOP_.*KERNEL' "$source")" ] || fail 'kernels are missing'
        culprits=$(awk '/\.entry |\.func / { name = $NF } /(^|[ \t])call[. \t]|\.local/ { print name }' code.ptx | uniq)
        [ -z "$culprits" ] || fail "a call or local memory for sm_$architecture in: $culprits"
        ;;
    one_barrier)
        barriers=$(count '^[[:space:]{]*(bar|barrier)(\.cta)?\.sync')
        [ "$barriers" -eq 1 ] || fail "$barriers barriers for sm_$architecture"
        ;;
    esac
    [ -z "$PTXAS" ] || succeeds "$PTXAS" -arch="sm_$architecture" code.ptx -o code.cubin
done
[ -n "$PTXAS" ] || echo 'not assembled: there is no ptxas on the PATH'
