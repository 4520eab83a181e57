import { memo } from 'react'
import { diffOf } from './diff'

export const LineCounts = memo(function LineCounts({ edits }: { edits: unknown }) {
  const lines = diffOf(edits)?.flat()
  if (!lines) return null
  const count = (sign: string): number => lines.filter((line) => line.sign === sign).length
  return (
    <span className="ms-2">
      <span className="text-accent">+{count('+')}</span> <span className="text-bad">−{count('-')}</span>
    </span>
  )
})
