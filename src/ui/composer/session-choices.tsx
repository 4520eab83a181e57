import { Bot, Folder } from 'lucide-react'
import type { ReactElement } from 'react'
import { useStore } from 'zustand'
import { useChat } from '../../chat/chat'
import { useAgents, useBackend } from '../../chat/lists'
import type { Sender } from './use-sender'

const CHOICE =
  'flex h-8 min-w-0 items-center gap-1.5 rounded-lg px-1.5 outline-accent hover:bg-shade has-focus-visible:outline-2'

/** What a session fixes at its start: the agent, and the folder that it works in. */
export function SessionChoices({ isNew, sender }: { isNew: boolean; sender: Sender }): ReactElement {
  const { drafts } = useChat()
  const can = useBackend().data?.can
  const agents = useAgents().data ?? []
  const cwd = useStore(drafts, (state) => state.cwd)
  return (
    <>
      {can?.chooseAgent && sender.choosesAgent && agents.length > 0 && (
        <label
          className={`${CHOICE} max-w-[45%] shrink-0`}
          title={agents.find(({ id }) => id === sender.agent)?.description}
        >
          <Bot />
          <select
            aria-label="Agent"
            value={sender.agent ?? ''}
            onChange={(event) => sender.chooseAgent(event.target.value)}
            className="field-sizing-content h-full min-w-0 truncate text-ink outline-none"
          >
            {!sender.agent && <option value="">Choose the agent</option>}
            {agents.map(({ id }) => (
              <option key={id} className="bg-card">
                {id}
              </option>
            ))}
          </select>
        </label>
      )}
      {can?.chooseFolder && isNew && (
        <label
          className={`${CHOICE} basis-64`}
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
