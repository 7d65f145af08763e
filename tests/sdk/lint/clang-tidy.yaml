# Left out: checks against short one-line bodies, plain numbers, and a main that lets an error end the bot.
Checks: >
  bugprone-*, clang-analyzer-*, misc-*, modernize-*, performance-*, portability-*, readability-*,
  -bugprone-easily-swappable-parameters, -bugprone-exception-escape,
  -misc-non-private-member-variables-in-classes, -modernize-use-trailing-return-type,
  -readability-braces-around-statements, -readability-identifier-length, -readability-magic-numbers
HeaderFilterRegex: arena_sdk/
WarningsAsErrors: "*"
