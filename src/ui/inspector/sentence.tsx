import type { ReactNode } from 'react'

/** Sets what stands between backticks as code, and everything else as it is. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split('`').map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="text-code">
        {part}
      </code>
    ),
  )
}
