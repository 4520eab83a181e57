import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import type { CommandId } from './catalog'

/** `event` is present if a key ran the command. */
export type Run = (event?: KeyboardEvent) => void

/** The commands that can run now. */
export const useRunnable = create<Partial<Record<CommandId, Run>>>(() => ({}))

/** Registers a command for its shortcut and the palette, while the caller is mounted and passes a `run`. */
export function useCommand(id: CommandId, run: Run | false | undefined): void {
  const onRun = useEffectEvent<Run>((event) => run && run(event))
  const offered = Boolean(run)
  useEffect(() => {
    if (!offered) return undefined
    const own: Run = (event) => onRun(event)
    useRunnable.setState({ [id]: own })
    return () => useRunnable.setState((all) => (all[id] === own ? { [id]: undefined } : all))
  }, [id, offered])
}

export function runCommand(id: CommandId): void {
  useRunnable.getState()[id]?.()
}
