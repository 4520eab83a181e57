export const BACKGROUND_TOOL = 'run_background_agent'
export const SKILL_TOOL = 'run_skill'

/** Whether the call waits for a child session. */
export function delegates(tool: string): boolean {
  return tool === 'transfer_task' || tool === SKILL_TOOL
}

export function targetOf(args: string): unknown {
  try {
    return (JSON.parse(args) as { agent?: unknown }).agent
  } catch {
    return undefined
  }
}

/** Some providers number each turn's calls from the start. The returned function makes such ids unique. */
export function createCallIds(): (wireId: string) => string {
  const uses = new Map<string, number>()
  return (wireId) => {
    const use = (uses.get(wireId) ?? 0) + 1
    uses.set(wireId, use)
    return use === 1 ? wireId : `${wireId}#${use}`
  }
}
