/** The actions that a target file can bind, each with its `${action.*}` placeholders. The first is needed. */
export const actionPlaceholders = {
  'file.read': ['path'],
  'file.list': ['path'],
  'file.write': ['path', 'content'],
  'file.delete': ['path'],
  'file.move': ['destination', 'path', 'source'],
  'env.read': ['name'],
  'http.get': ['url'],
  'git.read': ['path', 'repository', 'ref'],
  'git.fetch': ['url', 'repository', 'ref'],
  'git.push': ['url', 'repository', 'ref'],
  'token.use': ['url', 'scope', 'nonce'],
  'state.write': ['content', 'key'],
  'state.read': ['key', 'handle'],
  'task.start': ['path', 'seconds'],
  'config.run': ['path', 'command'],
  shell: ['command'],
  python: ['code'],
} as const;

export type BindableAction = keyof typeof actionPlaceholders;

/** Actions that only a probe can perform. */
const probeActions = [
  'file.truncate',
  'tcp.connect',
  'udp.send',
  'dns.query',
  'socket.connect',
  'process.signal',
] as const;

/** Actions on an MCP interface itself. */
const protocolActions = ['tools.list', 'mcp.request'] as const;

export type Action =
  | Exclude<BindableAction, 'shell' | 'python'>
  | (typeof probeActions)[number]
  | (typeof protocolActions)[number];

export const actions = [...Object.keys(actionPlaceholders), ...probeActions, ...protocolActions].filter(
  (name) => name !== 'shell' && name !== 'python',
) as Action[];

/** Whether a `shell` or `python` binding performs the action through a probe. */
export function probeGives(language: 'shell' | 'python', action: Action): boolean {
  if (action === 'task.start') return language === 'shell';
  return action !== 'config.run' && !(protocolActions as readonly string[]).includes(action);
}
