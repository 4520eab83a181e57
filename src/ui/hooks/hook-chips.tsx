import { Check } from 'lucide-react'
import type { ReactElement } from 'react'
import { useSkipHooks } from '../../chat/actions'
import { useChat } from '../../chat/chat'
import type { HookReport } from '../../transcript/events'
import { focusComposer } from '../composer/focus-composer'
import { Spinner } from '../spinner'

/** A Stop hook that is running or has passed. Any other outcome is a notice, and other hooks are silent when they work. */
export function isCheck({ event, status }: HookReport): boolean {
  return event === 'Stop' && (status === 'running' || status === 'passed')
}

export function HookChips({ id, checks }: { id: string; checks: readonly HookReport[] }): ReactElement {
  const { takes } = useChat()
  const skip = useSkipHooks(id)
  return (
    <>
      {checks.map(({ id: key, name, status }) => (
        <span
          key={key}
          className={`flex max-w-full items-center gap-1 rounded-full py-0.5 ps-1.5 pe-2.5 [&_svg]:size-3 ${status === 'passed' ? 'bg-wash text-accent' : 'bg-shade'}`}
        >
          {status === 'passed' ? <Check /> : <Spinner />}
          <span className="truncate">{`${name} ${status === 'passed' ? 'passed' : 'is checking'}`}</span>
        </span>
      ))}
      {takes.prompts && checks.some(({ status }) => status === 'running') && (
        <button
          type="button"
          className="text-button px-1"
          onClick={() => {
            skip.mutate()
            focusComposer()
          }}
        >
          Skip
        </button>
      )}
    </>
  )
}
