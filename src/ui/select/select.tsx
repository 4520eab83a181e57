import { ChevronDown } from 'lucide-react'
import { type ComponentProps, type ReactElement, type ReactNode, useId, useState } from 'react'
import { lazyPart } from '../lazy-part'
import type { SelectOption } from './select-menu'

const loadMenu = async (): Promise<typeof import('./select-menu').SelectMenu> =>
  (await import('./select-menu')).SelectMenu
const SelectMenu = lazyPart('The menu', loadMenu)
const preload = (): void => void loadMenu().catch(() => {})

type Props = Omit<ComponentProps<'button'>, 'onChange' | 'value'> & {
  label: string
  /** Says at the top of the menu what is being chosen. */
  description?: string
  value?: string
  options: readonly SelectOption[]
  onChange: (value: string) => void
  /** Shown in the button, in place of the chosen option's name. */
  children?: ReactNode
}

/** A button that shows a choice. Its menu loads when the pointer or the focus first reaches it. */
export function Select({
  label,
  description,
  value,
  options,
  onChange,
  children,
  className = 'field',
  ...rest
}: Props): ReactElement {
  const menuId = useId()
  const [button, setButton] = useState<HTMLElement | null>(null)
  const [isOpen, setOpen] = useState(false)
  const chosen = options.find(({ id }) => id === value)
  return (
    <>
      <button
        {...rest}
        ref={setButton}
        type="button"
        role="combobox"
        aria-label={label}
        aria-expanded={isOpen}
        aria-controls={isOpen ? menuId : undefined}
        className={`flex items-center gap-1.5 text-start ${className}`}
        onPointerEnter={preload}
        onFocus={preload}
        onClick={() => setOpen(!isOpen)}
        onKeyDown={(event) => {
          if (!/^Arrow(Up|Down)$/.test(event.key)) return
          event.preventDefault()
          setOpen(true)
        }}
      >
        {children ?? <span className="grow truncate">{chosen ? (chosen.name ?? chosen.id) : 'Choose…'}</span>}
        <ChevronDown className="size-3.5 text-soft" />
      </button>
      {isOpen && button && (
        <SelectMenu
          {...{ label, description, value, options, onChange, button }}
          id={menuId}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  )
}
