import { lazyPart } from '../lazy-part'

export const CallDetail = lazyPart('This step', async () => (await import('./call-detail')).CallDetail)
