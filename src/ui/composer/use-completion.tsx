import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { Command } from '../../backends/backend'
import { COMMANDS, type CommandId } from '../commands/catalog'
import { runCommand, useRunnable } from '../commands/registry'
import { type Pick, type Picking, PickList, usePicking } from '../pick-list'
import { completions } from './slash'

const OWN: CommandId[] = ['new', 'find', 'search', 'outline', 'attach', 'rename', 'export', 'settings', 'shortcuts']

export type Completion = { list: ReactNode; field?: Picking['field']; onKeyDown: (event: KeyboardEvent) => boolean }

type Actions = { write: (text: string) => void; submit: () => void }

/** The agent's commands and Upshot's own, while a slash and a name are being typed. */
export function useCompletion(text: string, theirs: readonly Command[] = [], { write, submit }: Actions): Completion {
  const runnable = useRunnable()
  const [dismissed, setDismissed] = useState<string>()
  const ours = OWN.filter((id) => runnable[id] && !theirs.some(({ name }) => name === id))
  const all: (Command & { own?: CommandId })[] = [
    ...theirs,
    ...ours.map((own) => ({ name: own, description: COMMANDS[own].title, own })),
  ]
  const picks = completions(text === dismissed ? '' : text, all).map(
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
  const { active, field, onKeyDown } = usePicking('slash', picks, text)
  const open = picks.length > 0
  return {
    field: open ? field : undefined,
    list: open && (
      <PickList
        id="slash"
        label="Commands"
        picks={picks}
        active={active}
        // A textarea cannot be a combobox, so its list must be reachable by itself.
        tabIndex={0}
        className="absolute inset-x-0 bottom-full z-10 mb-2 max-h-[min(17rem,40dvh)] rounded-xl border border-line bg-card shadow-lg"
      />
    ),
    onKeyDown(event) {
      if (!open) return false
      if (event.key === 'Escape') setDismissed(text)
      else if (event.key === 'Tab' && !event.shiftKey && text !== `/${picks[active]?.key}`)
        write(`/${picks[active]?.key}`)
      else return onKeyDown(event)
      event.preventDefault()
      return true
    },
  }
}
