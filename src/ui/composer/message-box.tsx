import type { ComponentProps, ReactElement, Ref } from 'react'

/** A hidden copy of the text gives the box its height, so typing needs no measuring by script. */
export function MessageBox({
  value,
  boxRef,
  ...rest
}: Omit<ComponentProps<'textarea'>, 'value' | 'ref'> & {
  value: string
  boxRef?: Ref<HTMLTextAreaElement>
}): ReactElement {
  return (
    <div className="grid max-h-[30dvh] grid-cols-1 grid-rows-1 text-base *:col-start-1 *:row-start-1 *:px-3.5 *:pt-3 *:pb-1 sm:text-[0.9375rem]">
      <div
        aria-hidden
        className="invisible overflow-hidden whitespace-pre-wrap wrap-anywhere"
      >{`${value.slice(0, 3000)} `}</div>
      <textarea
        {...rest}
        ref={boxRef}
        dir="auto"
        rows={1}
        value={value}
        className="steady-caret resize-none outline-none"
      />
    </div>
  )
}
