import type { ReactElement } from 'react'
import type { Call } from '../../transcript/model'
import { ScrollBox } from '../scroll-box'
import { Action } from './action'
import { Output } from './output'

const ARGUMENTS_AS_TEXT_FROM = 20_000

export function CallDetail({ call }: { call: Call }): ReactElement {
  const { name, args, output, result, children } = call
  // A child's last text is its call's result, and is already shown with the rest of its work.
  const repeatsChild = children.length > 0 && result?.outcome === 'ok'
  const text = repeatsChild ? '' : (result?.output ?? output)
  return (
    <div className="panel ms-[23px] mt-0.5 mb-2 divide-y divide-line">
      <p className="px-3 py-1 font-mono text-xs">{name}</p>
      {args.length < ARGUMENTS_AS_TEXT_FROM ? (
        <ScrollBox label="Arguments" className="max-h-72">
          <Action args={args} />
        </ScrollBox>
      ) : (
        <Output label="Arguments" text={args} />
      )}
      {/\S/.test(text) && <Output label="Output" text={text} streaming={!result} />}
    </div>
  )
}

/** What is shown when a call's own view cannot be drawn. */
export function PlainCall({ call: { name, args, output, result } }: { call: Call }): ReactElement {
  return (
    <div className="panel ms-[23px] mt-0.5 mb-2">
      <Output label={name} text={`${args}\n\n${result?.output ?? output}`} />
    </div>
  )
}
