import type { ReactElement } from 'react'
import { useHost } from '../chat/lists'

export function TabOnlyNote(): ReactElement | null {
  if (useHost()?.keepsRuns !== false) return null
  return (
    <p className="order-last text-small text-soft">
      This copy runs wholly in your browser, so closing the tab ends its run. Runs that outlive a tab, and servers that
      do not allow CORS, need the launcher: <code className="text-code text-ink">upshot URL</code>.
    </p>
  )
}
