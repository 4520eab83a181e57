import type { ReactElement } from 'react'
import { Dialog } from '../dialog'
import { usePreferences } from '../preferences'
import { ALL_COMMANDS } from './catalog'
import { labelOf } from './keys'

type Row = readonly [title: string, keys: string]

const KEYED = ALL_COMMANDS.flatMap(([, { title, keys }]): Row[] => (keys ? [[title, keys]] : []))
const WRITING: Row[] = [
  ['Send, or add to the queue', 'Enter'],
  ['Send, however Enter is set', 'Mod+Enter'],
  ['New line', 'Shift+Enter'],
  ['Earlier prompts', '↑'],
  ['Commands', '/'],
  ['Leave the message', 'Esc'],
]

function Group({ title, rows }: { title: string; rows: readonly Row[] }): ReactElement {
  return (
    <section>
      <h3 className="mb-1 text-xs font-semibold text-soft">{title}</h3>
      <dl>
        {rows.map(([name, keys]) => (
          <div key={name} className="flex items-center justify-between gap-3 py-0.75">
            <dt>{name}</dt>
            <dd>
              <kbd>{labelOf(keys)}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </section>
  )
}

export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactElement {
  const singleKeys = usePreferences((it) => it.singleKeys)
  const isChord = ([, keys]: Row): boolean => keys.startsWith('Mod+')
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <Group title="Anywhere (Approve and Reject only with nothing typed)" rows={KEYED.filter(isChord)} />
      <Group title="In the message" rows={WRITING} />
      <Group
        title={`Outside a field${singleKeys ? '' : ' (turned off in Settings)'}`}
        rows={KEYED.filter((row) => !isChord(row))}
      />
    </Dialog>
  )
}
