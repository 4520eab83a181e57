import { Menu } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import { useRename } from '../../chat/actions'
import { useChatState } from '../../chat/view'
import { useTitle } from '../attention/use-title'
import { useCommand } from '../commands/registry'
import { isEnter } from '../enter-key'
import { shortPath } from '../format'
import { useFocus } from '../use-focus'

const selectAll = (input: HTMLInputElement | null): void => {
  input?.focus()
  input?.select()
}

function Title({ id, title }: { id: string; title: string }): ReactElement {
  const { focusComposer } = useFocus()
  const [edited, setEdited] = useState<string>()
  const rename = useRename(id)
  useCommand('rename', () => setEdited(title))

  function save(): void {
    if (edited?.trim() && edited !== title) rename.mutate(edited, { onSuccess: () => setEdited(undefined) })
    else setEdited(undefined)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !event.nativeEvent.isComposing) {
      // The field must unmount first, because blurring it saves the title.
      flushSync(() => setEdited(undefined))
      focusComposer()
    }
    if (!isEnter(event)) return
    // Blurring the field saves the title. By default, this Enter would then reach the composer.
    event.preventDefault()
    focusComposer()
  }

  if (edited === undefined) {
    return (
      <button
        type="button"
        title="Rename"
        dir="auto"
        onClick={() => setEdited(title)}
        className="-ms-1.5 block max-w-[calc(100%+0.5rem)] truncate rounded-md px-1.5 py-0.5 hover:bg-shade"
      >
        {title}
      </button>
    )
  }
  return (
    <>
      <input
        ref={selectAll}
        aria-label="Title"
        dir="auto"
        value={edited}
        onChange={(event) => setEdited(event.target.value)}
        onKeyDown={onKeyDown}
        onBlur={save}
        className="field min-h-7 w-96 max-w-full py-0"
      />
      {rename.error && (
        <span role="alert" className="block text-xs font-normal text-bad">
          {rename.error.message}
        </span>
      )}
    </>
  )
}

type Props = {
  id?: string
  title?: string
  backend?: string
  agent?: string
  cwd?: string
  onMenu: () => void
  children: ReactNode
}

export function Header({ id, title, backend, agent, cwd, onMenu, children }: Props): ReactElement {
  useTitle('page', id && title)
  const others = useChatState(({ attention = {} }) => Object.keys(attention).filter((it) => it !== id).length)
  const setting = (folder?: string): string => [backend, agent, folder].filter(Boolean).join(' · ')

  return (
    <header className="still-layer flex min-h-12 shrink-0 items-center gap-2 border-b border-line px-2.5 md:px-6">
      <button
        type="button"
        aria-label="Conversations"
        title={others > 0 ? `${others} to look at` : undefined}
        className="icon-button relative md:hidden"
        onClick={onMenu}
      >
        <Menu className="size-4.5" />
        {others > 0 && (
          <span className="absolute -end-1 -top-0.5 min-w-4 rounded-full bg-wait px-1 text-[0.625rem]/4 font-semibold text-page">
            {others}
          </span>
        )}
      </button>
      <div className="flex min-w-0 grow flex-col py-1 sm:flex-row sm:items-baseline sm:gap-2.5">
        <h1 className="min-w-0 font-semibold">
          {id && title ? <Title id={id} title={title} /> : (title ?? 'Conversation')}
        </h1>
        <p
          title={setting(cwd)}
          className="truncate text-xs text-soft sm:max-w-[min(28rem,50%)] sm:shrink-0 sm:text-small"
        >
          {setting(cwd && shortPath(cwd))}
        </p>
      </div>
      {children}
    </header>
  )
}
