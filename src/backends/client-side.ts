/** A tool that the client runs itself. `parameters` is a JSON Schema. */
export type ClientTool = { name: string; description: string; parameters: object }

export type ClientCall = { id: string; name: string; args: string; output: string }

/** What an application that embeds the chat adds to a request. */
export type ClientSide = {
  tools: readonly ClientTool[]
  /** This exchange's turns whose calls the client has run, for an adapter whose history holds no calls. */
  toolTurns: readonly { text: string; calls: readonly ClientCall[] }[]
  /** The shared state, in place of the one that the agent sent last. */
  state?: unknown
  /** The types of activity that the client draws. They are reported as data parts, and not as notes. */
  activityTypes: readonly string[]
}

/** The adapters of these protocols send `tools`, and send back the results that are marked `byClient`. */
export const TAKES_CLIENT_TOOLS: readonly string[] = ['ag-ui', 'ai-sdk', 'openai']
