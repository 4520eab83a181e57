import { causeOf } from '../backends/backend'
import type { ClientTool } from '../backends/client-side'
import type { Tool } from './options'

export function declareTools(tools: Record<string, Tool> = {}): ClientTool[] {
  return Object.entries(tools).map(([name, { description, parameters = { type: 'object', properties: {} } }]) => ({
    name,
    description,
    parameters,
  }))
}

/** The model chooses the name, so a name like `constructor` must not find anything. */
export function toolNamed(tools: Record<string, Tool> = {}, name: string): Tool | undefined {
  return Object.hasOwn(tools, name) ? tools[name] : undefined
}

/** Never rejects. A failure is a result too, so that the agent can correct its call. */
export async function runTool(
  tool: Tool,
  args: string,
  signal: AbortSignal,
): Promise<{ output: string; outcome: 'ok' | 'error' }> {
  try {
    const value = await tool.run(JSON.parse(args.trim() || '{}'), { signal })
    return { outcome: 'ok', output: typeof value === 'string' && value ? value : JSON.stringify(value ?? null) }
  } catch (error) {
    return { outcome: 'error', output: `The tool failed: ${causeOf(error)}` }
  }
}
