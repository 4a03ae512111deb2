# A signal ends coopcc and its compilers, and leaves no temporary file.
. "$(dirname "$0")/../../support/harness.sh"
mkdir tmp
export TMPDIR="$scratch/tmp"

# A compiler with a temporary file and a child of its own. It signals coopcc once both are there.
cat >slow-cc <<'END'
#!/bin/sh
: >"$TMPDIR/half-written"
(sleep 1 && : >survived) &
kill -s "$SIGNAL" "$PPID"
wait
END
chmod +x slow-cc
echo 'int x;' >source.c

for case in INT:130 TERM:143 HUP:129; do
    signal=${case%:*} status=0
    if sh -c "kill -s $signal \$\$" 2>/dev/null; then continue; fi # whatever started this test ignores it
    SIGNAL=$signal "$COOPCC" --host-compiler=./slow-cc --gpu-compiler=none source.c || status=$?
    [ "$status" -eq "${case#*:}" ] || fail "SIG$signal gave the status $status"
    is_empty tmp
done
sleep 2
[ ! -e survived ] || fail "a compiler's child outlived coopcc"
