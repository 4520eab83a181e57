import type { MockProtocol } from '../mock/create-mock'

export const WIDTHS = {
  full: { label: 'Full width', limit: '' },
  tablet: { label: '768 px', limit: 'max-w-192' },
  phone: { label: '360 px', limit: 'max-w-90' },
}

/** With no `protocol`, each story plays in its default protocol. */
export type View = { compare: boolean; inspect: boolean; width: keyof typeof WIDTHS; protocol?: MockProtocol }

export const PLAIN_VIEW: View = { compare: false, inspect: false, width: 'full' }
