#!/bin/sh
# Compiles every source file under the current folder into build/, unless none has changed.
set -eu
sources=$(find . -name '*.java' | sort)
if [ -f build/sources ] && [ "$sources" = "$(cat build/sources)" ] &&
    [ -z "$(find . -name '*.java' -newer build/sources)" ]; then
    exit 0
fi
mkdir -p build
rm -f build/sources
echo "$sources" > build/pending
# Inline string concatenation spares each start of the bot the cost of bootstrapping it.
find . -name '*.java' -exec javac -g -J-XX:TieredStopAtLevel=1 -XDstringConcat=inline -encoding UTF-8 -d build {} +
mv build/pending build/sources
