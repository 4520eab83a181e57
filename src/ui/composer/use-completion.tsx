import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { Command } from '../../backends/backend'
import { useChatView } from '../../chat/view'
import { COMMANDS, type CommandId } from '../commands/catalog'
import { runCommand, useRunnable } from '../commands/registry'
import { lazyPart } from '../lazy-part'
import { type Pick, type Picking, PickList, usePicking } from '../pick-list'
import { completions } from './slash'
import type { Sender } from './use-sender'

const MentionSource = lazyPart('The files', async () => (await import('../project/mention-source')).MentionSource)

const OWN: CommandId[] = ['new', 'find', 'search', 'outline', 'attach', 'rename', 'export', 'settings', 'shortcuts']

export type Completion = { list: ReactNode; field?: Picking['field']; onKeyDown: (event: KeyboardEvent) => boolean }

type Actions = { write: (text: string) => void; submit: () => void; isLocal?: boolean }

/** The agent's commands and Upshot's own, while a slash and a name are being typed, and the project's files after an `@`. */
export function useCompletion(text: string, sender: Sender, { write, submit, isLocal }: Actions): Completion {
  const theirs = sender.offer?.commands ?? []
  const box = useChatView().elements.get('composer') as HTMLTextAreaElement | undefined
  const [files, setFiles] = useState<Pick[]>([])
  const runnable = useRunnable((all) => (text.startsWith('/') ? all : undefined))
  const [dismissed, setDismissed] = useState<string>()
  const ours = OWN.filter((id) => runnable?.[id] && !theirs.some(({ name }) => name === id))
  const all: (Command & { own?: CommandId })[] = [
    ...theirs,
    ...ours.map((own) => ({ name: own, description: COMMANDS[own].title, own })),
  ]
  const beforeCaret = isLocal && text !== dismissed ? text.slice(0, box?.selectionStart).slice(-300) : ''
  const mention = /(?:^|\s)@(\S*)$/.exec(beforeCaret)?.[1]
  const commands = completions(text === dismissed ? '' : text, all).map(
    ({ name, hint, description, problem, own }): Pick => ({
      key: name,
      content: (
        <>
          <span className="shrink-0 font-mono text-code">
            /{name} <span className="text-soft">{hint}</span>
          </span>
          <span className="truncate text-small text-soft">{problem ? 'Cannot be used here' : description}</span>
        </>
      ),
      choose() {
        if (!own) return text === `/${name}` && !hint ? submit() : write(`/${name} `)
        write('')
        runCommand(own)
      },
    }),
  )
  const picks = mention === undefined ? commands : files
  const { active, field, onKeyDown } = usePicking('slash', picks, text)
  const open = picks.length > 0
  return {
    field: open ? field : undefined,
    list: (
      <>
        {mention !== undefined && <MentionSource query={mention} sender={sender} write={write} onPicks={setFiles} />}
        {open && (
          <PickList
            id="slash"
            label={mention === undefined ? 'Commands' : 'Files'}
            picks={picks}
            active={active}
            // A textarea cannot be a combobox, so its list must be reachable by itself.
            tabIndex={0}
            className="absolute inset-x-0 bottom-full z-10 mb-2 max-h-[min(17rem,40dvh)] rounded-xl border border-line bg-card shadow-lg"
          />
        )}
      </>
    ),
    onKeyDown(event) {
      if (!open) return false
      if (event.key === 'Escape') setDismissed(text)
      else if (event.key === 'Tab' && !event.shiftKey && mention !== undefined) picks[active]?.choose()
      else if (event.key === 'Tab' && !event.shiftKey && text !== `/${picks[active]?.key}`)
        write(`/${picks[active]?.key}`)
      else return onKeyDown(event)
      event.preventDefault()
      return true
    },
  }
}
