import { type LucideIcon, X } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import type { Picking } from './pick-list'

type Props = ComponentProps<'input'> & {
  field: Picking['field']
  hasPicks: boolean
  Icon?: LucideIcon
  onClose: () => void
}

/** The top row of a dialog that narrows a list as one types. */
export function PickField({ field, hasPicks, Icon, onClose, ...input }: Props): ReactElement {
  return (
    <div className={`flex items-center border-b border-line ps-4 pe-2.5 ${Icon ? 'gap-2.5' : ''}`}>
      {Icon && <Icon className="text-soft" />}
      <input
        {...field}
        {...input}
        role="combobox"
        aria-expanded={hasPicks}
        aria-controls={field['aria-controls']}
        dir="auto"
        className="w-0 grow py-3 text-base outline-none"
      />
      <button type="button" aria-label="Close" className="icon-button" onClick={onClose}>
        <X />
      </button>
    </div>
  )
}
