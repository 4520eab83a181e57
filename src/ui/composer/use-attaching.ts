import { type RefObject, useCallback, useEffect, useState } from 'react'
import { changeFiles, type DraftFile } from '../../chat/drafts'
import { useChatView } from '../../chat/view'
import { type FileRules, roomForPicture } from '../../transcript/attachments'
import type { Ambiguous, Outcome } from './read-files'

export type Attaching = {
  dragging: boolean
  /** What became of the files that could not be attached as they were. */
  notes: readonly string[]
  /** The next file whose encoding the person must choose. `settle` attaches their choice, or gives the file up. */
  ambiguous?: Ambiguous
  settle: (file?: DraftFile) => void
  attach: (files: Iterable<File>) => void
  clearNotes: () => void
}

/** Adds files to a conversation's draft. It also takes those dropped on `dropZone` or, without one, anywhere in the window. */
export function useAttaching(key: string, rules?: FileRules, dropZone?: RefObject<HTMLElement | null>): Attaching {
  const { drafts } = useChatView()
  const [dragging, setDragging] = useState(false)
  const [notes, setNotes] = useState<readonly { key: string; text: string }[]>([])
  const [undecided, setUndecided] = useState<readonly Ambiguous[]>([])

  const attach = useCallback(
    async (files: Iterable<File>): Promise<void> => {
      setNotes([])
      // The browser empties a file list once its event is over, so the list is copied first.
      const given = Array.from(files)
      for (const [at, next] of given.entries()) {
        const room = roomForPicture(drafts.getState().files[key] ?? [], given.slice(at + 1), rules)
        const { file, note, ambiguous } = await import('./read-files')
          .then(({ readFile }) => readFile(next, room))
          .catch((): Outcome => ({ note: `${next.name} cannot be read. If it is a folder, attach the files in it.` }))
        if (file) changeFiles(drafts, key, (all) => [...all, file])
        if (note) setNotes((all) => [...all, { key, text: note }])
        if (ambiguous) setUndecided((all) => [...all, ambiguous])
      }
    },
    [drafts, key, rules],
  )

  function settle(file?: DraftFile): void {
    if (file) changeFiles(drafts, key, (all) => [...all, file])
    setUndecided((all) => all.slice(1))
  }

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

  const own = notes.flatMap((note) => (note.key === key ? note.text : []))
  return { dragging, notes: own, ambiguous: undecided[0], settle, attach, clearNotes: () => setNotes([]) }
}
