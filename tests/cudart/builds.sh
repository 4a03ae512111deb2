# An unchanged project with several files, through its Makefile and through CMake, with an installed coop.
. "$(dirname "$0")/common.sh"
prefix="$scratch/coop, installed"
succeeds "$CMAKE" --install "$BUILD" --prefix "$prefix"
export PATH="$prefix/bin:$PATH"
cp -R "$here/project" 'my project'

# The host's code is traced, the files share a variable, and a missing call is reported only when reached.
behaves() {
    is_clean "$1" waits
    has "$2" output
    ends 66 1 0 "$1"
    source=$here/project/main.cpp
    has "$(line print): error: [data-race]" output
    source=$here/project/kernel.cu
    has "my project/$(line fill)" output
    refuses '[unsupported] coop cannot run cudaGraphCreate' "$1" waits graph
}

succeeds "$CMAKE" -S 'my project' -B checked -DCMAKE_PROJECT_INCLUDE="$prefix/lib/cmake/coop/CheckCuda.cmake"
succeeds "$CMAKE" --build checked
behaves checked/program 'sm_90 gives 914'

# As an editor on Windows saves it.
printf '\357\273\277' >'my project/kernel.cu'
sed 's/$/\r/' "$here/project/kernel.cu" >>'my project/kernel.cu'
succeeds make -C 'my project' NVCC='coopcc --check'
behaves 'my project/program' 'sm_80 gives 814'
succeeds make -C 'my project' --question
has scale.cuh 'my project/kernel.d'

succeeds ar rc libfill.a 'my project/kernel.o' 'my project/scale.o'
succeeds coopcc --check 'my project/main.o' -L . -lfill -o from_archive
is_clean ./from_archive waits

# A link under nvcc's name, and a file whose null stream is each thread's own.
cat >own.cu <<'END'
__global__ void set(int *x) { *x = 1; }
int main()
{
    int *x;
    cudaStream_t other;
    cudaMalloc(&x, 4);
    cudaStreamCreate(&other);
    set<<<1, 1>>>(x);
    cudaMemsetAsync(x, 0, 4, other);
}
END
mkdir links
ln -s "$prefix/bin/coopcc" links/nvcc
prints 'Cuda compilation tools' env PATH="$scratch/links:$PATH" nvcc --version
succeeds env PATH="$scratch/links:$PATH" nvcc -G -arch=native --default-stream per-thread own.cu
ends 66 1 0 ./a.out
has 'own.cu:9: error: [data-race]' output

# The optimizer removes a store that nothing reads, and with it the race. -G keeps both.
cat >dead.cu <<'END'
__global__ void store() { __shared__ int x; x = threadIdx.x; }
int main() { store<<<1, 2>>>(); }
END
succeeds coopcc --check dead.cu
is_clean ./a.out
succeeds coopcc --check -G dead.cu
ends 66 1 0 ./a.out
has 'dead.cu:1: error: [data-race]' output

refuses 'is also a source' coopcc --check own.cu -o own.cu
refuses 'would change the $' coopcc --check own.cu -o 'a$HOME'
refuses "undefined reference to \`start_filling" coopcc --check-cuda g++ 'my project/main.o'
refuses 'needs nvcc' env PATH=/nowhere "$prefix/bin/coopcc" --check own.cu
refuses 'goes before a command' coopcc --check-cuda -c own.cu
