import { readFile } from '../../mock/scenarios/calls'
import type { Story, StoryGroup } from '../story'
import { exchange } from './exchange'

const GUIDE = `## Paging the ledger

Use a **cursor**, not ~~an offset~~. An offset *counts* rows, so it slows with every page and repeats a row whenever one is added above it.

| Method | First page | Page 5,000 | Stable under inserts |
| :-- | --: | --: | :-: |
| \`offset\` | 2 ms | 840 ms | No |
| Cursor | 2 ms | 2 ms | Yes |

### The query

\`\`\`sql
select id, booked_at, cents
from entries
where (booked_at, id) < ($1, $2)
order by booked_at desc, id desc
limit 50;
\`\`\`

> The \`id\` breaks ties. Without it, entries booked at the same instant can fall between two pages.

### The client

\`\`\`ts
export async function* entries(): AsyncGenerator<Entry> {
  let cursor: string | undefined
  do {
    const page = await getPage({ cursor })
    yield* page.entries
    cursor = page.next
  } while (cursor)
}
\`\`\`

### The rollout

1. Ship the server first.
   - Take both \`cursor\` and \`offset\` for one release.
   - Log who still sends \`offset\`.
2. Then move the clients.

---

- [x] Index \`(booked_at, id)\`
- [ ] Update the [API guide](https://example.com/api/paging)`

const markdown: Story = {
  id: 'markdown',
  title: 'Rich Markdown',
  notes:
    'Headings, a table, code, nested lists and tasks, all drawn while they stream. Pause anywhere: open emphasis and code are drawn as if closed, and a table header waits until it is whole.',
  scenarios: [exchange('Write up how we should page the ledger API.', [{ text: GUIDE }])],
}

const TICKET = `Your account is locked. [Sign in at your bank](https://example.com/sign-in) or [unlock it here](javascript:alert(1)).

![A tracking pixel](https://example.com/pixel.png?reader=support)

<img src="https://example.com/x.png" onerror="alert(1)"> <script>alert(1)</script>`

const unsafe: Story = {
  id: 'unsafe-content',
  title: 'Unsafe links, images and HTML',
  notes:
    'The agent repeats text that a stranger wrote. A web link shows the host that it really goes to, a `javascript:` link is only its label, and HTML is plain text. The image is not fetched unless you click it.',
  scenarios: [
    exchange('Show me ticket 4471 exactly as it was sent.', [
      { calls: [readFile('tickets/4471.md', TICKET)] },
      {
        text: `**This ticket looks like phishing**, so do not follow its links. It reads:\n\n${TICKET.replace(/^/gm, '> ')}`,
      },
    ]),
  ],
}

const TRANSLATIONS = `Here is the warning in five languages.

**请先备份：**更新后无法撤销。

**先にバックアップしてください。**更新は元に戻せません。

**أنشئ نسخة احتياطية أولاً.** لا يمكن التراجع عن التحديث.

**יש לגבות תחילה.** לא ניתן לבטל את העדכון.

**पहले बैकअप लें।** अपडेट को वापस नहीं लिया जा सकता।

And for the release channel: ⚠️ 💾 ➡️ 🧑🏽‍💻 🎉`

const scripts: Story = {
  id: 'other-scripts',
  title: 'Other scripts',
  notes:
    'Each paragraph takes its own direction, so Arabic and Hebrew run from the right among lines that run from the left. Bold works next to Chinese and Japanese punctuation, where strict CommonMark would leave the asterisks showing.',
  scenarios: [
    exchange('Translate our warning: “Back up first. The update cannot be undone.”', [{ text: TRANSLATIONS }]),
  ],
}

const sourcesAndFiles: Story = {
  id: 'sources-and-files',
  title: 'Sources and files',
  about: 'attachments',
  protocol: 'ai-sdk',
  notes:
    'The model cites two pages and makes a file. They stay with the answer, each link names its host, and nothing is fetched until you ask for it.',
  scenarios: [
    exchange('How long must we keep invoices? Give me a table that I can share.', [
      {
        text: 'Our policy is **ten years** for invoices and six for receipts. The table has every kind of record.',
        sources: [
          { url: 'https://example.com/handbook/retention', title: 'Handbook: keeping records' },
          { url: 'https://example.org/audit/checklist', title: 'The auditor’s checklist' },
        ],
        files: [{ url: 'https://example.com/files/retention.csv', mediaType: 'text/csv' }],
      },
    ]),
  ],
}

export const text: StoryGroup = { name: 'Text', stories: [markdown, sourcesAndFiles, unsafe, scripts] }
