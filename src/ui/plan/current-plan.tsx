import type { ReactNode } from 'react'
import { useLastExchange } from '../../chat/view'
import { lazyPart } from '../lazy-part'

const PlanPanel = lazyPart('The plan', async () => (await import('./plan-panel')).PlanPanel)

export function CurrentPlan({ id }: { id: string }): ReactNode {
  const entries = useLastExchange(id, ({ plan, earlierPlan }) => plan ?? earlierPlan)
  return entries?.[0] && <PlanPanel id={id} entries={entries} />
}
