export type Command = {
  title: string
  /** `Mod` is ⌘ on a Mac and Ctrl elsewhere. A key without it works only while nothing is being typed into. */
  keys?: string
  /** The conversation's menu also lists this command. */
  inMenu?: true
}

/** Every command, in the palette's order. The sheet of shortcuts is made from this list too. */
export const COMMANDS = {
  palette: { title: 'Command palette', keys: 'Mod+k' },
  new: { title: 'New conversation', keys: 'n' },
  search: { title: 'Search all conversations', keys: 's' },
  attention: { title: 'Go to the next that needs you', keys: 'u' },
  compose: { title: 'Write a message', keys: 'i' },
  approve: { title: 'Approve', keys: 'Mod+Enter' },
  reject: { title: 'Reject', keys: 'Mod+.' },
  stop: { title: 'Stop the agent' },
  attach: { title: 'Attach files' },
  find: { title: 'Find in this conversation', keys: 'f', inMenu: true },
  outline: { title: 'Outline of prompts', keys: 'o', inMenu: true },
  review: { title: 'Review changes', keys: 'r', inMenu: true },
  previous: { title: 'Previous prompt', keys: 'k' },
  next: { title: 'Next prompt', keys: 'j' },
  link: { title: 'Copy a link to this exchange', keys: 'l', inMenu: true },
  expand: { title: 'Expand all activity', keys: 'e', inMenu: true },
  collapse: { title: 'Collapse all activity', keys: 'c', inMenu: true },
  autoApprove: { title: 'Allow every tool without asking', inMenu: true },
  askFirst: { title: 'Ask before each tool again', inMenu: true },
  rules: { title: 'Approval rules', inMenu: true },
  rename: { title: 'Rename', inMenu: true },
  pin: { title: 'Pin', inMenu: true },
  unpin: { title: 'Unpin', inMenu: true },
  share: { title: 'Share', inMenu: true },
  export: { title: 'Export or print', inMenu: true },
  delete: { title: 'Delete', inMenu: true },
  undo: { title: 'Undo the delete', keys: 'z' },
  import: { title: 'Import a conversation' },
  inspect: { title: 'Show or hide the inspector' },
  insights: { title: 'Insights' },
  connect: { title: 'Connect to an agent' },
  account: { title: 'Your account' },
  settings: { title: 'Settings' },
  shortcuts: { title: 'Keyboard shortcuts', keys: '?' },
} as const satisfies Record<string, Command>

export type CommandId = keyof typeof COMMANDS

export const ALL_COMMANDS = Object.entries(COMMANDS) as [CommandId, Command][]
