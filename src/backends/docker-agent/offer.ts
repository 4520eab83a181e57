import type { FileRules } from '../../transcript/attachments'
import type { Choice, Command, Offer } from '../backend'
import type { Config, Models } from './wire'

/** The server's 1 MiB for a request leaves about this much for files in base64. */
const FILES: FileRules = {
  kinds: ['text', 'image', 'pdf'],
  maxBytes: 750_000,
  caveat: 'docker-agent drops a picture or PDF without a word if the model cannot read it.',
}

type Agent = Config['agents'][number]

/** The server does not expand commands. Its terminal client also runs the scripts in them, which a page must not do. */
function commandOf([name, given]: [string, Agent['commands'][string]]): Command {
  const { instruction, description, agent } =
    typeof given === 'string' ? { instruction: given, description: '', agent: '' } : given
  const template = instruction
    .replace(/\$\{args\[(\d+)\]\}/g, (_, index: string) => `{{${Number(index) + 1}}}`)
    .replace(/\$\{args(\.join\((["']) \2\))?\}/g, '{{args}}')
  const about = { name, description: description || instruction }
  if (agent || !instruction || /\$\{|!\w+\(/.test(template))
    return {
      ...about,
      problem: `/${name} needs docker-agent's own terminal client, since it runs script or a tool, or switches agent.`,
    }
  return template === instruction
    ? { ...about, template: `${template} {{args}}` }
    : { ...about, template, hint: 'arguments' }
}

/** Before its first run a session has no list of models, and those in the configuration stand in. */
export function offerOf(config: Config | undefined, live: Models | undefined, chosen: string | undefined): Offer {
  const agents = config?.agents ?? []
  const agent = agents.find(({ Name }) => Name === (live?.agent || 'root')) ?? agents[0]
  const value =
    live?.models.find((it) => it.is_current)?.ref ??
    chosen ??
    live?.models.find((it) => it.is_default)?.ref ??
    agent?.model
  const listed: Choice[] =
    live?.models.map(({ ref, name }) => ({ id: ref, name: name || ref })) ??
    Object.keys(config?.models ?? {}).map((id) => ({ id }))
  const options = value && !listed.some(({ id }) => id === value) ? [{ id: value }, ...listed] : listed
  return {
    settings: options.length > 1 ? [{ id: 'model', name: 'Model', value, options }] : [],
    commands: Object.entries(agent?.commands ?? {}).map(commandOf),
    files: FILES,
  }
}
