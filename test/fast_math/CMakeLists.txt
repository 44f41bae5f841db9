# Not optimised, so that the program has its own copy of every inline function that it uses.
tenslet_add_program(tenslet-fast-math)
target_compile_options(tenslet-fast-math PRIVATE -ffast-math -O0)
target_link_options(tenslet-fast-math PRIVATE -ffast-math)
add_test(NAME fast_math COMMAND tenslet-fast-math)
