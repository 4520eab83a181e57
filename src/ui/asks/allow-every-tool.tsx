import type { ReactNode } from 'react'
import { runCommand, useRunnable } from '../commands/registry'
import { useFocus } from '../use-focus'

export function AllowEveryTool(): ReactNode {
  const { focusComposer } = useFocus()
  if (!useRunnable((it) => it.autoApprove !== undefined)) return null
  return (
    <button
      type="button"
      className="text-button"
      onClick={() => {
        runCommand('autoApprove')
        focusComposer()
      }}
    >
      Allow every tool
    </button>
  )
}
