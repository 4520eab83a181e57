/** The call that each prompt leads to, on both servers. `halfWritten` stalls in the middle of its arguments. */
export const CALLS = {
  'Delete old.log.': { name: 'delete_file', input: { path: 'old.log' } },
  'Check the disk.': { name: 'check_disk', input: {} },
  'Wait for the build.': { name: 'wait', input: {} },
  'Write the report.': { name: 'delete_file', input: { path: 'report.md' }, halfWritten: true },
  'Ask the researcher.': { name: 'researcher', input: {} },
}

export const NARRATION = 'One moment.'
export const CHILD_ANSWER = 'It is 18 °C.'

/** What the model says when it makes no call, so that an answer shows which history reached it. */
export const recap = (prompts, results) => `Prompts: ${prompts}. Results: ${results.join(', ') || 'none'}.`
