import { type ReactElement, useId } from 'react'
import { Select } from '../select/select'

type Props = {
  label: string
  /** The name of the empty value. */
  all: string
  options: (readonly [value: string, name: string])[]
  value?: string
  onChange: (value: string) => void
}

/** A value from the address stays in view even if the audit does not have it. */
export function Choice({ label, all, options, value = '', onChange }: Props): ReactElement {
  const id = useId()
  const names = new Map([['', all], ...options])
  if (!names.has(value)) names.set(value, value)
  return (
    <div className="grid min-w-0 grow basis-32 gap-1 @xl:max-w-48">
      <label htmlFor={id} className="text-xs text-soft">
        {label}
      </label>
      <Select
        id={id}
        label={label}
        value={value}
        onChange={onChange}
        options={[...names].map(([key, name]) => ({ id: key, name }))}
      />
    </div>
  )
}
