export const shell = (cmd, rest = {}) => ({ name: 'shell', args: { cmd }, approval: true, ...rest })
export const readFile = (path, rest = {}) => ({
  name: 'read_file',
  args: { path },
  result: `The text of ${path}`,
  ...rest,
})
export const transfer = (agent, ...turns) => ({
  name: 'transfer_task',
  args: { agent, task: 'Help.' },
  child: { agent, turns },
})
