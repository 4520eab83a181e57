import { Check } from 'lucide-react'
import type { ReactElement } from 'react'
import { useSkipHook } from '../../chat/actions'
import { useChatView } from '../../chat/view'
import type { HookReport } from '../../transcript/events'
import { shortPath } from '../format'
import { Spinner } from '../spinner'
import { useFocus } from '../use-focus'

type Props = { id: string; exchange: number; checks: readonly HookReport[] }

export function HookChips({ id, exchange, checks }: Props): ReactElement {
  const { focusComposer } = useFocus()
  const { capabilities } = useChatView()
  const skip = useSkipHook(id, exchange)
  return (
    <>
      {checks.map(({ id: key, name, status, folder }) => (
        <span
          key={key}
          role="group"
          aria-label={name}
          title={folder && `${name} ran in ${folder}`}
          className={`flex max-w-full items-center gap-1 rounded-full py-0.5 ps-1.5 pe-2.5 [&_svg]:size-3 [&_svg]:shrink-0 ${status === 'passed' ? 'bg-wash text-accent' : 'bg-shade'}`}
        >
          {status === 'passed' ? <Check /> : <Spinner />}
          <span className="max-w-full shrink-0 truncate">{`${name} ${status === 'passed' ? 'passed' : 'is checking'}`}</span>
          {folder && <span className="truncate">in {shortPath(folder)}</span>}
          {capabilities.prompts && status === 'running' && (
            <button
              type="button"
              className="text-button -my-2 px-1"
              onClick={() => {
                skip.mutate(key)
                focusComposer()
              }}
            >
              Skip
            </button>
          )}
        </span>
      ))}
    </>
  )
}
