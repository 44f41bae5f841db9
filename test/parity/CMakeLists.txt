tenslet_add_program(tenslet-parity)
add_test(NAME parity COMMAND tenslet-parity "${CMAKE_CURRENT_SOURCE_DIR}/recorded.txt")
set_tests_properties(parity PROPERTIES LABELS long COST 70)
