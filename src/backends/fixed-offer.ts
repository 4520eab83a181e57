import type { FileRules } from '../transcript/attachments'
import type { Offer } from './backend'

/** The `offer` of a backend that has no settings and no commands. By default it takes every kind of file. */
export function fixedOffer(files: Partial<FileRules> = {}): () => Promise<Offer> {
  return async () => ({
    settings: [],
    commands: [],
    files: { kinds: ['text', 'image', 'pdf'], ...files },
    isFixed: true,
  })
}
