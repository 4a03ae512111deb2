# commands.sh PAGE: follows one page of the manual as a user would, outside the checkout and with coop installed.
. "$(dirname "$0")/../support/harness.sh"
export HOME="$scratch/home" XDG_CACHE_HOME="$scratch/cache"
export PREFIX="$HOME/.local" BUILD
PATH="$PREFIX/bin:$PATH"

mkdir work
cd work
ln -s "$SOURCE/examples" .
awk -f "$here/commands.awk" "$SOURCE/README.md"
if [ "$1" = README.md ]; then
    # Its `make` is the checkout's, and installs coop itself.
    printf '%%:\n\t$(MAKE) -C "$$SOURCE" $@\nMakefile: ;\n' >Makefile
else
    rm step-*
    awk -f "$here/commands.awk" "$SOURCE/$1"
    succeeds cmake --install "$BUILD" --prefix "$PREFIX"
fi

is_there() {
    case $1 in
    'a GPU compiler') [ "$GPU_COMPILER" != none ] ;;
    mpirun) command -v mpirun && [ -e "$PREFIX/lib/libcoop_mpi.a" ] ;;
    *) command -v "$1" ;;
    esac >/dev/null
}

missing=
for script in step-*.sh; do
    step=${script%.sh}
    if [ -e "$step.needs" ] && ! is_there "$(cat "$step.needs")"; then
        missing=$(cat "$step.needs")
        continue
    fi
    cat "$script"
    succeeds bash -e "$script"
    [ ! -e "$step.expected" ] || while IFS= read -r line; do has "$line" "$scratch/output"; done <"$step.expected"
done
[ -z "$missing" ] || skip "some commands need $missing"
