CXXFLAGS ?= -O2 -g -Wall -Wextra

build/bot: $(wildcard *.cpp *.hpp *.h arena_sdk/*.hpp) Makefile
	mkdir -p build
	$(CXX) -std=c++17 $(CXXFLAGS) -o $@ $(filter %.cpp,$^)
