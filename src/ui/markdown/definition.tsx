import { type Context, createContext, type ReactNode, useContext } from 'react'
import { Inline } from './inline'
import { isUnusedDefinition } from './unused-definition'

/** The whole text, once it has stopped streaming. */
export const FinishedText: Context<string | undefined> = createContext<string | undefined>(undefined)

export function Definition({ source }: { source: string }): ReactNode {
  const text = useContext(FinishedText)
  if (text === undefined || !isUnusedDefinition(source, text)) return null
  return (
    <p>
      <Inline source={`\\${source}`} />
    </p>
  )
}
