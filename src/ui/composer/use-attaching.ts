import { useEffect, useEffectEvent, useState } from 'react'
import { useChat } from '../../chat/chat'
import { changeFiles } from '../../chat/drafts'

export type Attaching = { dragging: boolean; error?: string; attach: (files: Iterable<File>) => void }

/** Takes files into a conversation's draft, also those dropped anywhere on the page. */
export function useAttaching(key: string): Attaching {
  const { drafts } = useChat()
  const [dragging, setDragging] = useState(false)
  const [failure, setFailure] = useState<{ key: string; error: string }>()

  async function take(files: File[]): Promise<void> {
    setFailure(undefined)
    for (const file of files) {
      try {
        const read = await (await import('./read-files')).readFile(file)
        changeFiles(drafts, key, (all) => [...all, read])
      } catch {
        setFailure({ key, error: `${file.name} cannot be read. If it is a folder, attach the files in it.` })
      }
    }
  }
  const attach = (files: Iterable<File>): void => void take([...files])

  const onDrag = useEffectEvent((event: DragEvent) => {
    const { type, dataTransfer, defaultPrevented, relatedTarget } = event
    if (defaultPrevented || !dataTransfer?.types.includes('Files')) return
    // By default, the browser would leave the page and open the file.
    event.preventDefault()
    setDragging(type === 'dragover' || (type === 'dragleave' && relatedTarget !== null))
    if (type === 'drop') attach(dataTransfer.files)
  })
  useEffect(() => {
    const aborter = new AbortController()
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, (event) => onDrag(event), aborter)
    const holdsFiles = (): boolean => Object.values(drafts.getState().files).some((files) => files?.length)
    addEventListener('beforeunload', (event) => holdsFiles() && event.preventDefault(), aborter)
    return () => aborter.abort()
  }, [drafts])

  return { dragging, error: failure?.key === key ? failure.error : undefined, attach }
}
