import { type ComponentProps, type ReactElement, useEffect, useRef, useState } from 'react'
import { Select } from './select'
import type { SelectOption } from './select-menu'

type Props = Pick<
  ComponentProps<'input'>,
  'id' | 'name' | 'required' | 'className' | 'aria-describedby' | 'aria-invalid'
> & { label: string; defaultValue: string; options: readonly SelectOption[] }

/** A select in an uncontrolled form. A hidden input holds its value, so that the browser submits it. */
export function FormSelect({ name, required, defaultValue, ...select }: Props): ReactElement {
  const input = useRef<HTMLInputElement>(null)
  const [value, setValue] = useState(defaultValue)
  // The form may have refilled its inputs.
  useEffect(() => setValue(input.current?.value ?? ''), [])

  function choose(id: string): void {
    setValue(id)
    // React ignores the event after an assignment to `value`.
    input.current?.setRangeText(id, 0, input.current.value.length)
    input.current?.dispatchEvent(new Event('input', { bubbles: true }))
  }
  return (
    <div className="relative min-w-0 grow">
      <Select {...select} value={value} onChange={choose} />
      <input
        {...{ name, required, defaultValue }}
        ref={input}
        aria-hidden
        tabIndex={-1}
        autoComplete="off"
        className="sr-only"
        onFocus={({ currentTarget }) => currentTarget.parentElement?.querySelector('button')?.focus()}
      />
    </div>
  )
}
