import { Bot, Cpu, Folder, type LucideIcon, SlidersHorizontal } from 'lucide-react'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import type { Choice } from '../../backends/backend'
import { useChatView } from '../../chat/view'
import type { Sender } from './use-sender'

const CHOICE =
  'flex h-8 min-w-0 items-center gap-1.5 rounded-lg px-1.5 outline-accent hover:bg-shade has-focus-visible:outline-2 pointer-coarse:h-10'

type PickProps = {
  name: string
  Icon: LucideIcon
  value?: string
  options: readonly Choice[]
  onChange: (id: string) => void
}

function Pick({ name, Icon, value, options, onChange }: PickProps): ReactElement {
  const chosen = options.find(({ id }) => id === value)
  return (
    <label className={`${CHOICE} max-w-[min(22rem,100%)]`} title={chosen?.description ?? chosen?.id ?? name}>
      <Icon />
      <select
        aria-label={name}
        value={chosen?.id ?? ''}
        onChange={(event) => onChange(event.target.value)}
        className="field-sizing-content h-full min-w-0 truncate text-ink outline-none"
      >
        {!chosen && <option value="">Choose the {name.toLowerCase()}</option>}
        {options.map((option) => (
          <option key={option.id} value={option.id} className="bg-card">
            {option.name ?? option.id}
          </option>
        ))}
      </select>
    </label>
  )
}

/** What the next prompt runs on. A session fixes its agent and its folder at its start. */
export function SessionChoices({ sender }: { sender: Sender }): ReactElement {
  const { drafts } = useChatView()
  const cwd = useStore(drafts, (state) => state.cwd)
  return (
    <>
      {sender.agents.length > 0 && (
        <Pick name="Agent" Icon={Bot} value={sender.agent} options={sender.agents} onChange={sender.chooseAgent} />
      )}
      {sender.settings.map(({ id, ...setting }) => (
        <Pick
          key={id}
          {...setting}
          Icon={id === 'model' ? Cpu : SlidersHorizontal}
          onChange={(value) => sender.choose(id, value)}
        />
      ))}
      {sender.choosesFolder && (
        <label
          className={`${CHOICE} max-w-64 grow basis-32`}
          title="A folder on the agent's machine. Left empty, the agent works where its server was started."
        >
          <Folder />
          <input
            aria-label="Working directory"
            placeholder="Working directory"
            spellCheck={false}
            autoCapitalize="off"
            value={cwd}
            onChange={(event) => drafts.setState({ cwd: event.target.value })}
            className="h-full w-full min-w-0 truncate text-ink outline-none"
          />
        </label>
      )}
    </>
  )
}
