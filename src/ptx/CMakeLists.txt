# The PTX translator. Only the stand-in for CUDA's runtime, and tests, link it.
add_library(coop_ptx OBJECT
    arena.c cache.c declarations.c emit.c flow.c forms.c launch.c lexer.c lines.c link.c operands.c scopes.c statements.c
    translate.c types.c waiting.c
    instructions/approximations.c instructions/atomics.c instructions/barriers.c instructions/bits.c
    instructions/comparisons.c instructions/control.c instructions/conversions.c instructions/copies.c
    instructions/floats.c instructions/formats.c instructions/integers.c instructions/matrices.c
    instructions/mbarriers.c instructions/memory.c instructions/registers.c instructions/warp.c)
coop_use_library_settings(coop_ptx)
target_compile_options(coop_ptx PRIVATE -ffp-contract=off)
target_link_libraries(coop_ptx PUBLIC coop_check)
