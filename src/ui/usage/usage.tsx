import type { ReactNode } from 'react'
import { useLastExchange } from '../../chat/view'
import { lazyPart } from '../lazy-part'

const UsageButton = lazyPart('The usage', async () => (await import('./usage-button')).UsageButton)

export function Usage({ id }: { id: string }): ReactNode {
  return (
    useLastExchange(id, ({ index, context, tally }) => index > 0 || !!context || tally.spent.size > 0) && (
      <UsageButton id={id} />
    )
  )
}
