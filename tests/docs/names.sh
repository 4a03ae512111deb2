# Every public name of the headers is on a reference page and in the index, and the manual has no name that the code lacks.
. "$(dirname "$0")/../support/harness.sh"
root=$here/../..
export LC_ALL=C

public_names() { tr -cs 'A-Za-z0-9_' '\n' | grep -E '^(coop|COOP)_[A-Za-z0-9]' | grep -v -e __ -e '_$' | sort -u; }

find "$root/include" -name '*.h' -exec cat {} + | public_names >defined
for page in reference kernel-library host algorithms; do cat "$root/docs/$page.md"; done | public_names >documented
has coop_reduce defined

comm -23 defined documented >missing
[ ! -s missing ] || fail "no reference page has: $(cat missing)"

sh "$root/tools/index.sh" "$scratch/index.md"
diff "$root/docs/index.md" index.md || fail 'the index is stale: run tools/index.sh'
public_names <index.md | comm -13 - defined >missing
[ ! -s missing ] || fail "the index lacks: $(cat missing)"

(cd "$root" && find CMakeLists.txt bench cmake include src tools -type f -exec cat {} +) | public_names >in_code
cat "$root/README.md" "$root"/docs/*.md | public_names | comm -23 - in_code >stale
[ ! -s stale ] || fail "the manual has names that the code lacks: $(cat stale)"
