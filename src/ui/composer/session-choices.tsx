import { Folder } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { Choice, Setting } from '../../backends/backend'
import { folderName } from '../format'
import { lazyPart } from '../lazy-part'
import { Select } from '../select/select'
import type { Sender } from './use-sender'

const FolderPicker = lazyPart('The folders', async () => (await import('../project/folder-picker')).FolderPicker)

const CHOICE =
  'h-8 max-w-[min(20rem,100%)] min-w-0 shrink-0 -outline-offset-2 rounded-lg px-1.5 hover:bg-shade pointer-coarse:h-10'

type PickProps = Omit<Setting, 'id' | 'options'> & { options: readonly Choice[]; onChange: (id: string) => void }

/** A value such as "Default" or "Off" says nothing by itself, so the setting's name stands before it. */
function Pick({ name, description, value, options, onChange }: PickProps): ReactElement {
  const chosen = options.find(({ id }) => id === value)
  return (
    <Select
      {...{ value, options, onChange, description }}
      label={name}
      title={chosen?.description ?? description}
      className={CHOICE}
    >
      <span aria-hidden className="shrink-0">
        {name}
      </span>
      <span className="truncate text-ink">{chosen ? (chosen.name ?? chosen.id) : 'Choose…'}</span>
    </Select>
  )
}

/** What the next prompt runs on. A session fixes its agent and its folder at its start. */
export function SessionChoices({ sender }: { sender: Sender }): ReactElement {
  const [isPicking, setPicking] = useState(false)
  const { backend, cwd } = sender
  return (
    <>
      {sender.choosesFolder && (
        <button
          type="button"
          aria-label={`Working directory: ${cwd ?? 'the default'}`}
          aria-haspopup="dialog"
          title={cwd}
          className={`flex items-center gap-1.5 ${CHOICE}`}
          onClick={() => setPicking(true)}
        >
          <Folder />
          <span className={`truncate ${cwd ? 'text-ink' : ''}`}>{cwd ? folderName(cwd) : 'Folder'}</span>
        </button>
      )}
      {sender.agents.length > 0 && (
        <Pick name="Agent" value={sender.agent} options={sender.agents} onChange={sender.chooseAgent} />
      )}
      {sender.settings.map(({ id, ...setting }) => (
        <Pick key={id} {...setting} onChange={(value) => sender.choose(id, value)} />
      ))}
      {isPicking && backend && <FolderPicker backend={backend} onClose={() => setPicking(false)} />}
    </>
  )
}
