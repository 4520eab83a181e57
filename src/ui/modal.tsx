import { type ReactElement, type ReactNode, useLayoutEffect, useRef } from 'react'

type Props = { label: string; className: string; onClose: () => void; children: ReactNode }

/** The browser's own dialog traps the focus, closes on Escape or a click outside, and gives the focus back. */
export function Modal({ label, className, onClose, children }: Props): ReactElement {
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current
    dialog?.showModal()
    return () => dialog?.close()
  }, [])

  return (
    <dialog
      ref={ref}
      aria-label={label}
      closedby="any"
      onClose={(event) => event.currentTarget.open || onClose()}
      className={`border-line bg-page text-ink shadow-xl backdrop:bg-[#0006] ${className}`}
    >
      {children}
    </dialog>
  )
}
