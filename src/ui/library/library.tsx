import { type ReactElement, useEffect, useState } from 'react'
import { useConversations } from '../../chat/lists'
import { useChatState } from '../../chat/view'
import { useCommand } from '../commands/registry'
import { lazyPart } from '../lazy-part'
import { showToast, useToast } from '../toast'
import { useLibrary } from './use-library'

const SearchDialog = lazyPart('Search', async () => (await import('../search/search-dialog')).SearchDialog)
const ExportDialog = lazyPart('Export', async () => (await import('../export/export-dialog')).ExportDialog)
const ToastView = lazyPart('A message', async () => (await import('./toast-view')).ToastView)

/** The commands that deal with whole conversations. `onLeave` closes the drawer that one may have been run from. */
export function Library({ openId, onLeave }: { openId?: string; onLeave: () => void }): ReactElement {
  const open = useConversations().find(({ id }) => id === openId)
  const [dialog, setDialog] = useState<'search' | 'export'>()
  const { toast } = useToast()
  // A message about this chat must not follow the person into a story's chat, or back.
  useEffect(() => () => showToast(), [])
  const lastDeleted = useChatState((state) => state.deleted.at(-1))
  const { pin, remove, restore, importLogs } = useLibrary()
  const close = (): void => setDialog(undefined)

  useCommand('search', () => {
    onLeave()
    setDialog('search')
  })
  useCommand('export', open && (() => setDialog('export')))
  useCommand(open?.pinned ? 'unpin' : 'pin', open && (() => pin(open)))
  useCommand('delete', open && (() => remove(open)))
  useCommand('undo', lastDeleted !== undefined && (() => restore(lastDeleted)))
  useCommand('import', () => {
    const picker = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
    picker.addEventListener('change', () => importLogs([...(picker.files ?? [])]))
    picker.click()
  })
  return (
    <>
      <div
        aria-live="polite"
        className="pointer-events-none fixed inset-x-4 top-15 z-20 flex justify-center md:start-66"
      >
        {toast && <ToastView toast={toast} />}
      </div>
      {dialog === 'search' && <SearchDialog onClose={close} />}
      {dialog === 'export' && open && <ExportDialog id={open.id} title={open.title} onClose={close} />}
    </>
  )
}
