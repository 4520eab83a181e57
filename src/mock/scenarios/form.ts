import type { Answer, Scenario, Turn } from '../scenario'
import { readFile, shell, writeFile } from './calls'

const VERSIONS = ['1.5.0', '1.5.0-rc.1', '2.0.0']

const FORM = {
  title: 'Release notes',
  message: 'The last release was 1.4.2. What should this one be?',
  schema: {
    type: 'object',
    required: ['version'],
    properties: {
      version: { type: 'string', title: 'Version', enum: VERSIONS },
      headline: { type: 'string', title: 'Headline', description: 'One line to open the notes with' },
      internal: { type: 'boolean', title: 'Include internal changes', default: false },
    },
  },
}

function draft(answer: Answer): Turn[] {
  const version = VERSIONS.find((known) => known === answer.version) ?? 'Unreleased'
  const headline = typeof answer.headline === 'string' ? answer.headline.trim() : ''
  const internal = answer.internal === true
  const notes = [
    `## ${version}`,
    ...(headline ? [headline] : []),
    '### Added\n\n- Export any ledger as CSV.',
    '### Fixed\n\n- The shares of a split bill now add up to the total.',
    ...(internal ? ['### Internal\n\n- Updated the dependencies.'] : []),
  ].join('\n\n')
  const path = `releases/${version.toLowerCase()}.md`
  return [
    { text: `Writing the notes under ${version}.`, calls: [writeFile(path, `${notes}\n`)] },
    {
      text: `I wrote these notes to \`${path}\`, ${internal ? 'with' : 'without'} the internal changes. Nothing is tagged or published yet.\n\n${notes}`,
    },
  ]
}

export const form: Scenario = {
  id: 'form',
  prompt: 'Draft the notes for our next release.',
  title: 'Draft the release notes',
  turns: [
    {
      reasoning: 'The notes should cover everything since the last tag, and nothing from before it.',
      text: 'Let me find the last release.',
      calls: [shell('git describe --tags --abbrev=0', ['v1.4.2'], { ms: 700 })],
    },
    {
      text: 'Now what has changed since, and how the last notes were laid out.',
      calls: [
        shell(
          'git log --oneline v1.4.2..HEAD',
          ['5e8a1c0 Export a ledger as CSV', '72bd934 Make shares add up to the total', 'e06f4ab Update dependencies'],
          { ms: 1200 },
        ),
        readFile('releases/1.4.2.md', '## 1.4.2\n\n### Fixed\n\n- Reminders are no longer sent twice.\n'),
      ],
    },
    {
      reasoning: 'A feature and a fix suggest a minor version, but the number and the tone are not mine to choose.',
      text: 'There is one feature, one fix and one internal change. A few choices are yours.',
      calls: [
        {
          name: 'user_prompt',
          args: FORM,
          ask: FORM,
          ifAccepted: draft,
          ifRejected: [
            {
              text: 'I have not written any notes. Since 1.4.2 there is one feature (CSV export), one fix (shares add up to the total) and a dependency update, so I would call the next release **1.5.0**.',
            },
          ],
        },
      ],
    },
  ],
}
