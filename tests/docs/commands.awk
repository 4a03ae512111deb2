# Takes one Markdown page apart, into the current folder:
#   NAME                  the block after "<!-- file: NAME -->"
#   step-LINE.sh          the commands of an `sh` or `console` block, but for those that run tests or benchmarks
#   step-LINE.expected    the other lines of a `console` block
#   step-LINE.needs       what "<!-- needs: ... -->" before that block names
/^```/ && inside { inside = 0; file = needs = ""; next }
/^```/ {
    inside = 1
    language = substr($0, 4)
    step = sprintf("step-%04d", FNR)
    if (needs) print needs >(step ".needs")
    next
}
/^<!-- file: / { file = $3 }
/^<!-- needs: / { needs = $0; gsub(/^<!-- needs: | -->$/, "", needs) }
!inside { next }
file { print >file }
/make test|make bench|\.ci\/run|mutation\/run\.py/ { next }
/^pip / { next } # the step `wheel` of .ci/run has those
language == "sh" { print >(step ".sh") }
# Only a line's last status counts, since the line may print an earlier one.
language == "console" && /^\$ / { print "{ " substr($0, 3) "\n} || exit" >(step ".sh"); next }
language == "console" { print >(step ".expected") }
