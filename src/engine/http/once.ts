/** Requests with one key that overlap share one piece of work. */
export function createOnce(): <Result>(key: string | undefined, work: () => Promise<Result>) => Promise<Result> {
  const underWay = new Map<string, Promise<unknown>>()
  return <Result>(key: string | undefined, work: () => Promise<Result>) => {
    if (key === undefined) return work()
    if (!underWay.has(key))
      underWay.set(
        key,
        work().finally(() => underWay.delete(key)),
      )
    return underWay.get(key) as Promise<Result>
  }
}
