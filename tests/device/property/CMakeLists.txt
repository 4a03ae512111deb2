coop_add_program(test_property property.c)
set_target_properties(test_property PROPERTIES OUTPUT_NAME property)
coop_add_backend_tests(property test_property 150 1)

# Other cases, under shuffled fiber schedules.
foreach(seed 1 2 3)
    coop_add_test(property.cpu.seed${seed} test_property 100 ${seed}000)
    set_tests_properties(property.cpu.seed${seed} PROPERTIES ENVIRONMENT "COOP_BACKEND=cpu;COOP_SEED=${seed}")
endforeach()
