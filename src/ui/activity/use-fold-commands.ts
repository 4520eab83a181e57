import { useChatView } from '../../chat/view'
import { useCommand } from '../commands/registry'
import { usePreferences } from '../preferences'

/** Expanding opens the steps and, once they are open, each step's detail. */
export function useFoldCommands(id: string | undefined): void {
  const { folds } = useChatView()

  function setAll(open: boolean): void {
    const { activity } = usePreferences.getState()
    const state = folds.getState()
    const prefix = `${id}:`
    const own = (key: string, shape: RegExp): boolean => key.startsWith(prefix) && shape.test(key.slice(prefix.length))
    const entries = Object.entries(state)
    const stepsOpen =
      (state[`${id}:steps`] ?? activity !== 'folded') && !entries.some(([key, value]) => !value && own(key, /^\d+$/))
    const details = open && (stepsOpen || activity === 'details')
    const kept = entries.filter(([key]) => !own(key, open && !details ? /^\d+$/ : /^\d+(:\d+)?$/))
    // Collapsing would unmount the focused step, so the focus moves to the activity's button.
    if (!open) document.activeElement?.closest('[data-part="activity"]')?.querySelector('button')?.focus()
    folds.setState({ ...Object.fromEntries(kept), [`${id}:steps`]: open, [`${id}:details`]: details }, true)
  }

  useCommand('expand', id !== undefined && (() => setAll(true)))
  useCommand('collapse', id !== undefined && (() => setAll(false)))
}
