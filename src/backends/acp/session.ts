import * as v from 'valibot'
import { BackendError, type Choice, type Offer, type Setting, type Settings } from '../backend'
import { withTimeout } from '../with-timeout'
import type { Link } from './link'
import { forksAtMessage } from './vendors'
import { SessionState, type Update, UsageUpdate } from './wire'

/** An agent announces its commands just after it has opened a session, if it has any. */
const COMMANDS_WITHIN_MS = 300
/** Qwen Code takes seconds, so the page is told to ask again this many times. */
const INCOMPLETE_OFFERS = 15

function choice(id: string, { name, description }: { name: string; description?: string | null }): Choice {
  return { id, name, description: description ?? undefined }
}

/** What is known of a session that is open in the running agent: its settings, its commands and its cost. */
export class Session {
  readonly id: string
  /** In US dollars. Unknown for a session from before this process, until the agent says. */
  cost?: number
  prompted = false
  readonly link: Link
  private state: SessionState = {}
  private offers = 0
  private commandsCame?: () => void
  private commands?: Promise<unknown>

  constructor(link: Link, id: string) {
    this.link = link
    this.id = id
  }

  learn({ currentModeId, ...news }: SessionState): void {
    this.state = { ...this.state, ...Object.fromEntries(Object.entries(news).filter(([, value]) => value)) }
    if (news.availableCommands) this.commandsCame?.()
    if (!currentModeId) return
    const { modes, configOptions } = this.state
    if (modes) modes.currentModeId = currentModeId
    const option = configOptions?.find(({ category }) => category === 'mode')
    if (option) option.currentValue = currentModeId
  }

  hear(update: Update): void {
    if (update.sessionUpdate === 'usage_update') {
      if (v.is(UsageUpdate, update) && update.cost?.currency === 'USD') this.cost = update.cost.amount
    } else if (/^(available_commands|current_mode|config_option)_update$/.test(update.sessionUpdate)) {
      const parsed = v.safeParse(SessionState, update)
      if (parsed.success) this.learn(parsed.output)
    }
  }

  /** Config options replace the older modes and models, where an agent has both. */
  private settings(): Setting[] {
    const { configOptions, modes, models } = this.state
    if (configOptions?.length) {
      return configOptions.flatMap(({ id, name, description, currentValue, options }) => {
        const values = options?.flatMap((option) => ('value' in option ? option : option.options))
        const about = { id, name, description: description ?? undefined }
        return values
          ? { ...about, value: String(currentValue), options: values.map((it) => choice(it.value, it)) }
          : []
      })
    }
    const settings: Setting[] = []
    if (models) {
      const options = models.availableModels.map((model) => choice(model.modelId, model))
      settings.push({ id: 'model', name: 'Model', value: models.currentModelId, options })
    }
    if (modes) {
      const options = modes.availableModes.map((mode) => choice(mode.id, mode))
      settings.push({ id: 'mode', name: 'Mode', value: modes.currentModeId, options })
    }
    return settings
  }

  /** `earlier` are the choices that this session's first prompt will restore, so they are what it would run on. */
  async offer(earlier: Settings = {}): Promise<Offer> {
    if (!this.state.availableCommands) {
      this.commands ??= withTimeout(
        COMMANDS_WITHIN_MS,
        new Promise<void>((resolve) => {
          this.commandsCame = resolve
        }),
      )
      await this.commands
    }
    const commands = (this.state.availableCommands ?? []).map(({ name, description, input }) => ({
      name,
      description: description ?? undefined,
      hint: input?.hint ?? undefined,
    }))
    const settings = this.settings().map((setting) => {
      const value = earlier[setting.id]
      return !this.prompted && value !== undefined && this.offering(setting.id, value) ? { ...setting, value } : setting
    })
    const sees = this.link.greeting?.agentCapabilities?.promptCapabilities?.image
    return {
      settings,
      commands,
      files: { kinds: sees ? ['text', 'image'] : ['text'] },
      isIncomplete: (!this.state.availableCommands && this.offers++ < INCOMPLETE_OFFERS) || undefined,
      cannotFork: !forksAtMessage(this.link.greeting) || undefined,
    }
  }

  /** Applies those earlier choices that the agent still offers. */
  async restore(chosen: Settings): Promise<void> {
    for (const [id, value] of Object.entries(chosen)) if (this.offering(id, value)) await this.choose({ [id]: value })
  }

  async choose(chosen: Settings): Promise<void> {
    for (const [id, value] of Object.entries(chosen)) {
      const setting = this.offering(id, value)
      if (!setting)
        throw new BackendError('bad_setting', `The agent does not offer "${value}" for "${id}". Choose again.`)
      if (setting.value !== value) await this.set(id, value)
    }
  }

  private offering(id: string, value: string): Setting | undefined {
    return this.settings().find((setting) => setting.id === id && setting.options.some((it) => it.id === value))
  }

  private async set(id: string, value: string): Promise<void> {
    const { link, id: sessionId } = this
    const { configOptions, models } = this.state
    if (configOptions?.length) {
      this.learn(await link.request('session/set_config_option', { sessionId, configId: id, value }, SessionState))
    } else if (id === 'model' && models) {
      await link.request('session/set_model', { sessionId, modelId: value }, v.unknown())
      models.currentModelId = value
    } else {
      await link.request('session/set_mode', { sessionId, modeId: value }, v.unknown())
      this.learn({ currentModeId: value })
    }
  }
}
