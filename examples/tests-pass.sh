#!/bin/sh
# Do not stop until the tests pass. It runs in the conversation's working directory.
# Exit status 2 blocks the answer, and standard error becomes the agent's next prompt.
[ -n "$TEST_COMMAND" ] || [ -f package.json ] || { echo "$PWD has no package.json. Set TEST_COMMAND." >&2; exit 1; }
output=$(${TEST_COMMAND:-npm test} 2>&1 </dev/null) && exit 0
printf 'The tests do not pass yet:\n\n%s\n' "$(printf '%s\n' "$output" | tail -n 40)" >&2
exit 2
