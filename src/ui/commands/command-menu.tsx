import { Ellipsis } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useRef, useState } from 'react'
import { ALL_COMMANDS, type CommandId } from './catalog'
import { runCommand, useRunnable } from './registry'

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll('button')]
  const at = items.indexOf(document.activeElement as HTMLButtonElement)
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key]
  if (event.key === 'Tab') event.currentTarget.hidePopover()
  if (to === undefined) return
  event.preventDefault()
  items.at(to)?.focus()
}

function Items({ onChoose }: { onChoose: (id: CommandId) => void }): ReactElement[] {
  const runnable = useRunnable()
  return ALL_COMMANDS.filter(([id, { inMenu }]) => inMenu && runnable[id]).map(([id, { title }]) => (
    <button key={id} type="button" role="menuitem" tabIndex={-1} className="menu-item" onClick={() => onChoose(id)}>
      {title}
    </button>
  ))
}

/** The menu of commands for the open conversation. */
export function CommandMenu(): ReactElement {
  const [isOpen, setOpen] = useState(false)
  const menu = useRef<HTMLDivElement>(null)
  return (
    <>
      <button
        type="button"
        aria-label="More"
        title="More"
        aria-haspopup="menu"
        popoverTarget="more"
        className="icon-button"
      >
        <Ellipsis />
      </button>
      <div
        ref={menu}
        id="more"
        popover="auto"
        role="menu"
        aria-label="More"
        tabIndex={0}
        onKeyDown={moveFocus}
        // The items stay until the menu has closed, since the browser returns the focus only from a mounted one.
        onBeforeToggle={({ newState }) => newState === 'open' && setOpen(true)}
        onToggle={({ newState }) =>
          newState === 'open' ? menu.current?.querySelector('button')?.focus() : setOpen(false)
        }
        className="start-auto end-3 top-11 bottom-auto max-h-[calc(100dvh-4rem)] w-64 rounded-xl border border-line bg-card p-1.5 text-ink shadow-lg"
      >
        {isOpen && (
          <Items
            onChoose={(id) => {
              menu.current?.hidePopover()
              runCommand(id)
            }}
          />
        )}
      </div>
    </>
  )
}
