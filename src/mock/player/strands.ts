import type { Reply } from './voice'

/** Concurrent work in one exchange. A run ends on its questions only once nothing else can go on. */
export type Strands = {
  all<T>(tasks: readonly (() => Promise<T>)[]): Promise<T[]>
  replyTo(id: string): Promise<Reply>
  openIds(): string[]
  resume(replyFor: (id: string) => Reply): void
}

export function createStrands(onAllWaiting: () => void): Strands {
  const waiting = new Map<string, (reply: Reply) => void>()
  let busy = 1
  function rest(): void {
    if (--busy === 0) onAllWaiting()
  }
  return {
    async all(tasks) {
      // The caller does not count as running until the last task has finished.
      let left = tasks.length
      busy += Math.max(0, left - 1)
      return Promise.all(
        tasks.map(async (task) => {
          const value = await task()
          if (--left > 0) rest()
          return value
        }),
      )
    },
    replyTo: (id) =>
      new Promise((resolve) => {
        waiting.set(id, resolve)
        rest()
      }),
    openIds: () => [...waiting.keys()],
    resume(replyFor) {
      busy += waiting.size
      for (const [id, resolve] of waiting) resolve(replyFor(id))
      waiting.clear()
    },
  }
}
