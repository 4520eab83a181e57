import type { MouseEvent, ReactElement } from 'react'
import type { Field } from './form-fields'

function clearChoice({ currentTarget }: MouseEvent): void {
  const chosen = currentTarget.closest('fieldset')?.querySelector<HTMLInputElement>(':checked')
  if (!chosen) return
  chosen.checked = false
  chosen.focus()
}

/** A question with all its options in sight, as radio buttons or check boxes. */
export function OptionList({ field, name, problem }: { field: Field; name: string; problem?: string }): ReactElement {
  const { kind, label, help, required, options, schema } = field
  const isSingle = kind === 'choice'
  return (
    <fieldset className="group/options relative min-w-0 text-small">
      <legend dir="auto" className="mb-0.5 w-full pe-12 wrap-anywhere">
        <span className="font-semibold">{label}</span>
        {help && <span className="ms-1"> {help}</span>}
      </legend>
      {options.map((option, index) => (
        <label key={index} className="flex min-h-6 cursor-pointer gap-2 py-0.5 pointer-coarse:py-1.5">
          <input
            type={isSingle ? 'radio' : 'checkbox'}
            name={name}
            value={index}
            required={isSingle && required}
            defaultChecked={[schema.default].flat().includes(option.value)}
            className="mt-0.5 size-4 shrink-0 accent-accent"
          />
          <span dir="auto" className="min-w-0 wrap-anywhere">
            {option.label}
            {option.help && option.help !== option.label && <span className="ms-1 text-soft"> {option.help}</span>}
          </span>
        </label>
      ))}
      <p aria-live="polite" className="text-xs text-bad empty:absolute">
        {problem}
      </p>
      {isSingle && !required && (
        <button
          type="button"
          className="text-button invisible absolute end-0 -top-6 group-has-checked/options:visible"
          onClick={clearChoice}
        >
          Clear
        </button>
      )}
    </fieldset>
  )
}
