const sentence = (n) => `Step ${n} reads the **saved order** with \`load(${n})\` and *then* checks each line of it. `
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n')

const section = (n) => [
  `## Part ${n}`,
  sentence(n).repeat(4),
  lines(4, (item) => `- ${sentence(item)}`),
  `\`\`\`ts\n${lines(8, (line) => `const total${line} = orders.length * ${n}`)}\n\`\`\``,
  `| Name | Count |\n| --- | --- |\n${lines(5, (row) => `| order ${row} | ${n * row} |`)}`,
  `${sentence(n).repeat(2)}See [the guide](https://example.com/${n}).`,
]

const blocks = Array.from({ length: 30 }, (_, n) => section(n)).flat()

/** Each block of an answer of about 40 kB, as it stands after every 40 characters. */
export const GROWING_BLOCKS = blocks.flatMap((block) =>
  Array.from({ length: Math.ceil(block.length / 40) }, (_, step) => block.slice(0, (step + 1) * 40)),
)

export const HOSTILE = {
  '`*a ` × 8,000': '*a '.repeat(8000),
  '`_a_b ` × 5,000': '_a_b '.repeat(5000),
  '`[` × 20,000': '['.repeat(20_000),
  '`[a](` × 5,000': '[a]('.repeat(5000),
  '`> ` × 3,000': `${'> '.repeat(3000)}x`,
  '`x` × 50,000': 'x'.repeat(50_000),
  'Quote lines between plain lines × 3,000': '> # a\nb\n'.repeat(3000),
}
