import type { Ask } from '../../transcript/events'
import { asksFor, resumeFor } from '../ag-ui/interrupts'
import { graphInterrupt } from '../ag-ui/vendors'
import type { Interrupt } from '../ag-ui/wire'
import type { Resume } from '../backend'
import { recordOf, recordsIn, stringIn } from '../fields'
import type { TrackedCall } from '../turns'

/* A graph's interrupts are the same here as over AG-UI, so they share that adapter's asks and replies. */

const BREAKPOINT = 'breakpoint'

export function interruptsIn(list: unknown): Interrupt[] {
  return recordsIn(list).map(({ id, interrupt_id, value, response_schema }, index) =>
    graphInterrupt(stringIn(id, interrupt_id, `interrupt-${index}`), value, response_schema),
  )
}

/**
 * A graph that stops at a static breakpoint gives no interrupt, and only has to be told to go on. Going on runs every
 * open call, so each call gets an ask that the person, the rules and the hooks can judge.
 */
export function asksAbout(interrupts: readonly Interrupt[], open: readonly TrackedCall[], sessionId: string): Ask[] {
  if (interrupts.length > 0) return interrupts.flatMap((it) => asksFor(it, open, { sessionId }))
  const together = open.length > 1 ? ` Its ${open.length} calls run only if all of them are approved.` : ''
  const message = `The graph has paused at a breakpoint.${together}`
  const ask = { kind: 'approval', sessionId, message, takesNoReason: true } as const
  if (open.length === 0) return [{ ...ask, id: BREAKPOINT, tool: '', args: '' }]
  return open.map(({ id, name, args }) => ({ ...ask, id: `${BREAKPOINT}:${id}`, callId: id, tool: name, args }))
}

const isBreakpoint = ({ id }: Ask): boolean => id.split(':')[0] === BREAKPOINT

export function isRefusedBreakpoint({ answers }: Resume): boolean {
  return answers.some(({ ask, reply }) => isBreakpoint(ask) && reply.decision === 'reject')
}

/** The interrupts that a thread's state waits on. */
export function pendingIn(state: unknown): unknown[] {
  const { interrupts, tasks } = recordOf(state)
  return recordsIn(interrupts).length > 0
    ? recordsIn(interrupts)
    : recordsIn(tasks).flatMap((task) => recordsIn(task.interrupts))
}

/** The fields of the run that carries the replies. A declined question gets `false`, since any text could pass for a yes. */
export function resumeFields(state: unknown, { answers }: Resume): object | undefined {
  const find = (id: string): Resume['answers'][number] | undefined => answers.find(({ ask }) => ask.id === id)
  if (answers.some(({ ask }) => isBreakpoint(ask))) return { input: null }
  // An interrupt that the person has not seen, as after another client's reply, gets no answer from here.
  const asked = interruptsIn(pendingIn(state)).filter(({ id }) => find(id) ?? find(`${id}:0`))
  const values = asked.map((it) => {
    const { payload = false } = resumeFor(it, {
      ask: (id) => find(id)?.ask,
      reply: (id) => find(id)?.reply,
      prompt: '',
    })
    return [it.id, payload] as const
  })
  const [only, other] = values
  return only && { command: { resume: only[1] && !other ? only[1] : Object.fromEntries(values) } }
}
