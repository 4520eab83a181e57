/** Settles with `work`, or with nothing if that fails or is late. */
export async function withTimeout<Result>(ms: number, work: Promise<Result> | undefined): Promise<Result | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms)
  })
  return Promise.race([work?.catch(() => undefined), late]).finally(() => clearTimeout(timer))
}
