#!/bin/sh
# Do not stop until the tests pass. It tests the folder given as its argument, or else the conversation's.
# Exit status 2 blocks the answer, and standard error becomes the agent's next prompt. Status 1 is a failed hook.
fail() { echo "$1" >&2; exit 1; }
if [ -n "$1" ]; then
  cd -- "$1" || exit 1
elif [ -n "$UPSHOT_CWD_GUESSED" ]; then
  fail "No test was run, because this conversation has no working directory on this machine. Choose one for a new conversation, or give this script the folder as its argument."
fi
[ -n "$TEST_COMMAND" ] || [ -f package.json ] || fail "$PWD has no package.json. Set TEST_COMMAND."
# Without pipefail, "npm test | tee log" would pass whatever the tests say.
if command -v bash >/dev/null; then shell="bash -o pipefail"; else shell="sh -o pipefail"; fi
output=$($shell -c "${TEST_COMMAND:-npm test}" 2>&1 </dev/null) && exit 0
printf 'The tests do not pass yet:\n\n%s\n' "$(printf '%s\n' "$output" | tail -n 40)" >&2
exit 2
