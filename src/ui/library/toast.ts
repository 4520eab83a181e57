import { create } from 'zustand'

/** One that is not `brief` stays until it is dismissed, or for as long as `undo` can work. */
export type Toast = { text: string; brief?: boolean; undo?: () => void }

export const useToast = create<{ toast?: Toast }>(() => ({}))

export function showToast(toast?: Toast): void {
  useToast.setState({ toast })
}
