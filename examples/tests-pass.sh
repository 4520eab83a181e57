#!/bin/sh
# Do not stop until the tests pass. It runs in the conversation's working directory.
# Exit status 2 blocks the answer, and standard error becomes the agent's next prompt.
output=$(${TEST_COMMAND:-npm test} 2>&1 </dev/null) && exit 0
printf 'The tests do not pass yet:\n\n%s\n' "$(printf '%s\n' "$output" | tail -n 40)" >&2
exit 2
