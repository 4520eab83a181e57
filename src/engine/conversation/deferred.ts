export type Deferred = { promise: Promise<void>; isSettled: boolean; resolve(): void; reject(error: unknown): void }

/** A promise that is settled from outside. Nobody has to wait for it. */
export function deferred(): Deferred {
  const result = { isSettled: false } as Deferred
  result.promise = new Promise<void>((resolve, reject) => {
    result.resolve = () => {
      result.isSettled = true
      resolve()
    }
    result.reject = (error) => {
      result.isSettled = true
      reject(error)
    }
  })
  result.promise.catch(() => {})
  return result
}
