// Plays a host to an installed adapter, for adapters.py: node adapters.mjs HOST FOLDER WORKLOAD.
// Prints each hook's times in milliseconds, as JSON.

const [host, folder, workload] = process.argv.slice(2)
const { rounds, prompt, source, models } = JSON.parse(workload)
const [cwd, own] = [process.cwd(), models[0]]
const nothing = () => {}

function stand(members) {
  return new Proxy(members, { get: (known, name) => (name in known ? known[name] : nothing) })
}

async function pi() {
  const all = models.map(({ id, usd }) => ({
    id, provider: 'mock', contextWindow: 200_000, cost: { input: usd, output: 5 * usd },
  }))
  const ctx = stand({
    cwd, mode: 'print', hasUI: false, model: all[0], scopedModels: [], ui: stand({}),
    modelRegistry: { getAvailable: () => all, find: (_, id) => all.find(each => each.id === id) },
    sessionManager: stand({ getSessionId: () => 'pi', getBranch: () => [] }),
  })
  const handlers = {}
  const { default: register } = await import(`${folder}/index.js`)
  register(stand({
    on: (name, handler) => (handlers[name] ??= []).push(handler),
    events: stand({}),
    getSettings: () => ({}),
    getThinkingLevel: () => 'medium',
    setModel: model => (ctx.model = model),
  }))
  const fire = (name, event) => async () => {
    for (const handler of handlers[name]) await handler(event, ctx)
  }
  const call = { toolName: 'write', toolCallId: 'c', input: { path: 'a.ts', content: source } }
  const usage = { input: 400, output: 50, cacheRead: 600, cacheWrite: 0, cost: { total: 0.001 } }
  const message = { role: 'assistant', provider: 'mock', stopReason: 'toolUse', usage }
  await fire('session_start', {})()
  return {
    prompt: fire('before_agent_start', { prompt, systemPromptOptions: { skills: [] } }),
    request: fire('turn_start', {}),
    response: () => fire('message_end', { message: { ...message, model: ctx.model.id } })(),
    'before an edit': fire('tool_call', call),
    'after an edit': fire('tool_result', { ...call, content: [], isError: false }),
    'next request': fire('turn_start', {}),
    'end of turn': fire('agent_settled', {}),
  }
}

const tokens = { input: 400, output: 50, reasoning: 0, cache: { read: 600, write: 0 } }
const offers = models.map(({ id, usd }) => ({
  id, providerID: 'mock', cost: { input: usd, output: 5 * usd }, limit: { context: 200_000 },
}))

async function opencode1() {
  const listed = offers.map(each => ({ ...each, capabilities: { toolcall: true }, variants: {} }))
  const routes = { '/config/providers': { providers: [{ models: listed }] }, '/skill': [] }
  const get = async ({ url }) => ({ data: routes[url] ?? { title: '' } })
  const { server } = await import(`${folder}/server1.js`)
  const hooks = await server({ client: { _client: { get, post: get } }, directory: cwd })
  const [sessionID, agent] = ['one', 'build']
  let [message, serial] = [undefined, 0]
  async function hear(type, properties) {
    await hooks.event({ event: { type, properties: { sessionID, ...properties } } })
    await hooks.dispose() // which only waits for the events so far
  }
  const call = { sessionID, callID: 'c', tool: 'write', args: { filePath: 'a.ts', content: source } }
  const request = () =>
    hooks['chat.params']({ sessionID, agent, model: message.model, message }, { options: {} })
  return {
    prompt() {
      message = { id: `m${serial++}`, sessionID, agent, model: { providerID: 'mock', modelID: own.id } }
      return hooks['chat.message']({}, { message, parts: [{ type: 'text', text: prompt }] })
    },
    request,
    response: () =>
      hear('message.updated', { info: { ...message.model, id: serial++, finish: 'tool-calls', tokens } }),
    'before an edit': () => hooks['tool.execute.before'](call, call),
    'after an edit': () => hooks['tool.execute.after'](call, { output: 'written' }),
    'next request': request,
    'end of turn': () => hear('session.status', { status: { type: 'idle' } }),
  }
}

async function opencode2() {
  const { EventEmitter, on } = await import('node:events')
  const { setImmediate } = await import('node:timers/promises')
  const [hooks, storage, bus, sessionID] = [{}, new Map(), new EventEmitter(), 'two']
  const session = { agent: 'build', model: { providerID: 'mock', id: own.id } }
  const hook = (name, handler) => (hooks[name] = handler)
  const listed = offers.map(each => ({
    ...each, cost: [each.cost], enabled: true, capabilities: { tools: true }, variants: [],
  }))
  async function* subscribe() {
    for await (const [event, heard] of on(bus, 'event')) {
      yield event
      heard()
    }
  }
  const { default: plugin } = await import(`${folder}/server2.js`)
  await plugin.setup({
    location: { directory: cwd },
    session: { hook, get: () => session, switchModel: ({ model }) => (session.model = model) },
    tool: stand({ hook }),
    permission: { hook },
    rpc: stand({}),
    event: { subscribe },
    model: { list: () => ({ data: listed }) },
    skill: { list: () => ({ data: [] }) },
    storage: Object.assign(storage, { remove: storage.delete }),
  })
  await setImmediate()
  let serial = 0
  const call = { sessionID, id: 'c', tool: 'write', input: { path: 'a.ts', content: source } }
  const request = () => hooks.context({ sessionID, model: session.model, tools: {}, system: [] })
  const ended = { type: 'session.step.ended', data: { sessionID, tokens, finish: 'tool-calls' } }
  const response = () => new Promise(heard => bus.emit('event', ended, heard))
  return {
    prompt: () => hooks.prompt({ sessionID, messageID: `m${serial++}`, prompt: { text: prompt } }),
    request,
    response,
    'before an edit': () => hooks['execute.before'](call),
    'after an edit': () => hooks['execute.after']({ ...call, result: { content: 'written' } }),
    'next request': request,
    'next response': response,
    'end of turn': () => hooks['experimental.idle']({ sessionID }),
  }
}

const turn = await { pi, opencode1, opencode2 }[host]()
const times = {}
for (let round = 0; round < rounds; round++) {
  for (const [name, run] of Object.entries(turn)) {
    const started = performance.now()
    await run()
    ;(times[name] ??= []).push(performance.now() - started)
  }
}
console.log(JSON.stringify(times))
