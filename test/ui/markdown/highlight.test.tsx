import { act, render } from '@testing-library/react'
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest'
import type { ColourRequest, Request } from '../../../src/ui/markdown/highlight/messages'
import { Markdown } from '../../../src/ui/markdown/markdown'

const port = new EventTarget()
let requests: ColourRequest[] = []
let observers: (() => void)[] = []
let clock = 0
const settle = () => act(() => void vi.runAllTimers())

vi.stubGlobal(
  'Worker',
  class {
    addEventListener = port.addEventListener.bind(port)
    postMessage = (request: Request) => 'code' in request && requests.push(request)
    terminate = () => {}
  },
)
vi.stubGlobal(
  'IntersectionObserver',
  class {
    constructor(report: (entries: { isIntersecting: boolean }[]) => void) {
      this.observe = () => observers.push(() => report([{ isIntersecting: true }]))
    }
    disconnect = () => {}
  },
)

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
  vi.advanceTimersByTime((clock += 60_000))
  requests = []
  observers = []
})
afterEach(() => {
  settle()
  vi.useRealTimers()
})
afterAll(() => vi.unstubAllGlobals())

const approach = (piece: number): void => act(() => observers[piece]?.())

/** Colours every waiting line as a keyword, and returns the code that was sent. */
function answer(): string[] {
  return requests.splice(0).map(({ code }) => {
    const data = code.match(/.*\n/g)?.map((text) => ({ text, runs: [{ from: 0, tone: 'keyword' }] }))
    act(() => void port.dispatchEvent(new MessageEvent('message', { data })))
    return code
  })
}

test('only new whole lines are sent, and only once the code is near', () => {
  const { container, rerender } = render(<Markdown text={'```ts\na\nb'} streaming />)
  expect(answer()).toEqual([])
  approach(0)
  expect(answer()).toEqual(['a\n'])
  rerender(<Markdown text={'```ts\na\nbb\nc'} streaming />)
  expect(answer()).toEqual(['bb\n'])
  settle()
  expect(container.querySelectorAll('.md-keyword')).toHaveLength(2)
  expect(container.querySelector('pre')?.textContent).toBe('a\nbb\nc')
})

test('lines above the near ones are read for their state but stay plain', () => {
  const { container } = render(<Markdown text={`\`\`\`ts\n${'a\n'.repeat(128)}`} streaming={false} />)
  approach(2)
  expect(answer()).toHaveLength(3)
  expect(container.querySelectorAll('.md-keyword')).toHaveLength(32)
  approach(0)
  expect(answer()).toEqual([])
  expect(container.querySelectorAll('.md-keyword')).toHaveLength(64)
})

test('replaced code never shows the old lines', () => {
  const { container, rerender } = render(<Markdown text={'```ts\nold\n```'} streaming={false} />)
  approach(0)
  answer()
  rerender(<Markdown text={'```ts\nnew\n```'} streaming={false} />)
  expect(container.querySelector('pre')?.textContent).toBe('new\n')
  expect(answer()).toEqual(['new\n'])
  expect(container.querySelector('.md-keyword')?.textContent).toBe('new\n')
})

test('a backlog of colours is drawn a few pieces at a time, the latest first, until all are there', () => {
  const fence = (pieces) => <Markdown text={`\`\`\`ts\n${'a\n'.repeat(32 * pieces)}b`} streaming />
  const { container, rerender } = render(fence(0))
  const coloured = () =>
    [...container.querySelectorAll('.md-lines')].flatMap((piece, at) => (piece.querySelector('.md-keyword') ? at : []))
  approach(0)
  for (let pieces = 0.5; pieces <= 10; pieces += 0.5) rerender(fence(pieces))
  answer()
  rerender(fence(11))
  expect(coloured()).toEqual([7, 8, 9])
  answer()
  settle()
  expect(container.querySelectorAll('.md-keyword')).toHaveLength(32 * 11)
})

test('code that rushes by is read as it comes, and coloured where the view is once it slows', () => {
  const fence = (pieces) => <Markdown text={`\`\`\`ts\n${`${'a'.repeat(30)}\n`.repeat(32 * pieces)}b`} streaming />
  const { container, rerender } = render(fence(1))
  for (let pieces = 2; pieces <= 5; pieces++) rerender(fence(pieces))
  expect([answer().length, observers.length]).toEqual([5, 0])
  settle()
  approach(4)
  expect(container.querySelectorAll('.md-keyword')).toHaveLength(32)
})

// A failed worker is not started again, so this test comes last.
test('code stays plain after the worker fails', () => {
  const { container, rerender } = render(<Markdown text={'```ts\na\n'} streaming />)
  approach(0)
  port.dispatchEvent(new Event('error'))
  rerender(<Markdown text={'```ts\na\nb\n'} streaming />)
  expect(requests).toHaveLength(1)
  expect(container.querySelector('.md-lines')?.innerHTML).toBe('a\nb\n')
})
