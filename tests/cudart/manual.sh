# Follows docs/cuda.md: saves its files, runs the commands of each `console` block, and looks for the lines shown.
. "$(dirname "$0")/common.sh"
PATH="$(dirname "$COOPCC"):$PATH"

awk '/^```/ && inside { inside = 0; file = ""; next }
    /^```/ { inside = 1; is_session = $0 == "```console"; if (is_session) session = "session-" ++sessions; next }
    /^<!-- file: / { file = $3 }
    inside && file { print >file }
    inside && is_session && /^\$ / { print substr($0, 3) >(session ".sh"); next }
    inside && is_session { print >(session ".expected") }' "$here/../../docs/cuda.md"

for session in 1 2 3; do
    succeeds sh session-$session.sh
    while IFS= read -r text; do has "$text" output; done <session-$session.expected
done
[ ! -e session-4.sh ] || fail 'the page has a session that is not run'
