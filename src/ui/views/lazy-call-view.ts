import { lazyPart } from '../lazy-part'

export const CallView = lazyPart('This view', async () => (await import('./custom-view')).CallView)
