/** Holds a run, or a hook, until it is opened. */
export function gate() {
  let open = () => {}
  const opened = new Promise<void>((resolve) => {
    open = resolve
  })
  return { hold: () => opened, open }
}
