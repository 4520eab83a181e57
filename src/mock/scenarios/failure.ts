import type { Scenario } from '../scenario'
import { readFile, shell } from './calls'

export const failure: Scenario = {
  id: 'failure',
  prompt: 'Why did the nightly backup fail?',
  title: 'The nightly backup',
  turns: [
    {
      reasoning: 'The job should have left a log. I will read that first, and only then guess at causes.',
      text: 'I’ll start with the backup log.',
      calls: [
        {
          name: 'read_file',
          args: { path: 'logs/backup.log' },
          result: 'not found',
          meta: { path: '', lineCount: 0, error: 'not found' },
          error: true,
        },
      ],
    },
    {
      text: 'It is not there, so it may have been rotated.',
      calls: [shell('ls logs', ['app.log', 'backup.log.1'], { ms: 700 })],
    },
    {
      text: 'Yes. Reading the rotated log.',
      calls: [
        readFile(
          'logs/backup.log.1',
          '02:00:00 dumping the ledger database\n02:03:41 write failed: No space left on device\n02:03:41 backup aborted\n',
        ),
      ],
    },
    {
      reasoning: 'The disk filled up. What filled it matters more than the failure itself.',
      text: 'It ran out of space. Let me see what is using the volume.',
      calls: [shell('du -sh /backups/*', ['46G\t/backups/daily', '3.1G\t/backups/weekly'], { ms: 1800 })],
    },
    {
      text: 'The backup stopped at 02:03 because **the volume was full**. Daily backups take up 46 GB of it, which suggests that old ones are not being removed. To free some space, start by',
      fail: { message: 'model failed: HTTP 429: rate limit reached (this failure is scripted)', code: 'rate_limited' },
    },
  ],
}
