add_library(rosenblatt_door MODULE door.cpp)
rosenblatt_configure(rosenblatt_door)
target_link_libraries(rosenblatt_door PRIVATE rosenblatt::rosenblatt)
