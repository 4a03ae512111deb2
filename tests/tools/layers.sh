# The headers in $1 include only their own layer and those below it, and only target/ptx/ holds assembly.
set -eu
cd "$1"

# From the bottom up. The files of target/libc/ are the standard names of the headers of libc/.
layer() {
    case $1 in
    detail/base/*) echo 0 ;;
    target/libc/* | libc/* | math/*) echo 7 ;;
    target/*) echo 1 ;;
    detail/value/*) echo 2 ;;
    detail/group/*) echo 3 ;;
    detail/exchange/*) echo 4 ;;
    detail/items/*) echo 5 ;;
    detail/sort/*) echo 6 ;;
    detail/runtime.h) echo 8 ;; # a part of the host interface
    */*) echo "failed: $1 is in no layer" >&2 && exit 1 ;;
    *) echo 8 ;;
    esac
}

status=0
for file in $(find . -name '*.h' | sed 's|^\./||'); do
    own=$(layer "$file")
    for name in $(sed -n -e 's|^# *include *"\(.*\)".*|\1|p' -e 's|^# *include *<coop/\(.*\)>.*|/\1|p' "$file"); do
        case $name in
        /*) included=${name#/} ;;
        *) included=$(realpath --relative-to=. "$(dirname "$file")/$name") ;;
        esac
        [ "$(layer "$included")" -le "$own" ] || { echo "failed: $file includes $included, from a layer above" && status=1; }
    done
done

# A declaration may name its symbol, and at file scope target/cpu/ renames symbols for the checker. Neither is an instruction.
if grep -rnE '\b(asm|__asm|__asm__|COOP__ASM\w*)\b *(volatile|\()' . | grep -vE '^\./target/(ptx/|cpu/\w+\.h:[0-9]+:__asm__\()|\) __asm__\("coop__\w+"\);'; then
    echo 'failed: assembly stands outside target/ptx/' && status=1
fi

for file in target/ptx/*.h; do
    [ -f "target/cpu/${file##*/}" ] || { echo "failed: $file has no twin in target/cpu/" && status=1; }
done
exit $status
