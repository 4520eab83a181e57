import { useStore } from 'zustand'
import type { LineComment } from '../../chat/drafts'
import { useChatView } from '../../chat/view'

const NONE: readonly LineComment[] = []
const QUOTED_LENGTH = 200

type Place = Omit<LineComment, 'text'>

/** The code is compared too, since a line's number means another line in another exchange. */
export function isAt(comment: Place, { path, line, isOld, code }: Place): boolean {
  return comment.path === path && comment.line === line && comment.isOld === isOld && comment.code === code
}

export type Comments = {
  all: readonly LineComment[]
  /** An empty text removes the comment. */
  write: (place: Place, text: string) => void
  clear: () => void
}

/** A comment is kept from its first letter on, so closing the review loses nothing. */
export function useComments(id: string): Comments {
  const { drafts } = useChatView()
  const all = useStore(drafts, ({ comments }) => comments[id]) ?? NONE
  const set = (own?: LineComment[]): void =>
    drafts.setState(({ comments }) => ({ comments: { ...comments, [id]: own } }))
  return {
    all,
    write: (place, text) => set([...all.filter((it) => !isAt(it, place)), ...(text ? [{ ...place, text }] : [])]),
    clear: () => set(),
  }
}

export function promptOf(comments: readonly LineComment[]): string {
  const parts = comments
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map(({ path, line, isOld, code, text }) => {
      const quote = code.trim().slice(0, QUOTED_LENGTH)
      return `${path}:${line}${isOld ? ' (a removed line)' : ''}\n${quote && `> ${quote}\n`}${text.trim()}`
    })
  return ['Please address these review comments.', ...parts].join('\n\n')
}
