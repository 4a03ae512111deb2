add_device_program(property property.c)
coop_add_backend_tests(property test_property 150 1)

# On a GPU, this case needs coop__gather_lanes.
coop_add_backend_tests(property.parted_lanes test_property 1 6107)

# Other cases, under shuffled fiber schedules.
foreach(seed 1 2 3)
    coop_add_test(property.cpu.seed${seed} test_property 100 ${seed}000)
    set_tests_properties(property.cpu.seed${seed} PROPERTIES ENVIRONMENT "COOP_BACKEND=cpu;COOP_SEED=${seed}")
endforeach()
