# check_cmake_project OPTION...: builds project/ as a user would, runs it, changes a header and builds again.
check_cmake_project() {
    cp -R "$here/project" 'my project'
    cp "$here/../tools/coopcc/answer.c" 'my project'
    echo '#define TERM 2' >'my project/term.h'
    succeeds cmake -S 'my project' -B 'my build' "$@"
    succeeds cmake --build 'my build' --parallel 2
    prints 'gives 128' 'my build/answer'
    refuses '[data-race]' 'my build/race'
    [ "$GPU_COMPILER" = none ] || has '.target sm_90' 'my build/answer'

    succeeds cmake --build 'my build'
    lacks Building output
    sleep 1 # some file systems keep whole seconds
    echo '#define TERM 3' >'my project/term.h'
    succeeds cmake --build 'my build'
    prints 'gives 192' 'my build/answer'
}
