import { memo, useState } from 'react'

export const tuned = location.search === '?tuned'

// A collapsed row: its body is not in the DOM until it is opened.
export const ToolRow = memo(
  function ToolRow({ name, state, input, output }) {
    const [open, setOpen] = useState(false)
    return (
      <div className="my-2 rounded-md border px-3 py-1 text-sm">
        <button aria-expanded={open} onClick={() => setOpen(!open)}>
          {name} <span className="text-muted-foreground">{state}</span>
        </button>
        {open && <pre>{JSON.stringify({ input, output }, null, 2)}</pre>}
      </div>
    )
  },
  (a, b) => a.name === b.name && a.state === b.state,
)
