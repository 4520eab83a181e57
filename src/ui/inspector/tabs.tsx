import type { KeyboardEvent, ReactElement } from 'react'

type Props<Tab> = { tabs: readonly Tab[]; tab: Tab; onTab: (tab: Tab) => void; panelId: string }

export function Tabs<Tab extends string>({ tabs, tab, onTab, panelId }: Props<Tab>): ReactElement {
  function onKeyDown({ key, currentTarget }: KeyboardEvent): void {
    const step = Number(key === 'ArrowRight') - Number(key === 'ArrowLeft')
    if (step === 0) return
    const index = (tabs.indexOf(tab) + step + tabs.length) % tabs.length
    onTab(tabs[index] as Tab)
    currentTarget.parentElement?.querySelectorAll('button')[index]?.focus()
  }

  return (
    <div role="tablist" className="flex">
      {tabs.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === tab}
          aria-controls={panelId}
          tabIndex={name === tab ? 0 : -1}
          onClick={() => onTab(name)}
          onKeyDown={onKeyDown}
          className="px-2 font-medium text-soft -outline-offset-2 hover:text-ink aria-selected:text-ink aria-selected:shadow-[inset_0_-2px_var(--color-ink)]"
        >
          {name}
        </button>
      ))}
    </div>
  )
}
