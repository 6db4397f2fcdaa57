# cmake -S . -B build -DCMAKE_PREFIX_PATH=<where pybrain is installed> && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(find LANGUAGES C)

find_package(pybrain 0.2 REQUIRED)

add_executable(find find.c)
target_link_libraries(find PRIVATE pybrain::pybrain)

add_executable(judge judge.c)
target_link_libraries(judge PRIVATE pybrain::pybrain)

add_executable(find_static find.c)
target_link_libraries(find_static PRIVATE pybrain::static)
