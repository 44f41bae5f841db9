find_package(CLI11 CONFIG REQUIRED)

tenslet_add_program(tenslet-plans LIBRARIES CLI11::CLI11)
target_include_directories(tenslet-plans PRIVATE ..)
