import { useStore } from 'zustand'
import { useChatView } from '../chat/view'

/** The reader's choice for one fold. It is undefined until the reader has opened or closed the fold. */
export function useFold(key: string): [open: boolean | undefined, setOpen: (open: boolean) => void] {
  const { folds } = useChatView()
  return [useStore(folds, (state) => state[key]), (open) => folds.setState({ [key]: open })]
}
