# FetchContent, from a git repository that holds the sources as they are now.
. "$(dirname "$0")/../support/harness.sh"
. "$here/cmake_user.sh"
command -v git >/dev/null || skip 'there is no git'

mkdir repository
for part in CMakeLists.txt cmake include packaging src tools; do cp -R "$SOURCE/$part" repository; done
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
succeeds git -C repository init
succeeds git -C repository checkout -B main
succeeds git -C repository add .
succeeds git -C repository -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -m sources

# The project's own kernel gets GPU code. The library's would take minutes.
check_cmake_project -DCOOP_URL="file://$scratch/repository" -DCOOP_GPU_COMPILER=none -DCMAKE_BUILD_TYPE=Debug
