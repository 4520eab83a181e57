import type { ReactNode } from 'react'

/** Renders text between backticks as code, and everything else unchanged. */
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
