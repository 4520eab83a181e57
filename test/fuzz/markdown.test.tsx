import { cleanup, render } from '@testing-library/react'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Markdown } from '../../src/ui/markdown/markdown'
import { documents, prefixes } from '../ui/markdown/documents'
import { fuzz, LONG_ENOUGH } from './settings'

const address = fc.constantFrom(
  'javascript:void(0)',
  'JaVaScRiPt:void(0)',
  'java&#9;script:void(0)',
  '&#106;avascript&colon;void(0)',
  '\u0001javascript:void(0)',
  'vbscript:x',
  'data:text/html,<script>0</script>',
  'data:image/png;base64,AA==',
  'blob:https://a.example/1',
  'file:///x',
  '//a.example',
  '/api/v1/host',
  'mailto:me@a.example',
  'https://a.example/"onclick="0',
)
const link = fc
  .tuple(fc.constantFrom('[a](@)', '[a](<@> "t")', '![a](@)', '<@>', '@', '[![a](@)](@)', '[r]\n\n[r]: @\n'), address)
  .map(([form, to]) => form.replaceAll('@', to))
const markup = fc.constantFrom(
  '<script>0</script>',
  '<img src=x onerror=0>',
  '<iframe srcdoc="x">',
  '<svg onload=0>',
  '<a href="javascript:0">a</a>',
  '<style>*{}</style>',
  '<br onclick=0>',
  '\n| a |\n|-|\n| ',
  '\n```"><script>\n',
  '" onfocus="0',
  '<!--',
  '\n\n',
  ' ',
)
const texts = fc
  .array(fc.oneof(link, link, markup, markup, documents, fc.string({ unit: 'binary' })), { minLength: 1, maxLength: 8 })
  .map((parts) => parts.join(''))

function expectInert(container: HTMLElement): void {
  // A block that throws is caught and drawn as `.md-plain`.
  expect(container.querySelector('script, iframe, img, object, embed, style, form, [src], .md-plain')).toBeNull()
  const attributes = [...container.querySelectorAll('*')].flatMap((element) => [...element.attributes])
  const live = attributes.filter(
    ({ name, value }) => /^on/i.test(name) || (name.endsWith('href') && !/^(https?|mailto):/.test(value)),
  )
  expect(live.map(({ name, value }) => `${name}=${value}`)).toEqual([])
}

test('no text, whole or half written, throws or puts anything live in the page', LONG_ENOUGH, () =>
  fuzz(fc.tuple(texts, fc.integer({ min: 15, max: 90 })), async ([text, size]) => {
    cleanup()
    const { container, rerender } = render(<Markdown text="" streaming />)
    for (const prefix of prefixes(text, [size])) {
      rerender(<Markdown text={prefix} streaming />)
      expectInert(container)
    }
    rerender(<Markdown text={text} streaming={false} />)
    expectInert(container)
  }),
)
