import { type Context, createContext, type ReactNode, useContext } from 'react'
import { Inline } from './inline'

/** The whole text, once it has stopped streaming. */
export const FinishedText: Context<string | undefined> = createContext<string | undefined>(undefined)

const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ')

/** CommonMark hides a link definition. One that no link uses is shown, since it is often a list of sources. */
export function Definition({ source }: { source: string }): ReactNode {
  const text = useContext(FinishedText)
  if (text === undefined) return null
  const label = plain(source.slice(0, source.indexOf(']:') + 1))
  const [, ...afterEach] = plain(text).split(label)
  if (afterEach.some((after) => !after.startsWith(':'))) return null
  return (
    <p>
      <Inline source={`\\${source}`} />
    </p>
  )
}
