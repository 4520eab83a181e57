import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { useFileMatches } from '../../chat/project'
import { useChatView } from '../../chat/view'
import type { Sender } from '../composer/use-sender'
import type { Pick } from '../pick-list'
import { FileName } from './file-label'

type Props = { query: string; sender: Sender; write: (text: string) => void; onPicks: (picks: Pick[]) => void }

/** Finds the files for the `@` that is being typed, and hands them to the composer's list. It draws nothing itself. */
export function MentionSource({ query, sender, write, onPicks }: Props): ReactNode {
  const { elements } = useChatView()
  const { data: paths } = useFileMatches(sender.backend?.id ?? '', sender.cwd, query)
  const report = useEffectEvent((found: readonly string[] = []) =>
    onPicks(found.map((path) => ({ key: path, content: <FileName path={path} />, choose: () => insert(path) }))),
  )
  function insert(path: string): void {
    const box = elements.get('composer') as HTMLTextAreaElement
    const end = box.selectionStart
    const start = box.value.slice(0, end).search(/(?<=^|\s)@\S*$/)
    if (start < 0) return
    box.setRangeText(/\s/.test(path) ? `@"${path}" ` : `@${path} `, start, end, 'end')
    write(box.value)
  }
  useEffect(() => {
    report(paths)
    return () => report()
  }, [paths])
  return null
}
