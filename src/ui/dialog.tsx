import { X } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { Modal } from './modal'

/** A centred dialog with a heading and a close button. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string
  onClose: () => void
  children: ReactNode
}): ReactElement {
  return (
    <Modal label={title} onClose={onClose} className="m-auto w-[min(28rem,100%-2rem)] rounded-2xl border">
      <div className="grid grid-cols-1 gap-4 p-5">
        <div className="flex items-center justify-between">
          <h2 className="min-w-0 text-base font-semibold wrap-anywhere">{title}</h2>
          <button type="button" aria-label="Close" className="icon-button -me-1.5" onClick={onClose}>
            <X />
          </button>
        </div>
        {children}
      </div>
    </Modal>
  )
}
