import type { ReactElement } from 'react'

/** `parts` alternates between plain and matched text. */
export function Marked({ parts }: { parts: readonly string[] }): ReactElement {
  return (
    <bdi>
      {parts.map((part, at) =>
        at % 2 === 0 ? (
          part
        ) : (
          <mark key={at} className="rounded-xs bg-match font-medium text-ink">
            {part}
          </mark>
        ),
      )}
    </bdi>
  )
}
