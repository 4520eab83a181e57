import { useStore } from 'zustand'
import type { Offer } from '../../backends/backend'
import { type DraftFile, draftOf } from '../../chat/drafts'
import { useChatView } from '../../chat/view'
import { fileProblem } from '../../transcript/attachments'

/** `problem` says why the files cannot be sent. */
export type Draft = { key: string; text: string; files: readonly DraftFile[]; problem?: string; isReady: boolean }

/** The unsent message under this key. Its files are checked once the backend's `offer` is known. */
export function useDraft(key: string, offer: Pick<Offer, 'files'> | undefined): Draft {
  const { drafts } = useChatView()
  const text = useStore(drafts, (state) => draftOf(state, key))
  const files = useStore(drafts, (state) => state.files[key]) ?? []
  const problem = offer && fileProblem(files, offer.files)
  return { key, text, files, problem, isReady: (/\S/.test(text) || files.length > 0) && !problem }
}
