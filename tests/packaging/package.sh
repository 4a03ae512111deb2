# The packages: unpacks one, moves the tree, and builds a kernel through coopcc, pkg-config and find_package.
. "$(dirname "$0")/../support/harness.sh"
. "$here/cmake_user.sh"

succeeds "$CPACK" --config "$BUILD/CPackConfig.cmake" -B packages
tar -xzf packages/coop-*.tar.gz
tree="$scratch/moved tree"
mv coop-*/ "$tree"
! grep -rIlF -e "$BUILD" -e "$SOURCE/" "$tree" || fail 'the tree names the place where it was built'
has '.TH COOPCC' "$tree/share/man/man1/coopcc.1"
has coop_reduce "$tree/share/coop/coop.h"
cp "$here/../tools/coopcc/answer.c" .

ln -s "$tree/bin/coopcc" linked-coopcc
succeeds ./linked-coopcc --gpu-arch=90 answer.c -o by-coopcc
prints 'gives 64' ./by-coopcc

succeeds "$CC" answer.c -I "$tree/include" -L "$tree/lib" -lcoop -lm -o with-shared
prints 'cpu gives 64' env LD_LIBRARY_PATH="$tree/lib" ./with-shared

# Each symbol of the shared library is declared in a header, and none of the static one can clash with a program's.
for symbol in $(nm -D --defined-only "$tree/lib/libcoop.so" | awk '{ print $3 }'); do
    grep -rqw "$symbol" "$tree/include" || fail "libcoop.so exports $symbol, which no header declares"
done
! nm -g --defined-only "$tree/lib/libcoop.a" | awk 'NF == 3 { print $3 }' | grep -v '^coop_' || fail 'a foreign name in libcoop.a'

check_cmake_project -DCMAKE_PREFIX_PATH="$tree"

if command -v pkg-config >/dev/null; then
    mv "$tree" plain
    succeeds "$CC" answer.c $(PKG_CONFIG_PATH="$scratch/plain/lib/pkgconfig" pkg-config --cflags --libs coop) -o by-pkg-config
    prints 'cpu gives 64' ./by-pkg-config
else
    echo 'not tried: pkg-config'
fi

if command -v dpkg-shlibdeps >/dev/null && command -v file >/dev/null; then
    prints "Version: $VERSION" dpkg-deb --field packages/coop_*.deb
    dpkg-deb --extract packages/coop_*.deb root
    succeeds root/usr/bin/coopcc --check "$here/project/race.c" -o race
    refuses '[data-race]' ./race
else
    echo 'not tried: the .deb'
fi
