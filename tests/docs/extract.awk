# Writes each whole program of one Markdown page to files named PREFIX-LINE.*:
#   .c          a fenced `c` block that holds main
#   .expected   the `output` block after it, if there is one: lines that the program must print
#   .faulty     there if the line before the block is "<!-- fails under --check -->"
function save(suffix, text) {
    printf "%s", text > (stem suffix)
    close(stem suffix)
}

function end_block() {
    if (language != "output") in_python = language == "python" # python/tests runs those
    if (language == "c") stem = ""
    if (in_python) return
    if (language == "c" && text ~ /[ \n]main *\(/) {
        stem = prefix "-" start
        save(".c", text)
        if (faulty) save(".faulty", "")
    } else if (language == "output" && stem) {
        save(".expected", text)
    } else if (language == "output") {
        print FILENAME ":" start ": this output follows no program"
        exit 1
    }
}

/^```/ && inside { inside = 0; end_block(); next }
/^```/ {
    inside = 1
    language = substr($0, 4)
    start = FNR
    text = ""
    faulty = before == "<!-- fails under --check -->"
    next
}
inside { text = text $0 "\n" }
{ before = $0 }
