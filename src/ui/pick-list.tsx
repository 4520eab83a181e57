import { type KeyboardEvent, type ReactElement, type ReactNode, useEffect, useState } from 'react'
import { isEnter } from './enter-key'

export type Pick = { key: string; content: ReactNode; choose: () => void }

export type Picking = {
  active: number
  /** Props for the text field, which keeps the focus while the arrow keys move through the list. */
  field: { 'aria-controls': string; 'aria-activedescendant'?: string; 'aria-autocomplete': 'list' }
  /** Returns whether it handled the key. */
  onKeyDown: (event: KeyboardEvent) => boolean
}

/** Starts again from the top whenever `query` changes. */
export function usePicking(id: string, picks: readonly Pick[], query: string, start = 0): Picking {
  const [at, setAt] = useState({ query, index: start })
  const active = at.query === query ? Math.min(at.index, picks.length - 1) : 0
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' })
  }, [id, active])
  function onKeyDown(event: KeyboardEvent): boolean {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (picks.length === 0 || !(step || isEnter(event))) return false
    event.preventDefault()
    if (step) setAt({ query, index: (active + step + picks.length) % picks.length })
    else picks[active]?.choose()
    return true
  }
  const descendant = picks.length > 0 ? `${id}-${active}` : undefined
  return {
    active,
    onKeyDown,
    field: { 'aria-controls': id, 'aria-activedescendant': descendant, 'aria-autocomplete': 'list' },
  }
}

type Props = { id: string; label: string; picks: readonly Pick[]; active: number; className: string; tabIndex?: number }

export function PickList({ id, label, picks, active, className, tabIndex = -1 }: Props): ReactElement {
  return (
    <div
      id={id}
      role="listbox"
      aria-label={label}
      tabIndex={tabIndex}
      className={`overflow-y-auto p-1.5 empty:hidden ${className}`}
    >
      {picks.map(({ key, content, choose }, index) => (
        <button
          key={key}
          id={`${id}-${index}`}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => event.preventDefault()}
          onClick={choose}
          className="menu-item aria-selected:bg-wash"
        >
          {content}
        </button>
      ))}
    </div>
  )
}
