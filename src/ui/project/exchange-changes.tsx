import { type ReactNode, useContext } from 'react'
import type { ChangesProps } from '../environment'
import { lazyPart } from '../lazy-part'
import { ReviewContext } from './review-context'

const TrueChanges = lazyPart('The changes', async () => (await import('./true-changes')).TrueChanges)

export function ExchangeChanges(props: ChangesProps): ReactNode {
  return useContext(ReviewContext) ? <TrueChanges {...props} /> : props.children
}
