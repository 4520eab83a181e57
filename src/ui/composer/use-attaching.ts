import { type RefObject, useCallback, useEffect, useState } from 'react'
import { changeFiles } from '../../chat/drafts'
import { useChatView } from '../../chat/view'

export type Attaching = { dragging: boolean; error?: string; attach: (files: Iterable<File>) => void }

/** Adds files to a conversation's draft. It also takes those dropped on `dropZone` or, without one, anywhere in the window. */
export function useAttaching(key: string, dropZone?: RefObject<HTMLElement | null>): Attaching {
  const { drafts } = useChatView()
  const [dragging, setDragging] = useState(false)
  const [failure, setFailure] = useState<{ key: string; error: string }>()

  const attach = useCallback(
    async (files: Iterable<File>): Promise<void> => {
      setFailure(undefined)
      // The browser empties a file list once its event is over, so the list is copied first.
      for (const file of Array.from(files)) {
        try {
          const read = await (await import('./read-files')).readFile(file)
          changeFiles(drafts, key, (all) => [...all, read])
        } catch {
          setFailure({ key, error: `${file.name} cannot be read. If it is a folder, attach the files in it.` })
        }
      }
    },
    [drafts, key],
  )

  useEffect(() => {
    function onDrag(event: Event): void {
      const { type, dataTransfer, defaultPrevented, relatedTarget } = event as DragEvent
      if (defaultPrevented || !dataTransfer?.types.includes('Files')) return
      // By default, the browser would leave the page and open the file.
      event.preventDefault()
      const staysInside = relatedTarget instanceof Node && (dropZone?.current?.contains(relatedTarget) ?? true)
      setDragging(type === 'dragover' || (type === 'dragleave' && staysInside))
      if (type === 'drop') void attach(dataTransfer.files)
    }
    const aborter = new AbortController()
    for (const type of ['dragover', 'dragleave', 'drop'])
      (dropZone?.current ?? window).addEventListener(type, onDrag, aborter)
    return () => aborter.abort()
  }, [attach, dropZone])

  return { dragging, error: failure?.key === key ? failure.error : undefined, attach }
}
