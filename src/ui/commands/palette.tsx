import { type ReactElement, useState } from 'react'
import { flushSync } from 'react-dom'
import { useLocation } from 'wouter'
import { useConversations } from '../../chat/lists'
import { Modal } from '../modal'
import { PickField } from '../pick-field'
import { type Pick, PickList, usePicking } from '../pick-list'
import { ALL_COMMANDS } from './catalog'
import { labelOf } from './keys'
import { runCommand, useRunnable } from './registry'

const CONVERSATIONS = 8

export function Palette({ onClose }: { onClose: () => void }): ReactElement {
  const [query, setQuery] = useState('')
  const runnable = useRunnable()
  const conversations = useConversations()
  const [, navigate] = useLocation()
  const words = query.toLowerCase().split(/\s+/)
  const fits = (title: string): boolean => words.every((word) => title.toLowerCase().includes(word))
  const pick = (key: string, title: string, aside: ReactElement | undefined, run: () => void): Pick => ({
    key,
    content: (
      <>
        <bdi className="truncate">{title}</bdi>
        {aside}
      </>
    ),
    choose() {
      // A dialog gives the focus back as it closes, which must come before the command moves it.
      flushSync(onClose)
      run()
    },
  })
  const picks = [
    ...ALL_COMMANDS.filter(([id, { title }]) => id !== 'palette' && runnable[id] && fits(title)).map(
      ([id, { title, keys }]) =>
        pick(id, title, keys ? <kbd className="ms-auto">{labelOf(keys)}</kbd> : undefined, () => runCommand(id)),
    ),
    ...conversations
      .filter(({ title }) => query.trim() && fits(title))
      .slice(0, CONVERSATIONS)
      .map(({ id, title }) =>
        pick(`/c/${id}`, title, <span className="ms-auto text-xs text-soft">Conversation</span>, () =>
          navigate(`/c/${id}`),
        ),
      ),
  ]
  const { active, field, onKeyDown } = usePicking('palette', picks, query)
  return (
    <Modal label="Command palette" onClose={onClose} className="dialog-top">
      <PickField
        field={field}
        hasPicks={picks.length > 0}
        onClose={onClose}
        aria-label="Command"
        placeholder="A command or a conversation"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <PickList id="palette" label="Commands" picks={picks} active={active} className="max-h-[min(24rem,60dvh)]" />
      <p role="status" className="px-4 py-3 text-soft empty:p-0">
        {picks.length === 0 && 'Nothing matches.'}
      </p>
    </Modal>
  )
}
