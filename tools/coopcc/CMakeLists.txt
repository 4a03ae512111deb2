# coopcc compiles the library's own kernels, so it must not link the library.
add_executable(coopcc architecture.c clang_ir.c dependencies.c embed.c explain.c gcc_dump.c gpu.c host.c inspect.c
    instrument.c long_double.c main.c options.c preprocess.c process.c ptx.c response.c static_shared.c support.c tools.c
    types.c cuda/build.c cuda/command.c cuda/stubs.c)
add_executable(coop::coopcc ALIAS coopcc)
target_compile_definitions(coopcc PRIVATE _GNU_SOURCE VERSION_TEXT="${PROJECT_VERSION}")

# It looks for ../include and ../lib, so the build tree has the layout of an installed one.
set_target_properties(coopcc PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
