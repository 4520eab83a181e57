import { type KeyboardEvent, type ReactElement, useId } from 'react'
import { isSecret } from '../../transcript/secret-field'
import { holdComposedEnter, isEnter } from '../enter-key'
import { FormSelect } from '../select/form-select'
import type { Field } from './form-fields'

const INPUT_TYPES = new Map<unknown, string>([
  ['email', 'email'],
  ['uri', 'url'],
  ['date', 'date'],
])

const numberOf = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined)

/** Shift+Enter starts a new line, as does Enter on a touch screen. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (!isEnter(event) || matchMedia('(pointer: coarse)').matches) return
  event.preventDefault()
  event.currentTarget.form?.requestSubmit()
}

function Input({
  field: { key, kind, label, schema, options, required },
  ...shared
}: {
  field: Field
  name: string
  id: string
  placeholder?: string
  'aria-describedby'?: string
  'aria-invalid': boolean
}): ReactElement {
  const common = { ...shared, required, className: 'field aria-invalid:border-bad' }
  const initial = schema.default
  if (kind === 'choice') {
    const chosen = options.findIndex(({ value }) => value === initial)
    const listed = [{ id: '', name: 'Choose…' }, ...options.map((it, index) => ({ id: String(index), name: it.label }))]
    return <FormSelect {...common} label={label} options={listed} defaultValue={chosen < 0 ? '' : String(chosen)} />
  }
  if (kind === 'json')
    return (
      <textarea
        {...common}
        rows={3}
        placeholder="JSON"
        defaultValue={JSON.stringify(initial ?? undefined, null, 2)}
        className="field font-mono text-code"
      />
    )
  if (kind === 'number') {
    return (
      <input
        {...common}
        type="number"
        step={schema.type === 'integer' ? 1 : 'any'}
        min={numberOf(schema.minimum)}
        max={numberOf(schema.maximum)}
        defaultValue={numberOf(initial)}
      />
    )
  }
  const type = isSecret(key, schema) ? 'password' : INPUT_TYPES.get(schema.format)
  const text = {
    ...common,
    dir: 'auto',
    autoComplete: 'off',
    defaultValue: typeof initial === 'string' ? initial : undefined,
  }
  if (type) return <input {...text} type={type} onKeyDown={holdComposedEnter} />
  return (
    <textarea
      {...text}
      rows={1}
      onKeyDown={submitOnEnter}
      className={`${common.className} field-sizing-content max-h-40 resize-none`}
    />
  )
}

/** A compact control takes one line, with its help as the placeholder. */
export function FormControl({
  field,
  name,
  problem = '',
  isCompact,
}: {
  field: Field
  name: string
  problem?: string
  isCompact: boolean
}): ReactElement {
  const id = useId()
  const { kind, label, help, required, schema } = field
  const described = {
    'aria-describedby': [help && `${id}-help`, problem && `${id}-problem`].filter(Boolean).join(' ') || undefined,
  }
  const input = (
    <Input
      field={field}
      name={name}
      id={id}
      {...described}
      aria-invalid={problem !== ''}
      placeholder={isCompact ? help : undefined}
    />
  )

  return (
    <div className={`grid grid-cols-1 gap-1 text-small ${isCompact ? '-mt-2' : ''}`}>
      {kind === 'flag' ? (
        <label className="flex min-h-6 items-center gap-2">
          <input
            {...described}
            type="checkbox"
            name={name}
            value={1}
            defaultChecked={schema.default === true}
            className="size-4 accent-accent"
          />
          {label}
        </label>
      ) : isCompact ? (
        <label className="flex items-center gap-2 whitespace-nowrap">
          {label}
          {input}
        </label>
      ) : (
        <>
          <div className="flex justify-between gap-2">
            <label htmlFor={id} dir="auto" className="font-medium">
              {label}
            </label>
            {required && <span className="text-xs text-soft">Required</span>}
          </div>
          {input}
        </>
      )}
      <p id={`${id}-problem`} aria-live="polite" className="text-xs text-bad empty:absolute">
        {problem}
      </p>
      {help && (
        <p id={`${id}-help`} dir="auto" className={isCompact ? 'sr-only' : 'text-xs text-soft'}>
          {help}
        </p>
      )}
    </div>
  )
}
