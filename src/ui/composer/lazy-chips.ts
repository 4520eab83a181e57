import { lazyPart } from '../lazy-part'

export const FileChips = lazyPart('The attachments', async () => (await import('./file-chips')).FileChips)
