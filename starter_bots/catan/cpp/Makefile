CXXFLAGS ?= -O2 -g -Wall -Wextra
SOURCES := $(wildcard *.cpp)

build/bot: $(SOURCES) Makefile
	mkdir -p build
	$(CXX) -std=c++17 $(CXXFLAGS) -MM -MP -MT $@ $(SOURCES) > build/used.d
	$(CXX) -std=c++17 $(CXXFLAGS) -o $@ $(SOURCES)

# Every file that the last build read. If one of them has changed or gone, the bot is built again.
-include build/used.d
%.cpp: ;
