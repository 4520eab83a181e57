import { SelectItem, SelectPopover, useSelectStore } from '@ariakit/react/select'
import { Check } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useLayoutEffect } from 'react'
import { createPortal } from 'react-dom'

/** An option without a name shows its id. */
export type SelectOption = { id: string; name?: string; description?: string }

type Props = {
  id: string
  label: string
  description?: string
  value?: string
  options: readonly SelectOption[]
  button: HTMLElement
  onChange: (value: string) => void
  onClose: () => void
}

/** The menu of a `Select`. Ariakit adds no style elements, which the page's Content-Security-Policy would refuse. */
export function SelectMenu({ id, label, description, value, options, button, onChange, onClose }: Props): ReactElement {
  const store = useSelectStore({ open: true, setOpen: (isOpen) => isOpen || onClose(), value: value ?? '' })
  useLayoutEffect(() => {
    store.setAnchorElement(button)
    store.setDisclosureElement(button)
  }, [store, button])

  function close(): void {
    button.focus()
    onClose()
  }
  function onKeyDown(event: KeyboardEvent): void {
    // Letters pick an option here, so they must not reach the page's shortcuts.
    event.stopPropagation()
    // By default, Escape would also close a dialog around the select.
    if (event.key === 'Escape') event.preventDefault()
    if (event.key === 'Escape' || event.key === 'Tab') close()
  }

  return createPortal(
    <SelectPopover
      store={store}
      id={id}
      aria-label={label}
      fixed
      gutter={4}
      fitViewport
      hideOnEscape={false}
      autoFocusOnHide={false}
      onKeyDown={onKeyDown}
      className="z-50 max-h-[min(24rem,var(--popover-available-height))] w-max max-w-[min(22rem,100vw-1rem)] min-w-[max(10rem,var(--popover-anchor-width))] overflow-y-auto overscroll-contain rounded-xl border border-line bg-card p-1.5 text-sm text-ink shadow-lg outline-none"
    >
      {description && (
        <p aria-hidden className="px-2.5 pt-1 pb-1.5 text-xs text-soft">
          {description}
        </p>
      )}
      {options.map((option) => (
        <SelectItem
          key={option.id}
          value={option.id}
          data-value={option.id}
          setValueOnClick={false}
          onClick={() => {
            close()
            if (option.id !== value) onChange(option.id)
          }}
          className="menu-item cursor-pointer scroll-my-1.5 items-start outline-none data-active-item:bg-shade"
        >
          <span className="min-w-0 grow wrap-anywhere">
            {option.name ?? option.id}
            {option.description && <span className="block text-xs text-soft"> {option.description}</span>}
          </span>
          <Check className={`mt-0.5 text-accent ${option.id === value ? '' : 'invisible'}`} />
        </SelectItem>
      ))}
    </SelectPopover>,
    // Whatever is outside a modal dialog is inert, and the React library's styles hold only inside its chat.
    button.closest('dialog, .upshot > *') ?? document.body,
  )
}
